// What the methods that multiply slots share: the prime, the noise, and sums of products.
import { type FloodedPlan, planFlooded } from '../../../../analysis/flooded-plan.js'
import { nttPrimesAbove } from '../../../../analysis/primes.js'
import type { RingParameters } from '../../../../analysis/ring-parameters.js'
import type { Frame } from '../../../../runtime/core.js'
import type { Pointer } from '../../../../runtime/core-exports.js'
import type { Scheme } from '../../../../schemes/bfv/scheme.js'
import type { Pair } from '../../../../schemes/rlwe/ring.js'
import type { Mixture } from '../../../../schemes/two-party/words.js'

const PRIME_LIMIT = 2 ** 50
/** It stays small: there are 47 widths, three degrees and six odd factors. */
const primes = new Map<string, number>()

/** The least prime for results of this many bits that is 1 modulo 2n times the odd factor. */
export function slotPrimeFor(bits: number, degree: number, oddFactor = 1): number {
  const name = `${bits} ${degree * oddFactor}`
  if (!primes.has(name)) {
    const [prime] = nttPrimesAbove(2 ** (bits + 1), degree * oddFactor, PRIME_LIMIT)
    primes.set(name, prime)
  }
  return primes.get(name) as number
}

interface SlotSums {
  readonly replies: number
  /** Products in each reply. */
  readonly terms: number
  /** Bounds the noise of a ciphertext that goes into a product. */
  readonly inputNoise: number
}

/**
 * However small the weights in the slots are, their polynomial's n coefficients may be anything
 * below p / 2. The slack in that half covers the mask's rounding.
 */
export function planSlots(
  ring: RingParameters,
  prime: number,
  { replies, terms, inputNoise }: SlotSums,
): { flooded: FloodedPlan; noiseBound: number } | undefined {
  if (ring.primes.includes(prime)) return undefined
  const noiseBound = terms * inputNoise * ring.degree * (prime / 2)
  const flooded = planFlooded(ring, prime, noiseBound, replies)
  return flooded && { flooded, noiseBound }
}

/** Adds up `terms` words for each of `count` results. */
export function sumsOf(
  count: number,
  terms: number,
  placeOf: (result: number, term: number) => number,
): Mixture {
  return {
    rowStarts: new Int32Array(count + 1).map((_, result) => result * terms),
    columns: new Int32Array(count * terms).map((_, at) =>
      placeOf(Math.floor(at / terms), at % terms),
    ),
    factors: new Int32Array(count * terms).fill(1),
  }
}

/** Running sums of products, inside the core for as long as the frame lasts. */
export class ProductSums {
  /** Two rows of limbs, for the caller to fill with slots before each `add`, which spoils them. */
  readonly factor: Pointer
  readonly #frame: Frame
  readonly #bfv: Scheme
  readonly #wordCount: number
  readonly #product: Pointer
  readonly #sums: readonly Pointer[]

  constructor(frame: Frame, bfv: Scheme, count: number) {
    const { degree, topLevel } = bfv.ring
    this.#frame = frame
    this.#bfv = bfv
    this.#wordCount = 2 * topLevel * degree
    this.factor = frame.allocate(8 * degree, 'secret')
    this.#product = frame.allocate(4 * this.#wordCount, 'secret')
    this.#sums = Array.from({ length: count }, () => frame.allocate(4 * this.#wordCount, 'secret'))
    for (const sum of this.#sums) frame.words(sum, this.#wordCount).fill(0)
  }

  add(sum: number, ciphertext: Pointer): void {
    const { wasm, use } = this.#frame
    const { ring, space, limbCount } = this.#bfv
    const [handle, level] = [use(ring), ring.topLevel]
    wasm.bfv_encode(this.factor, use(space))
    wasm.ciphertext_multiply_plain(this.#product, handle, level, ciphertext, this.factor, limbCount)
    wasm.ciphertext_add(this.#sums[sum], handle, level, this.#product, 0)
  }

  /** Gives `use` each sum in turn, and starts them again from zero. */
  drain(use: (sum: Pair) => void): void {
    for (const sum of this.#sums) {
      const words = this.#frame.words(sum, this.#wordCount).slice()
      this.#frame.words(sum, this.#wordCount).fill(0)
      use({ level: this.#bfv.ring.topLevel, words })
      words.fill(0)
    }
  }
}
