// SHIELD's function 2 encrypts the bits of a word's hash. Here a hash is a whole number.
import type { Core } from '../../../../runtime/core.js'
import { hashOf } from '../../../../runtime/hash.js'

/** Pads mails and filters. No word of a filter has it. */
export const NO_WORD = 0

export interface Hashing {
  /** At most 48. */
  readonly hashBits: number
  readonly salt: number
}

export function hashWord(core: Core, { hashBits, salt }: Hashing, word: string): number {
  const bytes = hashOf(core, 'SHIELD word', salt, word).subarray(0, 6)
  return bytes.reduceRight((value, byte) => 256 * value + byte, 0) % 2 ** hashBits
}

export const bitAt = (hash: number, place: number): number => Math.floor(hash / 2 ** place) % 2

/** The bits of one hash after another, each from place `from` up to before `to`. */
export function bitsOf(hashes: readonly number[], from: number, to: number): Uint8Array {
  const width = to - from
  return Uint8Array.from({ length: hashes.length * width }, (_, at) =>
    bitAt(hashes[Math.floor(at / width)], from + (at % width)),
  )
}

/** The first salt from `start` on under which the words' hashes differ, and none is NO_WORD. */
export function findSalt(
  core: Core,
  words: readonly string[],
  hashBits: number,
  start: number,
): number {
  // Within the limits on words and bits, at least seven salts in eight will do.
  for (let salt = start; ; salt = (salt + 1) >>> 0) {
    const hashes = words.map((word) => hashWord(core, { hashBits, salt }, word))
    if (new Set([NO_WORD, ...hashes]).size > words.length) return salt
  }
}
