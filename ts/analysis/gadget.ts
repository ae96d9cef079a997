// Ring-GSW's gadget, and the noise of a product with it. docs/selectors.md derives the formulas.
import { ROUNDING_VARIANCE } from './ring-noise.js'

/** Digit i has the place value 2^(skippedBits + i * baseBits). */
export interface Gadget {
  readonly baseBits: number
  readonly digits: number
  readonly skippedBits: number
}

/** Digits are a magnitude's, times its sign, so both ends of their range are half as likely. */
export const digitVariance = ({ baseBits }: Gadget): number => (4 ** baseBits + 2) / 12

/**
 * The variance that an external product with a bit adds to each coefficient. The norms are
 * Euclidean: of one row's noise in each half of the matrix, and of the secret.
 */
export function productVariance(
  gadget: Gadget,
  rowNorms: readonly [number, number],
  secretNorm: number,
): number {
  const skipped = (4 ** gadget.skippedBits - 1) * ROUNDING_VARIANCE * (1 + secretNorm ** 2)
  return gadget.digits * digitVariance(gadget) * Math.hypot(...rowNorms) ** 2 + skipped
}
