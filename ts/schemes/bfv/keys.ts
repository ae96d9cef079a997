import { NOISE_LIMIT } from '../../analysis/bfv-noise.js'
import { type Envelope, seal } from '../../runtime/wire.js'
import { checkSameKey, formatKeyId, type KeyId, readKeyId } from '../rlwe/key-id.js'
import type { Pair } from '../rlwe/ring.js'
import type { Secret } from '../rlwe/secret.js'
import type { SwitchingKeys } from '../rlwe/switching-keys.js'
import { Ciphertext } from './ciphertext.js'
import type { Setting } from './setting.js'
import { type Values, withWords } from './values.js'

/** Decrypts, and never leaves the client. */
export class SecretKey {
  readonly #setting: Setting
  readonly #secret: Secret

  /** @internal */
  constructor(setting: Setting, secret: Secret) {
    this.#setting = setting
    this.#secret = secret
  }

  get keyId(): string {
    return formatKeyId(this.#secret.id)
  }

  /** The ciphertext has less noise than one from the public key, and half the bytes. */
  encrypt(values: Values): Ciphertext {
    const setting = this.#setting
    const level = setting.scheme.ring.topLevel
    const noise = setting.afford(setting.noise.secretEncryption(level), 'Encrypting')
    const pair = withWords(setting.scheme, values, (words) =>
      setting.scheme.encryptWithSecret(words, this.#secret, level),
    )
    return new Ciphertext({ setting, keyId: this.#secret.id, pair, noise })
  }

  /** Every slot or coefficient, centred around zero. */
  decrypt(ciphertext: Ciphertext): number[] {
    return this.#setting.scheme.decrypt(this.#open(ciphertext), this.#secret)
  }

  /**
   * The bits by which the actual noise may still grow, to compare with `noiseBudget`. The result
   * depends on this key: never show it to whoever made the ciphertext.
   */
  measureNoiseBudget(ciphertext: Ciphertext): number {
    const noise = this.#setting.scheme.measureNoise(this.#open(ciphertext), this.#secret)
    return Math.log2(NOISE_LIMIT / noise)
  }

  /** Anyone who has these bytes can decrypt. */
  toBytes(): Uint8Array {
    return this.#secret.toBytes()
  }

  /**
   * Makes a retired key usable again, to decrypt data that you trust and move it to a new key.
   * Never let it decrypt anything more from the sender of the ciphertext that failed.
   */
  reinstate(): void {
    this.#secret.reinstate()
  }

  /** Overwrites the key in memory. Any later use throws. */
  wipe(): void {
    this.#secret.wipe()
  }

  #open(ciphertext: Ciphertext): Pair {
    const { keyId, pair } = Ciphertext.open(ciphertext, this.#setting)
    checkSameKey('the ciphertext and the secret key', keyId, this.#secret.id)
    return pair
  }
}

/** Lets anyone encrypt for the holder of the secret key. */
export class PublicKey {
  readonly #setting: Setting
  readonly #id: KeyId
  readonly #pair: Pair

  /** @internal */
  constructor(setting: Setting, id: KeyId, pair: Pair) {
    this.#setting = setting
    this.#id = id
    this.#pair = pair
  }

  get keyId(): string {
    return formatKeyId(this.#id)
  }

  encrypt(values: Values): Ciphertext {
    const setting = this.#setting
    const noise = setting.afford(setting.noise.publicEncryption(this.#pair.level), 'Encrypting')
    const pair = withWords(setting.scheme, values, (words) =>
      setting.scheme.encryptWithPublic(words, this.#pair),
    )
    return new Ciphertext({ setting, keyId: this.#id, pair, noise })
  }

  toBytes(): Uint8Array {
    const { ring } = this.#setting.scheme
    return seal(ring.core, 'public key', ring.identity(), (body) =>
      body.bytes(this.#id).bytes(ring.pack(this.#pair)),
    )
  }

  /** @internal */
  static read(setting: Setting, envelope: Envelope): PublicKey {
    const { ring } = setting.scheme
    ring.checkIdentity(envelope).end()
    const key = new PublicKey(
      setting,
      readKeyId(envelope.body),
      ring.unpack(envelope.body, ring.topLevel, true),
    )
    envelope.body.end()
    return key
  }
}

/** Lets a server multiply and rotate ciphertexts, but not read them. */
export class EvaluationKeys {
  /** @internal */
  readonly keys: SwitchingKeys

  /** @internal */
  constructor(keys: SwitchingKeys) {
    this.keys = keys
  }

  get keyId(): string {
    return formatKeyId(this.keys.id)
  }

  toBytes(): Uint8Array {
    return this.keys.toBytes()
  }
}
