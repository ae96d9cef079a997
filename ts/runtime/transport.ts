import { CipherloomError } from './errors.js'
import { fetchBytes, type Transfer } from './http-client.js'

const MAX_MANIFEST_BYTES = 16 * 2 ** 20
const MAX_REPLY_BYTES = 256 * 2 ** 20
const MAX_RECEIPT_BYTES = 1024
const GOODBYE_TIMEOUT_MS = 5000

export interface ChannelOptions {
  readonly fetch?: typeof fetch | undefined
}

/** A client's line to one service. It moves bytes and knows nothing of their meaning. */
export interface Channel {
  readonly manifest: Uint8Array
  /** The channel keeps `keys`, to upload them again if the server drops them. */
  uploadKeys(keys: Uint8Array): Promise<void>
  /** A reply longer than `maxReplyBytes` is refused before it is read. */
  exchange(
    request: Uint8Array,
    maxReplyBytes?: number,
  ): Promise<{ reply: Uint8Array; serverMs: number }>
  /** Asks the server to drop the keys. It never fails, because they expire anyway. */
  close(): Promise<void>
}

export type Send = (path: string, init: RequestInit, maxBytes: number) => Promise<Transfer>

/** Sends to the routes under a service's address. */
export function senderTo(service: URL, options: ChannelOptions): Send {
  return (path, init, maxBytes) => {
    const target = new URL(service)
    target.pathname = `${service.pathname.replace(/\/+$/, '')}/${path}`
    // A server must not be able to send a client's uploads or tokens on to another host.
    return fetchBytes(options.fetch ?? fetch, target, { redirect: 'error', ...init }, maxBytes)
  }
}

/** Fetches the manifest of the service at `url`. */
export async function openChannel(
  url: string | URL,
  options: ChannelOptions = {},
): Promise<Channel> {
  const service = parseServiceUrl(url)
  const send = senderTo(service, options)
  const init = { method: 'GET', redirect: 'follow' } as const
  const { body, headers } = await send('manifest', init, MAX_MANIFEST_BYTES)
  // Static hosts often answer any path with their home page.
  if (headers.get('content-type')?.startsWith('text/html')) {
    const message = `${service.origin}${service.pathname} is a web page, not a Cipherloom service.`
    throw new CipherloomError('NOT_FOUND', message)
  }
  return new HttpChannel(body, send)
}

class HttpChannel implements Channel {
  readonly manifest: Uint8Array
  readonly #send: Send
  #keys: Uint8Array | undefined
  #session: Promise<string> | undefined
  #closed = false

  constructor(manifest: Uint8Array, send: Send) {
    this.manifest = manifest
    this.#send = send
  }

  async uploadKeys(keys: Uint8Array): Promise<void> {
    this.#keys = keys
    this.#session = undefined
    await this.#currentSession()
  }

  async exchange(request: Uint8Array, maxReplyBytes = MAX_REPLY_BYTES) {
    const ask = async (session: Promise<string>) => {
      const path = `sessions/${await session}/requests`
      const { body, headers } = await this.#send(path, post(request), maxReplyBytes)
      return { reply: body, serverMs: computeTime(headers) }
    }
    const session = this.#currentSession()
    try {
      return await ask(session)
    } catch (error) {
      if (!(error instanceof CipherloomError && error.code === 'SESSION_EXPIRED')) throw error
      // Requests that find the session gone at the same time share one new upload.
      if (this.#session === session) this.#session = undefined
      return ask(this.#currentSession())
    }
  }

  async close(): Promise<void> {
    const session = this.#session
    this.#closed = true
    this.#keys = undefined
    this.#session = undefined
    await session
      ?.then((id) => {
        const init = { method: 'DELETE', signal: AbortSignal.timeout(GOODBYE_TIMEOUT_MS) }
        return this.#send(`sessions/${id}`, init, MAX_RECEIPT_BYTES)
      })
      .catch(() => {})
  }

  #currentSession(): Promise<string> {
    if (this.#closed) throw new CipherloomError('CLOSED', 'This client is closed. Connect again.')
    if (!this.#keys) throw new CipherloomError('KEY_MISSING', 'Upload keys before any request.')
    this.#session ??= this.#send('sessions', post(this.#keys), MAX_RECEIPT_BYTES)
      .then(({ body }) => parseSessionId(body))
      .catch((error: unknown) => {
        this.#session = undefined
        throw error
      })
    return this.#session
  }
}

export function parseHttpUrl(url: string | URL, example: string): URL {
  let parsed: URL | undefined
  try {
    // In a page or a worker, a relative address starts from its own.
    parsed = new URL(url, globalThis.location?.href)
  } catch {}
  if (parsed?.protocol !== 'http:' && parsed?.protocol !== 'https:') {
    throw new CipherloomError('INVALID_ARGUMENT', `Give an http or https address, ${example}.`)
  }
  if (parsed.username || parsed.password) {
    const message = 'Send credentials in a header, through the fetch option, not in the address.'
    throw new CipherloomError('INVALID_ARGUMENT', message)
  }
  return parsed
}

export function parseServiceUrl(url: string | URL): URL {
  const example = 'such as http://localhost:8080/digits'
  const parsed = parseHttpUrl(url, example)
  if (/^\/*$/.test(parsed.pathname)) {
    const message = `End the address with the name of a service, ${example}.`
    throw new CipherloomError('INVALID_ARGUMENT', message)
  }
  return parsed
}

export function post(body: Uint8Array): RequestInit {
  const headers = { 'content-type': 'application/octet-stream' }
  return { method: 'POST', headers, body: body as Uint8Array<ArrayBuffer> }
}

/** The id goes into later paths, so it may hold only characters that mean nothing there. */
function parseSessionId(receipt: Uint8Array): string {
  try {
    const { session } = JSON.parse(new TextDecoder().decode(receipt))
    if (typeof session === 'string' && /^[\w-]+$/.test(session)) return session
  } catch {}
  throw new CipherloomError('SERVER_ERROR', 'The server took the keys but named no session.')
}

/** Zero if a proxy has removed the header. */
export function computeTime(headers: Headers): number {
  const match = /\bcompute;dur=(\d+(?:\.\d+)?)/.exec(headers.get('server-timing') ?? '')
  return Number(match?.[1] ?? 0)
}
