// Only the carrying of bytes is ever repeated: no reply has met a secret key by then.
import type { ReachOptions } from './connect-options.js'
import { CipherloomError, type ErrorCode } from './errors.js'
import type { Link } from './link.js'
import { randomBytes } from './random.js'

const DEFAULT_RETRIES = 5
const FIRST_PAUSE_MS = 200
const LONGEST_PAUSE_MS = 10_000

/** The refusals that say to come back. */
export const BUSY: readonly ErrorCode[] = ['SERVER_BUSY', 'RATE_LIMITED']
export const BUSY_OR_AWAY: readonly ErrorCode[] = [...BUSY, 'NETWORK_ERROR']

/** What a refusal's Retry-After header asked for, in milliseconds. */
export const askedPauses = new WeakMap<CipherloomError, number>()

export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  codes: readonly ErrorCode[],
  { retries = DEFAULT_RETRIES, signal }: Pick<ReachOptions, 'retries' | 'signal'>,
): Promise<Result> {
  for (let failures = 0; ; failures++) {
    checkNotAborted(signal)
    try {
      return await attempt()
    } catch (error) {
      if (!(error instanceof CipherloomError)) throw error
      const mayPass = codes.includes(error.code)
      // An aborted transfer looks like a broken one.
      if (signal?.aborted && (mayPass || error.code === 'NETWORK_ERROR')) throw aborted(signal)
      if (!mayPass || failures >= retries) throw error
      await pause(pauseAfter(failures, askedPauses.get(error) ?? 0), signal)
    }
  }
}

/** It doubles each time, and is partly random, so that refused clients don't come back together. */
export function pauseAfter(failures: number, askedMs: number): number {
  const ms = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS)
  const share = randomBytes(1)[0] / 256
  return Math.max(Math.min(askedMs, LONGEST_PAUSE_MS), ms / 2) + (share * ms) / 2
}

/** For work that other calls share, and that therefore goes on. */
export function unlessAborted<Result>(
  work: Promise<Result>,
  signal: AbortSignal | undefined,
): Promise<Result> {
  if (!signal) return work
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(aborted(signal))
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
    if (signal.aborted) abort()
    else signal.addEventListener('abort', abort)
  })
}

/** For work that ends when its link closes. */
export async function closingOnAbort<Result>(
  link: Link,
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  const abort = (): void => link.close(signal && aborted(signal))
  if (signal?.aborted) abort()
  signal?.addEventListener('abort', abort)
  return work().finally(() => signal?.removeEventListener('abort', abort))
}

export function checkNotAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw aborted(signal)
}

export function aborted({ reason }: AbortSignal): CipherloomError {
  const message =
    reason?.name === 'TimeoutError' ? "The call's signal timed out." : 'The call was aborted.'
  return new CipherloomError('ABORTED', message, { cause: reason })
}

export function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: ReturnType<typeof setTimeout>
  const passed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms)
  })
  return unlessAborted(passed, signal).finally(() => clearTimeout(timer))
}
