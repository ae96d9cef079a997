import { invalidArgument } from './arguments.js'
import type { CallOptions, ReachOptions } from './connect-options.js'
import { CipherloomError } from './errors.js'
import { fetchBytes, type Transfer } from './http-client.js'
import { VERSION_HEADER } from './http-status.js'
import { BUSY, BUSY_OR_AWAY, unlessAborted, withRetries } from './retry.js'
import { isId } from './web-crypto.js'

const MAX_MANIFEST_BYTES = 16 * 2 ** 20
const MAX_REPLY_BYTES = 256 * 2 ** 20
const MAX_RECEIPT_BYTES = 1024
const GOODBYE_TIMEOUT_MS = 5000

/** A client's line to one service. It moves bytes and knows nothing of their meaning. */
export interface Channel {
  readonly manifest: Uint8Array
  /** The id under which the server last took the keys. */
  readonly session?: string | undefined
  readonly hasAsked?: boolean
  /**
   * The channel keeps `keys`, to upload them again if the server drops them. With an earlier
   * `session` it uploads them only then.
   */
  uploadKeys(
    keys: Uint8Array,
    options?: CallOptions & { session?: string | undefined },
  ): Promise<void>
  /** A reply longer than `maxReplyBytes` is refused before it is read. */
  exchange(
    request: Uint8Array,
    maxReplyBytes?: number,
    signal?: AbortSignal,
  ): Promise<{ reply: Uint8Array; serverMs: number }>
  /** Asks the server to drop the keys. It never fails, because they expire anyway. */
  close(options?: { keepsKeys: boolean }): Promise<void>
}

export type Send = (
  path: string,
  init: RequestInit & { isOnce?: boolean },
  maxBytes: number,
) => Promise<Transfer>

/** Sends to the routes under a service's address. Each of them may safely get a request twice. */
export function senderTo(service: URL, { fetch: fetcher, token, retries }: ReachOptions): Send {
  // A server that never answered is more likely a wrong address than a restart.
  let passingFaults = BUSY
  return async (path, init, maxBytes) => {
    const target = routeOf(service, path)
    // A server must not be able to send a client's uploads or tokens on to another host.
    const request: RequestInit = { redirect: 'error', ...withToken(init, token) }
    const attempt = () => fetchBytes(fetcher ?? fetch, target, request, maxBytes)
    const patience = { retries: init.isOnce ? 0 : retries, signal: init.signal ?? undefined }
    const transfer = await withRetries(attempt, passingFaults, patience)
    passingFaults = BUSY_OR_AWAY
    return transfer
  }
}

export function routeOf(service: URL, path: string): URL {
  const route = new URL(service)
  route.pathname = `${service.pathname.replace(/\/+$/, '')}/${path}`
  return route
}

export function withToken(init: RequestInit, token: string | undefined): RequestInit {
  return token ? withHeader(init, 'authorization', `Bearer ${token}`) : init
}

export function withSignal(send: Send, signal: AbortSignal | undefined): Send {
  return signal ? (path, init, maxBytes) => send(path, { ...init, signal }, maxBytes) : send
}

function withHeader(init: RequestInit, name: string, value: string): RequestInit {
  return { ...init, headers: { ...init.headers, [name]: value } }
}

/** Fetches the manifest of the service at `url`. */
export async function openChannel(url: string | URL, options: ReachOptions = {}): Promise<Channel> {
  const service = parseServiceUrl(url)
  const send = senderTo(service, options)
  const init = { method: 'GET', redirect: options.token ? 'error' : 'follow' } as const
  const { body, headers } = await withSignal(send, options.signal)(
    'manifest',
    init,
    MAX_MANIFEST_BYTES,
  )
  // Static hosts often answer any path with their home page.
  if (headers.get('content-type')?.startsWith('text/html')) {
    const message = `${service.origin}${service.pathname} is a web page, not a Cipherloom service.`
    throw new CipherloomError('NOT_FOUND', message)
  }
  const version = headers.get(VERSION_HEADER)
  if (!isId(version)) return new HttpChannel(body, send)
  return new HttpChannel(body, (path, each, maxBytes) =>
    send(path, withHeader(each, VERSION_HEADER, version), maxBytes),
  )
}

class HttpChannel implements Channel {
  readonly manifest: Uint8Array
  session: string | undefined
  hasAsked = false
  readonly #send: Send
  /** Ends uploads of the keys, which no single call owns. */
  readonly #closing = new AbortController()
  #keys: Uint8Array | undefined
  #session: Promise<string> | undefined

  constructor(manifest: Uint8Array, send: Send) {
    this.manifest = manifest
    this.#send = send
  }

  async uploadKeys(
    keys: Uint8Array,
    { session, signal }: Parameters<Channel['uploadKeys']>[1] = {},
  ): Promise<void> {
    this.#keys = keys
    this.session = session
    this.#session = session === undefined ? undefined : Promise.resolve(session)
    try {
      await unlessAborted(this.#currentSession(), signal)
    } catch (error) {
      if (signal?.aborted) this.#closing.abort()
      throw error
    }
  }

  async exchange(request: Uint8Array, maxReplyBytes = MAX_REPLY_BYTES, signal?: AbortSignal) {
    const ask = async (session: Promise<string>) => {
      const path = `sessions/${await unlessAborted(session, signal)}/requests`
      const { body, headers } = await withSignal(this.#send, signal)(
        path,
        post(request),
        maxReplyBytes,
      )
      return { reply: body, serverMs: computeTime(headers) }
    }
    const session = this.#currentSession()
    this.hasAsked = true
    try {
      return await ask(session)
    } catch (error) {
      if (!(error instanceof CipherloomError && error.code === 'SESSION_EXPIRED')) throw error
      // Requests that find the session gone at the same time share one new upload.
      if (this.#session === session) this.#session = undefined
      return ask(this.#currentSession())
    }
  }

  async close({ keepsKeys } = { keepsKeys: false }): Promise<void> {
    const { session } = this
    this.#closing.abort()
    this.#keys = undefined
    this.session = undefined
    if (keepsKeys || session === undefined) return
    const init = { method: 'DELETE', isOnce: true, signal: AbortSignal.timeout(GOODBYE_TIMEOUT_MS) }
    await this.#send(`sessions/${session}`, init, MAX_RECEIPT_BYTES).catch(() => {})
  }

  #currentSession(): Promise<string> {
    const { signal } = this.#closing
    if (signal.aborted) throw clientClosed()
    if (!this.#keys) throw new CipherloomError('KEY_MISSING', 'Upload keys before any request.')
    this.#session ??= this.#send('sessions', { ...post(this.#keys), signal }, MAX_RECEIPT_BYTES)
      .then(({ body }) => {
        this.session = parseSessionId(body)
        return this.session
      })
      .catch((error: unknown) => {
        this.#session = undefined
        throw error
      })
    return this.#session
  }
}

export function clientClosed(): CipherloomError {
  return new CipherloomError('CLOSED', 'This client is closed. Connect again.')
}

export function parseHttpUrl(url: string | URL, example: string): URL {
  let parsed: URL | undefined
  try {
    // In a page or a worker, a relative address starts from its own.
    parsed = new URL(url, globalThis.location?.href)
  } catch {}
  if (parsed?.protocol !== 'http:' && parsed?.protocol !== 'https:') {
    throw invalidArgument(`Give an http or https address, ${example}.`)
  }
  if (parsed.username || parsed.password) {
    throw invalidArgument(
      'Send credentials with the token or the fetch option, not in the address.',
    )
  }
  return parsed
}

export function parseServiceUrl(url: string | URL): URL {
  const example = 'such as http://localhost:8080/digits'
  const parsed = parseHttpUrl(url, example)
  if (/^\/*$/.test(parsed.pathname)) {
    throw invalidArgument(`End the address with the name of a service, ${example}.`)
  }
  return parsed
}

export function post(body: Uint8Array): RequestInit {
  const headers = { 'content-type': 'application/octet-stream' }
  return { method: 'POST', headers, body: body as Uint8Array<ArrayBuffer> }
}

/** The id goes into later paths, so it may hold only characters that mean nothing there. */
export const isSessionId = (id: unknown): id is string =>
  typeof id === 'string' && /^[\w-]+$/.test(id)

function parseSessionId(receipt: Uint8Array): string {
  try {
    const { session } = JSON.parse(new TextDecoder().decode(receipt))
    if (isSessionId(session)) return session
  } catch {}
  throw new CipherloomError('SERVER_ERROR', 'The server took the keys but named no session.')
}

/** Zero if a proxy has removed the header. */
export function computeTime(headers: Headers): number {
  const match = /\bcompute;dur=(\d+(?:\.\d+)?)/.exec(headers.get('server-timing') ?? '')
  return Number(match?.[1] ?? 0)
}
