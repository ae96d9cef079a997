import type { Context } from 'hono'

import { HTTP_STATUS } from '../../runtime/http-status.js'
import type { Caller } from '../intake.js'
import type { Refusal } from '../monitor.js'
import type { Outflow } from '../outflow.js'

/** What the first steps of a request leave for its route and its log entry. */
export interface Env {
  Bindings: { incoming?: { socket: { remoteAddress?: string | undefined; destroy(): void } } }
  /** `token` is the digest of the bearer token, or '' for an open service. */
  Variables: { caller: Caller; outflow: Outflow; token: string; code: string | undefined }
}

export const NO_STORE = { 'cache-control': 'no-store' }

export function sendBytes(c: Context<Env>, bytes: Uint8Array, headers = {}): Response {
  const body = c.var.outflow.bodyOf(c.var.caller.client, bytes, c.env.incoming?.socket)
  return c.body(body as ReadableStream, 200, {
    'content-type': 'application/octet-stream',
    'content-length': String(bytes.length),
    ...NO_STORE,
    ...headers,
  })
}

/** For what comes from the database. Anything but bytes is sent as JSON. */
export function sendStored(
  c: Context<Env>,
  read: () => Promise<Uint8Array | object>,
): Promise<Response> {
  return c.var.outflow.load(c.var.caller, async () => {
    const stored = await read()
    if (stored instanceof Uint8Array) return sendBytes(c, stored)
    return sendBytes(c, Buffer.from(JSON.stringify(stored)), { 'content-type': 'application/json' })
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
