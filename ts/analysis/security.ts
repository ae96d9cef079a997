import { checkChoice, checkInteger } from '../runtime/arguments.js'

const SECURITY_LEVELS = [128, 192, 256] as const
export type SecurityBits = (typeof SECURITY_LEVELS)[number]

export const DEGREES = [2048, 4096, 8192, 16384, 32768] as const

/** Failure probabilities are 2^-bits. */
export const DEFAULT_FAILURE_BITS = 128
export const LEAST_FAILURE_BITS = 40
export const MOST_FAILURE_BITS = 256

// Bossuat et al., "Security Guidelines for Implementing Homomorphic Encryption" (2024): uniform
// ternary secret, error deviation 3.2, classical attacks. One entry for each of DEGREES.
const LARGEST_MODULUS_BITS: Record<SecurityBits, readonly number[]> = {
  128: [53, 106, 214, 430, 868],
  192: [36, 73, 147, 297, 597],
  256: [27, 56, 114, 230, 462],
}

/** The longest modulus, key-switching primes included; 0 for a degree outside the table. */
export function largestModulusBits(degree: number, securityBits: SecurityBits): number {
  return LARGEST_MODULUS_BITS[securityBits][(DEGREES as readonly number[]).indexOf(degree)] ?? 0
}

/** The highest level that the table gives the modulus, or 0 if it gives none. */
export function securityBitsOf(degree: number, modulusBits: number): SecurityBits | 0 {
  return SECURITY_LEVELS.findLast((bits) => modulusBits <= largestModulusBits(degree, bits)) ?? 0
}

/** The two options that every scheme and compiler takes, checked and with their defaults. */
export function checkSecurityOptions(options: {
  readonly securityBits?: unknown
  readonly failureBits?: unknown
}): { securityBits: SecurityBits; failureBits: number } {
  return {
    securityBits: checkChoice(options.securityBits ?? 128, 'securityBits', SECURITY_LEVELS),
    failureBits: checkInteger(
      options.failureBits ?? DEFAULT_FAILURE_BITS,
      'failureBits',
      LEAST_FAILURE_BITS,
      MOST_FAILURE_BITS,
    ),
  }
}
