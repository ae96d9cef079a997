import { checkInteger, checkOptions } from '../runtime/arguments.js'
import { MOST_TIMER_MS } from './limits.js'

export interface CloseOptions {
  /** How long work that is under way may go on. 10 seconds by default. */
  readonly graceMs?: number | undefined
}

export function graceOf(options: CloseOptions = {}): number {
  checkOptions(options, ['graceMs'], 'close')
  return checkInteger(options.graceMs ?? 10_000, 'graceMs', 0, MOST_TIMER_MS)
}
