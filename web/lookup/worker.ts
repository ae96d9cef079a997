// All the page's cryptography and requests, off its thread.
import * as lookup from 'cipherloom/lookup'
import * as search from 'cipherloom/search'
import { expose } from 'comlink'
import { watchedFetch } from '../shared/wire.js'

/** What the page keeps of a document. */
export interface Excerpt {
  readonly id: string
  readonly start: string
  /** The number of characters after `start`. */
  readonly rest: number
}

/** Laying out documents of megabytes would freeze the page. */
const MOST_SHOWN = 5000

let client: lookup.Client | undefined
let collection: search.Collection | undefined

function opened<T>(held: T | undefined): T {
  if (!held) throw new Error('The keys are gone. Reload the page.')
  return held
}

function excerptOf({ id, text }: { id: string; text: string }): Excerpt {
  return { id, start: text.slice(0, MOST_SHOWN), rest: Math.max(0, text.length - MOST_SHOWN) }
}

const tasks = {
  async connect(url: string) {
    client = await lookup.connect(url, { fetch: watchedFetch(url) })
    return client.plan
  },

  lookUp: (key: string) => opened(client).run(key),

  /** Makes new keys unless it is given some. */
  async openCollection(url: string, keys: Uint8Array | undefined) {
    const options = { fetch: watchedFetch(url) }
    collection = await (keys
      ? search.loadCollection(url, keys, options)
      : search.createCollection(url, options))
  },

  collectionKeys: () => opened(collection).toBytes(),

  add: async (text: string) => excerptOf({ id: await opened(collection).add(text), text }),

  remove: (id: string) => opened(collection).remove(id),

  readAll: async () => (await opened(collection).read()).map(excerptOf),

  search: (keywords: string[], options: search.SearchOptions) =>
    opened(collection).search(keywords, options),

  async destroyCollection() {
    await opened(collection).destroy()
    opened(collection).wipe()
    collection = undefined
  },
}

export type Tasks = typeof tasks

expose(tasks)
