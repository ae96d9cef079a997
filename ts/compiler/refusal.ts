import { CipherloomError } from '../runtime/errors.js'

export type TooLarge = 'MODEL_TOO_LARGE' | 'PROGRAM_TOO_LARGE'

/** `reason` follows a colon, and ends with what to change. */
export function doesNotFit(code: TooLarge, step: string, reason: string): CipherloomError {
  return new CipherloomError(code, `The computation doesn't fit at "${step}": ${reason}`)
}

/** Finite constants can overflow once they are fused. */
export function checkFiniteWeights(step: string, arrays: readonly Float64Array[]): void {
  if (arrays.every((values) => values.every(Number.isFinite))) return
  throw new CipherloomError(
    'NOT_A_NUMBER',
    `The weights of ${step} come out as NaN or infinite. Check the constants around it.`,
  )
}
