import { checkArray, invalidArgument } from '../../runtime/arguments.js'
import { base64Url } from '../../runtime/base64.js'
import { type CallOptions, checkCallOptions } from '../../runtime/connect-options.js'
import { CipherloomError } from '../../runtime/errors.js'
import { post } from '../../runtime/transport.js'
import { idOf, isId } from '../../runtime/web-crypto.js'
import { readListing } from '../listing.js'
import type { Filter } from './filter/filter.js'
import { type ConnectOptions, Line, MOST_RECEIPT_BYTES } from './line.js'
import type { Manifest } from './manifest.js'
import { MOST_REGISTRATION_BYTES, mostScoredBytes, publishRegistration } from './messages.js'
import { openMail, type ReceivedMail } from './open-mail.js'
import {
  generateRecipientKeys,
  type RecipientKeys,
  readRecipientKeys,
  writeRecipientKeys,
} from './recipient-keys.js'

const MOST_LISTING_BYTES = 2 * 2 ** 20
/** `receive` stops fetching once it holds this much. */
const BATCH_BYTES = 128 * 2 ** 20

type Mails = readonly Pick<ReceivedMail, 'id'>[]

interface Listed {
  readonly id: string
  /** The id of the manifest that it was scored under. */
  readonly manifest: string
  readonly bytes: number
}

export interface RecipientOptions extends ConnectOptions {
  /** For a service compiled with `encryptFilter`. The server gets it only encrypted. */
  readonly filter?: Filter
}

/** Makes keys, and registers their mailbox with the service. */
export async function createRecipient(
  url: string | URL,
  options: RecipientOptions = {},
): Promise<Recipient> {
  const line = await Line.open(url, options, 'spam.createRecipient', ['filter'])
  const now = line.until(options.signal)
  const keys = await generateRecipientKeys(line.core, await now.manifest(), options.filter)
  await register(now, keys)
  return new Recipient(line, keys, await addressOf(line, keys))
}

/** Goes on with what `recipient.toBytes()` gave. A server that lacks the mailbox gets it again. */
export async function loadRecipient(
  url: string | URL,
  saved: Uint8Array | ArrayBuffer,
  options: ConnectOptions = {},
): Promise<Recipient> {
  const line = await Line.open(url, options, 'spam.loadRecipient')
  const keys = readRecipientKeys(line.core, saved)
  const address = await addressOf(line, keys)
  const now = line.until(options.signal)
  const known = await now.request(`mailboxes/${address}`, MOST_REGISTRATION_BYTES).catch(unlessGone)
  if (!known) await register(now, keys)
  return new Recipient(line, keys, address)
}

const addressOf = (line: Line, keys: RecipientKeys) =>
  idOf(publishRegistration(line.core, keys.registration))

const register = (line: Line, keys: RecipientKeys) =>
  line.request('mailboxes', MOST_RECEIPT_BYTES, post(keys.registration))

export class Recipient {
  /** What senders need. It commits to the public keys, so a server can't swap them. */
  readonly address: string
  readonly #line: Line
  #liveKeys: RecipientKeys | undefined
  /** Given out by `receive`, and not yet acknowledged. */
  readonly #received = new Set<string>()
  readonly #manifests = new Map<string, Manifest>()

  /** @internal */
  constructor(line: Line, keys: RecipientKeys, address: string) {
    this.address = address
    this.#line = line
    this.#liveKeys = keys
  }

  /** What waits on the server, oldest first. It opens nothing, so a costly mail can be left out. */
  async list(options: CallOptions = {}): Promise<{ id: string; bytes: number }[]> {
    const listed = await this.#list(this.#lineFor(options, 'list'))
    return listed.map(({ id, bytes }) => ({ id, bytes }))
  }

  /** The mail, or those of these, that this object hasn't given yet. It stays until it is acknowledged. */
  async receive(only?: Mails, options: CallOptions = {}): Promise<ReceivedMail[]> {
    const line = this.#lineFor(options, 'receive')
    const wanted = only === undefined ? undefined : new Set(idsOf(only))
    const fetched: { id: string; manifest: Manifest; stored: Uint8Array }[] = []
    let bytes = 0
    for (const { id, manifest: manifestId } of await this.#list(line)) {
      if (this.#received.has(id) || wanted?.has(id) === false || bytes > BATCH_BYTES) continue
      const manifest = this.#manifests.get(manifestId) ?? (await line.manifest(manifestId))
      this.#manifests.set(manifestId, manifest)
      const mostBytes = mostScoredBytes(manifest)
      // Another device may have acknowledged the mail since it was listed.
      const stored = await this.#request(line, `/${id}`, mostBytes).catch(unlessGone)
      if (stored) fetched.push({ id, manifest, stored })
      bytes += (stored?.length ?? 0) + manifest.description.length
    }
    // Nothing is opened before the last request, so the server can't time a single decryption.
    const mails: ReceivedMail[] = []
    for (const { id, manifest, stored } of fetched)
      mails.push(await openMail(this.#line.core, this.#keys, manifest, id, stored))
    return mails.filter(({ id }) => !this.#received.has(id) && this.#received.add(id))
  }

  /** Deletes these mails from the server; by default, all that `receive` has given. */
  async acknowledge(mails?: Mails, options: CallOptions = {}): Promise<void> {
    const line = this.#lineFor(options, 'acknowledge')
    for (const id of mails === undefined ? [...this.#received] : idsOf(mails)) {
      await this.#request(line, `/${id}`, MOST_RECEIPT_BYTES, 'DELETE')
      this.#received.delete(id)
    }
  }

  /** All its keys, for `loadRecipient`. Whoever has them can read and delete the mail. */
  toBytes(): Uint8Array {
    return writeRecipientKeys(this.#line.core, this.#keys)
  }

  /** Overwrites the keys in memory. Any later use throws. */
  wipe(): void {
    const { scoringKey, sealingKey, token } = this.#liveKeys ?? {}
    for (const secret of [scoringKey, sealingKey, token]) secret?.fill(0)
    this.#liveKeys = undefined
  }

  get #keys(): RecipientKeys {
    if (this.#liveKeys) return this.#liveKeys
    throw new CipherloomError('KEY_RETIRED', 'This recipient was wiped. Load a saved copy.')
  }

  #lineFor(options: CallOptions, owner: string): Line {
    checkCallOptions(options, owner)
    return this.#line.until(options.signal)
  }

  async #request(line: Line, path: string, mostBytes: number, method = 'GET'): Promise<Uint8Array> {
    const headers = { 'mailbox-token': base64Url(this.#keys.token) }
    return line.request(`mailboxes/${this.address}/mails${path}`, mostBytes, { method, headers })
  }

  async #list(line: Line): Promise<Listed[]> {
    const isValid = ({ id, manifest, bytes }: Listed): boolean =>
      isId(id) && isId(manifest) && Number.isSafeInteger(bytes)
    return readListing(
      await this.#request(line, '', MOST_LISTING_BYTES),
      'mailbox',
      'mails',
      isValid,
    )
  }
}

function idsOf(mails: Mails): string[] {
  const ids = Array.from(checkArray(mails, 'The mails'), (mail) => (mail as ReceivedMail)?.id)
  if (ids.every(isId)) return ids
  throw invalidArgument('Pass mails that list or receive gave.')
}

function unlessGone(error: unknown): undefined {
  if (error instanceof CipherloomError && error.code === 'NOT_FOUND') return undefined
  throw error
}
