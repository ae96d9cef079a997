// Puts a client where the one that made a sample stood, so that it takes the stored answer as its own.
import { AsyncLocalStorage } from 'node:async_hooks'
import { createCipheriv, createHash } from 'node:crypto'

type Source = (length: number) => Uint8Array | undefined

/** Only `work` draws from the source, even if another party runs in this thread meanwhile. */
async function drawingFrom<Result>(source: Source, work: () => Result): Promise<Awaited<Result>> {
  const { getRandomValues } = crypto
  const scope = new AsyncLocalStorage<Source>()
  crypto.getRandomValues = (array) => {
    const bytes = scope.getStore()?.(array.byteLength)
    if (!bytes) return getRandomValues.call(crypto, array)
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength).set(bytes)
    return array
  }
  try {
    return await scope.run(source, work)
  } finally {
    crypto.getRandomValues = getRandomValues
    scope.disable()
  }
}

/**
 * Gives `work` the same secrets on every run, for parties that can't be saved. A release that draws
 * them in another order must hand the old draws out in that order here: the samples stay.
 */
export function seeded<Result>(work: () => Result): Promise<Awaited<Result>> {
  const stream = createCipheriv('chacha20', new Uint8Array(32), new Uint8Array(16))
  return drawingFrom((length) => stream.update(new Uint8Array(length)), work)
}

/** After the header, the service's id and the key's id. */
const REQUEST_ID = [44, 60] as const

/** Gives the request that `work` makes the id of a stored one (kind 7), whose reply then fits it. */
export function withIdOf<Result>(request: Uint8Array, work: () => Result) {
  const id = request.subarray(...REQUEST_ID)
  return drawingFrom((length) => (length === id.length ? id : undefined), work)
}

export const digestOf = (bytes: Uint8Array): string =>
  createHash('sha256').update(bytes).digest('hex')

type Fetch = (url: string, init: RequestInit) => Promise<Response>

/** A `fetch` that can record or replace the two bodies of one exchange. */
export class Tap {
  #next: { path: string; answer: Fetch } | undefined

  constructor(private readonly direct: Fetch) {}

  readonly fetch: Fetch = (url, init) => {
    const next = this.#next
    if (!next || !`${init.method ?? 'GET'} ${url}`.match(next.path)) return this.direct(url, init)
    this.#next = undefined
    return next.answer(url, init)
  }

  /** The bodies of the first exchange of `work` whose method and URL match `path`. */
  async record(path: string, work: () => Promise<unknown>) {
    const bodies = { request: new Uint8Array(), reply: new Uint8Array() }
    await this.#during(path, work, async (url, init) => {
      bodies.request = new Uint8Array(init.body as Uint8Array)
      const response = await this.direct(url, init)
      bodies.reply = new Uint8Array(await response.clone().arrayBuffer())
      return response
    })
    return bodies
  }

  /** The server gets the stored request, and the client its answer. */
  sending<Result>(path: string, body: Uint8Array, work: () => Promise<Result>): Promise<Result> {
    return this.#during(path, work, (url, init) => this.direct(url, { ...init, body }))
  }

  /** The client gets the stored reply. */
  answering<Result>(path: string, body: Uint8Array, work: () => Promise<Result>): Promise<Result> {
    return this.#during(path, work, async () => new Response(body))
  }

  async #during<Result>(path: string, work: () => Promise<Result>, answer: Fetch) {
    this.#next = { path, answer }
    const result = await work()
    if (this.#next) throw new Error(`No request matched ${path}.`)
    return result
  }
}
