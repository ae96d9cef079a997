import { joinBytes } from './bytes.js'
import { CipherloomError, type ErrorCode } from './errors.js'
import { isServerCode } from './http-status.js'
import { askedPauses } from './retry.js'

const MAX_ERROR_BYTES = 16384
const MAX_MESSAGE_LENGTH = 1000

/** For answers that come from a proxy or from some other server, and so carry no code. */
const CODE_BY_STATUS: Partial<Record<number, ErrorCode>> = {
  401: 'UNAUTHORIZED',
  404: 'NOT_FOUND',
  413: 'LIMIT_EXCEEDED',
  429: 'RATE_LIMITED',
  502: 'SERVER_BUSY',
  503: 'SERVER_BUSY',
  504: 'SERVER_BUSY',
}

export interface Transfer {
  readonly body: Uint8Array
  readonly headers: Headers
}

/** One HTTP round trip with a bounded answer. Every failure becomes a CipherloomError. */
export async function fetchBytes(
  fetcher: typeof fetch,
  url: URL,
  init: RequestInit,
  maxBytes: number,
): Promise<Transfer> {
  try {
    const response = await fetcher(url.href, init)
    const { headers } = response
    if (response.ok) return { body: await readBounded(response, maxBytes), headers }
    const refusal = await describeRefusal(response, url)
    askedPauses.set(refusal, 1000 * (Number(headers.get('retry-after')) || 0))
    throw refusal
  } catch (cause) {
    if (cause instanceof CipherloomError) throw cause
    const message = `No answer from ${url.origin} ${explainSilence(url, rootCause(cause))}`
    throw new CipherloomError('NETWORK_ERROR', message, { cause })
  }
}

function explainSilence(url: URL, reason: string): string {
  if (/wrong version number|packet length too long/i.test(reason))
    return `(it doesn't speak TLS). Try http://${url.host}.`
  const origin = globalThis.location?.origin ?? url.origin
  // A browser doesn't tell a page whether the server is away or has refused its origin.
  const cors =
    origin === url.origin
      ? ''
      : ` and allows this page's origin, as with: cipherloom serve --cors ${origin}`
  return `(${reason}). Check the address, and that the server is running${cors || '.'}`
}

async function readBounded(response: Response, maxBytes: number): Promise<Uint8Array> {
  const reader = response.body?.getReader()
  if (!reader) return new Uint8Array()
  const declared = Number(response.headers.get('content-length'))
  const chunks: Uint8Array[] = []
  let length = 0
  while (!(declared > maxBytes) && length <= maxBytes) {
    const { done, value } = await reader.read()
    if (done) return joinBytes(chunks)
    chunks.push(value)
    length += value.length
  }
  reader.cancel().catch(() => {})
  const message = `The server's answer is longer than the ${maxBytes} bytes that a valid one takes.`
  throw new CipherloomError('LIMIT_EXCEEDED', message)
}

/** The error that a server wrote, if it is one that a server may report. */
export function readRefusal(body: Uint8Array): CipherloomError | undefined {
  try {
    const { code, message } = JSON.parse(new TextDecoder().decode(body)).error
    if (isServerCode(code) && typeof message === 'string') {
      // The text ends up in terminals and logs, where control characters are commands.
      return new CipherloomError(code, message.slice(0, MAX_MESSAGE_LENGTH).replace(/\p{C}/gu, ' '))
    }
  } catch {}
  return undefined
}

async function describeRefusal(response: Response, url: URL): Promise<CipherloomError> {
  const refusal = await readBounded(response, MAX_ERROR_BYTES).then(readRefusal, () => undefined)
  if (refusal) return refusal
  return new CipherloomError(
    CODE_BY_STATUS[response.status] ?? 'SERVER_ERROR',
    `${url.origin} answered with HTTP status ${response.status}. Check the service's address, ` +
      'and the limits of any proxy in front of it.',
  )
}

/** Node's fetch says only "fetch failed", and keeps the reason in `cause`. */
function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  if (error instanceof AggregateError && error.errors.length > 0) return rootCause(error.errors[0])
  return error.cause instanceof Error ? rootCause(error.cause) : error.message
}
