import { checkInteger, checkOptions } from '../runtime/arguments.js'
import { MOST_TIMER_MS } from './limits.js'

export interface CloseOptions {
  /** How long work that is under way may go on. 10 seconds by default. */
  readonly graceMs?: number | undefined
}

/** A `close` method. Only its first call stops anything, and later ones wait for that. */
export function closeOnce(
  stop: (graceMs: number) => Promise<void>,
): (options?: CloseOptions) => Promise<void> {
  let closing: Promise<void> | undefined
  return async (options = {}) => {
    checkOptions(options, ['graceMs'], 'close')
    const graceMs = checkInteger(options.graceMs ?? 10_000, 'graceMs', 0, MOST_TIMER_MS)
    closing ??= stop(graceMs)
    return closing
  }
}
