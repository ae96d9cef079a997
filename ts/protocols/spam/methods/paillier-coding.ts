// How SNBF puts words and weights into slots, and reads a weight back.
import type { Core } from '../../../runtime/core.js'
import { hashOf } from '../../../runtime/hash.js'
import { fromLittleEndian, magnitude, packSlots } from '../../../schemes/paillier/integers.js'
import { MOST_WEIGHT } from './method.js'

/** A prime, so that it divides a count of equal bits times a code only when all are equal. */
export const HASH_BITS = 61

export function hashWord(core: Core, word: string): bigint {
  return BigInt.asUintN(HASH_BITS, fromLittleEndian(hashOf(core, 'SNBF word', word).subarray(0, 8)))
}

/** What multiplies a weight's counts: the weight itself up to 60, then past each multiple of 61. */
export function codeOf(weight: number): number {
  return weight + Math.sign(weight) * Math.floor((Math.abs(weight) - 1) / (HASH_BITS - 1))
}

/** A slot holds up to 61 times a code's magnitude. The sign belongs to the whole plaintext. */
export function slotBitsFor(weight: number): number {
  return 32 - Math.clz32(HASH_BITS * Math.max(1, codeOf(Math.abs(weight))))
}

/** The hashes of up to `capacity` of a mail's words, one in each of the first slots. */
export class Batch {
  constructor(
    readonly hashes: readonly bigint[],
    readonly slotBits: number,
    readonly capacity: number,
  ) {}

  /** The plaintext with this bit of each hash in its slot. */
  plaintext(bit: number): bigint {
    const bits = this.hashes.map((hash) => (hash >> BigInt(bit)) & 1n)
    return packSlots(bits, this.slotBits)
  }

  /**
   * The word that one entry of a reply matches, at place -1 if none does, and undefined if no filter
   * gives this plaintext. A match takes no more steps, or the time would tell a server of a word.
   */
  matchIn(plaintext: bigint): { place: number; weight: number } | undefined {
    const slots = this.#slots(magnitude(plaintext))
    if (!slots || !this.#areCounts(slots)) return undefined
    // Only the slots that hold words count. A slot of 0 has no equal bit.
    const place = this.hashes.reduce(
      (found: number, _, at) => (slots[at] > 0 && slots[at] % HASH_BITS === 0 ? at : found),
      -1,
    )
    const compared = Math.max(0, place)
    const code = slots[compared] / HASH_BITS
    const weight = code - Math.floor(code / HASH_BITS)
    // A match names the filter's hash, which fixes every slot. An empty one holds a hash of 0.
    const expected = slots.map((_, at) =>
      equalBits(this.hashes[compared] ?? 0n, this.hashes[at] ?? 0n),
    )
    const wrong = slots.reduce((count, slot, at) => count + Number(slot !== code * expected[at]), 0)
    if (place < 0) return { place, weight: 0 }
    if (wrong > 0 || weight > MOST_WEIGHT || codeOf(weight) !== code) return undefined
    return { place, weight: plaintext < 0n ? -weight : weight }
  }

  /** Whether they are one code times counts of up to 61, the same in every empty slot. */
  #areCounts(slots: readonly number[]): boolean {
    const empty = slots.slice(this.hashes.length)
    const areMultiples = Math.max(...slots) <= HASH_BITS * slots.reduce(commonDivisor)
    return areMultiples && empty.every((slot) => slot === empty[0])
  }

  #slots(packed: bigint): number[] | undefined {
    const length = this.capacity * this.slotBits
    const digits = packed.toString(2).padStart(length, '0')
    if (digits.length > length) return undefined
    return Array.from({ length: this.capacity }, (_, at) => {
      const end = length - at * this.slotBits
      return Number.parseInt(digits.slice(end - this.slotBits, end), 2)
    })
  }
}

function commonDivisor(x: number, y: number): number {
  return y === 0 ? x : commonDivisor(y, x % y)
}

function equalBits(x: bigint, y: bigint): number {
  return HASH_BITS - (x ^ y).toString(2).replaceAll('0', '').length
}
