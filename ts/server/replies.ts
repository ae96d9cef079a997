import type { Context } from 'hono'
import { CipherloomError } from '../runtime/errors.js'
import { HTTP_STATUS } from '../runtime/http-status.js'

export function sendBytes(c: Context, bytes: Uint8Array, headers = {}): Response {
  return c.body(bytes as Uint8Array<ArrayBuffer>, 200, {
    'content-type': 'application/octet-stream',
    'content-length': String(bytes.length),
    'cache-control': 'no-store',
    ...headers,
  })
}

export const timingHeader = (computeMs: number): Record<string, string> => ({
  'server-timing': `compute;dur=${computeMs.toFixed(3)}`,
})

export function sendError(c: Context, code: keyof typeof HTTP_STATUS, message: string): Response {
  if (code === 'SERVER_BUSY') c.header('retry-after', '1')
  return c.json({ error: { code, message } }, HTTP_STATUS[code])
}

export function notFound(what: string): never {
  throw new CipherloomError('NOT_FOUND', `This server has no such ${what}.`)
}
