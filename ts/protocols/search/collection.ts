import { checkChoice, checkFlag, invalidArgument } from '../../runtime/arguments.js'
import {
  type CallOptions,
  checkCallOptions,
  checkReachOptions,
  type ReachOptions,
} from '../../runtime/connect-options.js'
import { CipherloomError } from '../../runtime/errors.js'
import { loadCore } from '../../runtime/load-core.js'
import { parseServiceUrl, post, type Send, senderTo, withSignal } from '../../runtime/transport.js'
import { isId } from '../../runtime/web-crypto.js'
import { unseal } from '../../runtime/wire.js'
import { type Cost, findWords } from './find.js'
import { readKeywords } from './keywords.js'
import { OVERHEAD_BYTES } from './messages.js'
import { Owner } from './owner.js'
import { type Plan, readSetting } from './setting.js'
import { Shelf } from './shelf.js'

export type ConnectOptions = ReachOptions

export interface SearchOptions extends CallOptions {
  /** Whether a document must hold 'all' keywords, the default, or 'any'. The server isn't told. */
  readonly match?: 'all' | 'any'
  /** True by default. False makes requests smaller, and shows the server which words are asked again. */
  readonly encrypted?: boolean
}

export interface SearchResult {
  /** Of the matching documents, oldest first. */
  readonly ids: string[]
  readonly cost: Readonly<Cost>
}

export interface ReadOptions extends CallOptions {
  /** Downloads only the wanted documents, which tells the server which they are. */
  readonly reveal?: boolean
}

/** Another protocol's manifest is read whole, so that the error can name it. */
const MOST_MANIFEST_BYTES = 16 * 2 ** 20

/** Makes keys, and registers an empty collection with the service. */
export async function createCollection(
  url: string | URL,
  options: ConnectOptions = {},
): Promise<Collection> {
  const send = reach(url, options, 'search.createCollection')
  const sendNow = withSignal(send, options.signal)
  const [core, { body }] = [await loadCore(), await sendNow('manifest', {}, MOST_MANIFEST_BYTES)]
  const setting = readSetting(core, unseal(core, body, 'search manifest'))
  const { owner, registration } = await Owner.generate(setting)
  await sendNow('collections', post(registration), OVERHEAD_BYTES)
  return new Collection(new Shelf(send, owner), owner)
}

/** Goes on with what `collection.toBytes()` gave. It throws if the server lacks the collection. */
export async function loadCollection(
  url: string | URL,
  saved: Uint8Array | ArrayBuffer,
  options: ConnectOptions = {},
): Promise<Collection> {
  const send = reach(url, options, 'search.loadCollection')
  const owner = Owner.read(await loadCore(), saved)
  const shelf = new Shelf(send, owner)
  await shelf.until(options.signal).list()
  return new Collection(shelf, owner)
}

function reach(url: string | URL, options: ConnectOptions, caller: string): Send {
  checkReachOptions(options, caller)
  return senderTo(parseServiceUrl(url), options)
}

export class Collection {
  readonly plan: Plan
  readonly #shelf: Shelf
  readonly #owner: Owner

  /** @internal */
  constructor(shelf: Shelf, owner: Owner) {
    this.plan = owner.setting.plan
    this.#shelf = shelf
    this.#owner = owner
  }

  /** Gives the new document's id, once the server has stored it. */
  async add(text: string, options: CallOptions = {}): Promise<string> {
    return this.#shelfFor(options, 'add').add(await this.#owner.encryptDocument(text))
  }

  /** Deletes a document and its index. One that is gone already is no error. */
  async remove(id: string, options: CallOptions = {}): Promise<void> {
    if (!isId(id)) throw invalidArgument('remove takes an id that add, list or search gave.')
    await this.#shelfFor(options, 'remove').remove(id)
  }

  /** The ids of all documents, oldest first. */
  async list(options: CallOptions = {}): Promise<string[]> {
    return (await this.#shelfFor(options, 'list').list()).map(({ id }) => id)
  }

  /** A document holds a keyword of several words if it has them all, in any order. */
  async search(
    keywords: string | readonly string[],
    options: SearchOptions = {},
  ): Promise<SearchResult> {
    const shelf = this.#shelfFor(options, 'search', ['match', 'encrypted'])
    const match = checkChoice(options.match ?? 'all', 'match', ['all', 'any'])
    const isEncrypted = checkChoice(options.encrypted ?? true, 'encrypted', [true, false])
    const asked = readKeywords(keywords)
    const { held, cost } = await findWords(shelf, this.#owner, asked.words, isEncrypted)
    const ids = [...held].flatMap(([id, words]) => {
      const found = asked.keywords.map((keyword) => keyword.every((word) => words.has(word)))
      return (match === 'all' ? found.every(Boolean) : found.some(Boolean)) ? [id] : []
    })
    return { ids, cost }
  }

  /** These documents, or all. Without `reveal`, it downloads every body and keeps the wanted ones. */
  async read(
    ids?: readonly string[],
    options: ReadOptions = {},
  ): Promise<{ id: string; text: string }[]> {
    const shelf = this.#shelfFor(options, 'read', ['reveal'])
    const reveals = checkFlag(options.reveal, 'reveal')
    if (ids !== undefined && !(Array.isArray(ids) && Array.from(ids).every(isId)))
      throw invalidArgument('read takes an array of ids that add, list or search gave.')
    const listed = await shelf.list()
    const wanted = new Set(ids ?? listed.map(({ id }) => id))
    const fetched = reveals ? listed.filter(({ id }) => wanted.has(id)) : listed
    const bodies = new Map<string, Uint8Array>()
    for await (const [id, body] of shelf.bodies(fetched)) {
      // All are copied, so that the pace of the requests doesn't depend on which are wanted.
      const copy = body.slice()
      if (wanted.has(id)) bodies.set(id, copy)
    }
    const documents = []
    for (const [at, id] of (ids ?? [...bodies.keys()]).entries()) {
      const body = bodies.get(id)
      if (!body)
        throw new CipherloomError('NOT_FOUND', `The collection has no document for id ${at}.`)
      documents.push({ id, text: await this.#owner.openBody(body) })
    }
    return documents
  }

  /** Deletes the collection and all its documents from the server. */
  async destroy(options: CallOptions = {}): Promise<void> {
    await this.#shelfFor(options, 'destroy').destroy()
  }

  /** All its keys, for `loadCollection`. Whoever has them can read and change the documents. */
  toBytes(): Uint8Array {
    return this.#owner.toBytes()
  }

  /** Overwrites the keys in memory. Any later use throws. */
  wipe(): void {
    this.#owner.wipe()
  }

  #shelfFor(options: CallOptions, caller: string, own: readonly string[] = []): Shelf {
    checkCallOptions(options, caller, own)
    return this.#shelf.until(options.signal)
  }
}
