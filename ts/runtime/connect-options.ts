// The options that every client takes.
import { checkInteger, checkOptionalFunction, checkOptions, invalidArgument } from './arguments.js'

export interface CallOptions {
  /** Ends this call with ABORTED. Later calls aren't affected. */
  readonly signal?: AbortSignal | undefined
}

export interface ReachOptions extends CallOptions {
  /** The service's bearer token, if it needs one. */
  readonly token?: string | undefined
  /** How often a request is repeated while the server is busy or away. 5 by default. */
  readonly retries?: number | undefined
  /** Replaces the platform's `fetch`, for example to add headers or watch the traffic. */
  readonly fetch?: typeof fetch | undefined
}

const MOST_RETRIES = 1000

export function checkCallOptions(
  options: CallOptions,
  owner: string,
  own: readonly string[] = [],
): void {
  checkOptions(options, [...own, 'signal'], owner)
  const { signal } = options
  if (signal !== undefined && typeof signal?.addEventListener !== 'function')
    throw invalidArgument("signal must be an AbortSignal, such as a controller's `signal`.")
}

export function checkReachOptions(
  options: ReachOptions,
  owner: string,
  own: readonly string[] = [],
): void {
  checkCallOptions(options, owner, [...own, 'token', 'retries', 'fetch'])
  checkOptionalFunction(options.fetch, 'fetch')
  checkInteger(options.retries ?? 0, 'retries', 0, MOST_RETRIES)
  if (options.token !== undefined) checkToken(options.token, 'token')
}

/** The characters are those that RFC 6750 allows. */
export function checkToken(token: unknown, name: string): void {
  if (typeof token === 'string' && /^[\w.~+/=-]{16,1024}$/.test(token)) return
  throw invalidArgument(
    `${name} must be 16 to 1024 letters, digits or any of -._~+/=. Make one with: openssl rand -hex 24`,
  )
}
