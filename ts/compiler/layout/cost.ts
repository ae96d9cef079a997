import { invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'

/**
 * Prices in milliseconds of server time at 8192 slots. Times and sizes grow alike with the number
 * of slots, so the same ratios serve every degree.
 */
export const PRICE = {
  rotation: 1.5,
  /** A further rotation of the same source shares its decomposition. */
  hoistedRotation: 0.7,
  multiply: 4.5,
  /** 0.06 of time; the rest stands for the 0.8 MB that the prepared vector occupies. */
  vector: 0.15,
  add: 0.03,
  /** 1.3 MB of upload, but only once: spread over some forty requests. */
  key: 1,
  /** 740 kB of upload on every request. */
  inputCiphertext: 24,
  /** 250 kB of download on every request. */
  outputCiphertext: 8,
  noiseBit: 1,
} as const

/** A fresh ciphertext has less noise than a key switch adds, so rotating it first costs bits. */
export const FRESH_ROTATION_BITS = 6

/** What rotations and products cost after `depth` products, when primes have been dropped. */
export function workShare(depth: number): number {
  return depth === 0 ? 1 : 0.5
}

/** The most ciphertexts that one tensor, or one gathered copy of the input, may take. */
export const MAX_CIPHERTEXTS = 256

/** The most diagonals in a program: 2^27 slots in all, which is 13 GB once they are prepared. */
export function maxDiagonals(slots: number): number {
  return Math.min(2 ** 16, 2 ** 27 / slots)
}

export function tooLarge(nodeName: string, reason: string): CipherloomError {
  return new CipherloomError(
    'MODEL_TOO_LARGE',
    `"${nodeName}" is too large to evaluate encrypted: ${reason}. ` +
      'Use smaller layers or matrices, a larger stride, or a shorter input.',
  )
}

export function checkSlots(slots: number): void {
  if (Number.isInteger(slots) && slots >= 2 && slots <= 2 ** 16 && (slots & (slots - 1)) === 0) {
    return
  }
  throw invalidArgument(`The number of slots must be a power of two from 2 to 65536, not ${slots}.`)
}
