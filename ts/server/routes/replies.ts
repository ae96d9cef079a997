import type { Context } from 'hono'
import { CipherloomError } from '../../runtime/errors.js'
import { HTTP_STATUS } from '../../runtime/http-status.js'
import type { Caller } from '../intake.js'
import type { Refusal } from '../monitor.js'

/** What the first steps of a request leave for its route and its log entry. */
export interface Env {
  Bindings: { incoming?: { socket: { remoteAddress?: string | undefined } } }
  /** `token` is the digest of the bearer token, or '' for an open service. */
  Variables: { caller: Caller; token: string; code: string | undefined }
}

export const NO_STORE = { 'cache-control': 'no-store' }

export function sendBytes(c: Context, bytes: Uint8Array, headers = {}): Response {
  return c.body(bytes as Uint8Array<ArrayBuffer>, 200, {
    'content-type': 'application/octet-stream',
    'content-length': String(bytes.length),
    ...NO_STORE,
    ...headers,
  })
}

export const timingHeader = (computeMs: number): Record<string, string> => ({
  'server-timing': `compute;dur=${computeMs.toFixed(3)}`,
})

export function sendError(c: Context<Env>, { code, message }: Refusal): Response {
  c.set('code', code)
  if (code === 'SERVER_BUSY' || code === 'RATE_LIMITED') c.header('retry-after', '1')
  if (code === 'UNAUTHORIZED') c.header('www-authenticate', 'Bearer')
  return c.json({ error: { code, message } }, HTTP_STATUS[code])
}

export function notFound(what: string): never {
  throw new CipherloomError('NOT_FOUND', `This server has no such ${what}.`)
}

export function shuttingDown(): CipherloomError {
  return new CipherloomError('SERVER_BUSY', 'The server is shutting down. Try again shortly.')
}
