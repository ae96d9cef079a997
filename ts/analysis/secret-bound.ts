// The bound that key generation puts on a secret's values at the complex roots of x^n + 1.

/** Of a uniform ternary coefficient. */
export const SECRET_VARIANCE = 2 / 3

/**
 * No |s(ζ)|² passes this multiple of its mean. Each of the n/2 ratios is close to exponential, so
 * exp(-e^-1) = 69% of all secrets qualify, and discarding the rest costs half a bit of entropy.
 */
export function secretPeak(degree: number): number {
  return Math.log(degree / 2) + 1
}

/** The same bound, on |s(ζ)|. */
export function largestSecretNorm(degree: number): number {
  return Math.sqrt(secretPeak(degree) * degree * SECRET_VARIANCE)
}
