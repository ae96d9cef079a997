import { CipherloomError } from '../runtime/errors.js'

export type TooLarge = 'MODEL_TOO_LARGE' | 'PROGRAM_TOO_LARGE'

/** `reason` follows a colon, and ends with what to change. */
export function doesNotFit(code: TooLarge, step: string, reason: string): CipherloomError {
  return new CipherloomError(code, `The computation doesn't fit at "${step}": ${reason}`)
}
