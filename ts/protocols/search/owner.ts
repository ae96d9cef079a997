// A collection's secrets, and all that is done with them. It does no I/O.
import { describeType, invalidArgument } from '../../runtime/arguments.js'
import { base64Url } from '../../runtime/base64.js'
import { type ByteReader, damaged, textOf, utf8 } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { hashOf } from '../../runtime/hash.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import type { StoredDocument } from '../../runtime/service.js'
import { idOf, isId } from '../../runtime/web-crypto.js'
import { seal, unseal } from '../../runtime/wire.js'
import { Secret } from '../../schemes/rlwe/secret.js'
import { SwitchingKeys } from '../../schemes/rlwe/switching-keys.js'
import { chunksOf } from '../chunks.js'
import { Cipher } from '../cipher.js'
import {
  digestOfToken,
  documentTooLong,
  ID_TAG_BYTES,
  readReply,
  writeRegistration,
} from './messages.js'
import type { Query, WordHash } from './methods/method.js'
import { MOST_TEXT_BYTES, readSetting, type Setting } from './setting.js'
import { wordsOfDocument } from './words.js'

const KIND = "collection's secret key"

const tokenOf = (core: Core, seed: Uint8Array): string => base64Url(hashOf(core, 'token', seed))

export class Owner {
  readonly setting: Setting
  readonly address: string
  readonly #secret: Secret
  /** Gives the token, the words' hashes and the key of the bodies. */
  #liveSeed: Uint8Array | undefined

  private constructor(setting: Setting, address: string, secret: Secret, seed: Uint8Array) {
    this.setting = setting
    this.address = address
    this.#secret = secret
    this.#liveSeed = seed
  }

  static async generate(setting: Setting): Promise<{ owner: Owner; registration: Uint8Array }> {
    const { core, method } = setting
    const [secret, seed] = [Secret.generate(method.bfv.ring), randomBytes(SEED_BYTES)]
    const registration = writeRegistration({
      setting,
      tokenDigest: digestOfToken(core, tokenOf(core, seed)),
      evaluationKeys: SwitchingKeys.generate(secret, method.keyElements).toBytes(),
    })
    return { owner: new Owner(setting, await idOf(registration), secret, seed), registration }
  }

  static read(core: Core, bytes: unknown): Owner {
    const envelope = unseal(core, bytes, KIND)
    const body: ByteReader = envelope.body
    const setting = readSetting(core, envelope)
    const address = textOf(body.block())
    body.expect(isId(address), 'its address is invalid')
    const secret = Secret.read(setting.method.bfv.ring, unseal(core, body.block(), 'secret key'))
    const seed = body.copy(SEED_BYTES)
    body.end()
    return new Owner(setting, address, secret, seed)
  }

  get token(): string {
    return tokenOf(this.setting.core, this.#seed)
  }

  toBytes(): Uint8Array {
    const [seed, secret] = [this.#seed, this.#secret.toBytes()]
    const bytes = seal(this.setting.core, KIND, this.setting.identity, (body) =>
      body.block(utf8(this.address)).block(secret).bytes(seed),
    )
    secret.fill(0)
    return bytes
  }

  wipe(): void {
    this.#secret.wipe()
    this.#liveSeed?.fill(0)
    this.#liveSeed = undefined
  }

  async encryptDocument(text: string): Promise<StoredDocument> {
    const { method } = this.setting
    const bytes = encodeText(text)
    const groups = chunksOf(this.#distinctWords(text), method.limits.wordsPerPart)
    // A client that stopped adding would show the server that a reply had failed.
    const secret = this.#secret.forRequests()
    // A text with no words looks like any other short one.
    const parts = (groups.length > 0 ? groups : [[]]).map((words) =>
      method.encryptPart(this.#hashes(words), secret),
    )
    const body = await this.#withCipher((cipher) => cipher.encrypt(bytes))
    return { parts, body, tag: this.tagOf(await idOf(body), parts.length) }
  }

  /** Without it, a server could list invented documents, whose "matches" are bits of the secret. */
  tagOf(id: string, parts: number): Uint8Array {
    return hashOf(this.setting.core, 'document', this.#seed, id, parts).slice(0, ID_TAG_BYTES)
  }

  async openBody(body: Uint8Array): Promise<string> {
    const bytes = await this.#withCipher((cipher) => cipher.decrypt(body))
    if (bytes) return textOf(bytes)
    throw damaged('document', "it wasn't sealed with this collection's key")
  }

  queryFor(words: readonly string[], isEncrypted: boolean): Query {
    const hashes = this.#hashes(words)
    return isEncrypted
      ? { encrypted: this.setting.method.encryptQuery(hashes, this.#secret.forRequests()) }
      : { clear: hashes }
  }

  /** A reply that no honest server could send retires the secret. */
  decryptReply(reply: Uint8Array): number[] {
    return this.setting.method.bfv.decrypt(readReply(this.setting, reply), this.#secret)
  }

  get #seed(): Uint8Array {
    if (this.#liveSeed) return this.#liveSeed
    throw new CipherloomError(
      'KEY_RETIRED',
      "This collection's keys were wiped. Load a saved copy.",
    )
  }

  #distinctWords(text: string): string[] {
    const most = this.setting.method.limits.wordsPerDocument
    const words = new Set<string>()
    for (const word of wordsOfDocument(text)) {
      if (words.add(word).size <= most) continue
      const message = `A document may have at most ${most} distinct words with this method. Split it.`
      throw new CipherloomError('LIMIT_EXCEEDED', message)
    }
    return [...words]
  }

  /** Keyed, so that whoever writes a document can't pick words that collide. */
  #hashes(words: readonly string[]): WordHash[] {
    return words.map((word) => {
      const [first, second] = new Uint32Array(
        hashOf(this.setting.core, 'word', this.#seed, word).buffer,
      )
      return [first, second]
    })
  }

  #withCipher<Result>(use: (cipher: Cipher) => Promise<Result>): Promise<Result> {
    const key = hashOf(this.setting.core, 'bodies', this.#seed)
    return use(new Cipher(key)).finally(() => key.fill(0))
  }
}

function encodeText(text: unknown): Uint8Array {
  if (typeof text !== 'string')
    throw invalidArgument(`A document must be a string, not ${describeType(text)}.`)
  if (text.length > MOST_TEXT_BYTES) throw documentTooLong()
  if (/\p{Surrogate}/u.test(text))
    throw invalidArgument(
      "The document has half of a surrogate pair, which UTF-8 can't hold. Call toWellFormed() on it.",
    )
  const bytes = utf8(text)
  if (bytes.length > MOST_TEXT_BYTES) throw documentTooLong()
  return bytes
}
