// Parameters for a query that a server expands into ring-GSW bits. docs/selectors.md derives them.
import { NOISE_LIMIT } from './bfv-noise.js'
import { type Gadget, productVariance } from './gadget.js'
import { productOf } from './primes.js'
import { encryptionNoise, keySwitchingNoise, ROUNDING_VARIANCE } from './ring-noise.js'
import {
  bitLengthOf,
  CUT_SHARE,
  chooseRing,
  type KeptBits,
  keptBitsFor,
  type RingParameters,
} from './ring-parameters.js'
import { largestSecretNorm } from './secret-bound.js'
import { DEFAULT_FAILURE_BITS } from './security.js'

export interface SelectorNeeds {
  /** Below 2^30. */
  readonly plainModulus: number
  /** How many bits one ciphertext should hold. It holds fewer if they don't fit 2^MOST_LEVELS. */
  readonly bits: number
  /** Of a one-hot choice, whose entries multiply plaintexts that look uniform modulo t. */
  readonly choices?: number
  /** The products along the chosen path to one reply, summed over all results that are added. */
  readonly products: number
  readonly replies: number
  readonly key: 'secret' | 'public'
  readonly failureBits?: number
}

export interface SelectorPlan {
  readonly ring: RingParameters
  readonly plainModulus: number
  readonly gadget: Gadget
  readonly bitsPerCiphertext: number
  readonly choices: number
  /** Steps of expansion, each with its own key. */
  readonly levels: number
  /** Bounds each coefficient of a reply before it is cut, in plaintext steps. */
  readonly noiseBound: number
  readonly replyBits: KeptBits
}

const DEGREE = 4096
/** Two ciphertext primes and a special one. All plans share it, so keys outlive a plan. */
export const SELECTOR_RING = chooseRing(
  { degree: DEGREE, modulusBits: 90, primeCount: 3, specialCount: 1 },
  [],
)

/** Each further step doubles the noise. */
export const MOST_LEVELS = 8
const MOST_DIGITS = 10
const MOST_BASE_BITS = 29
/** A key switch's coefficients share the key's error, so their norm varies more than a Gaussian's. */
const NORM_SPREAD = 2

export const levelsFor = (count: number): number => Math.ceil(Math.log2(Math.max(1, count)))

/** The plan with the fewest digits, or undefined if none is quiet enough. */
export function planSelectors(needs: SelectorNeeds): SelectorPlan | undefined {
  const { plainModulus, choices = 0, failureBits = DEFAULT_FAILURE_BITS } = needs
  if (levelsFor(choices) > MOST_LEVELS) return undefined
  // Both signs of every coefficient, the cut, and as much again for the norms.
  const tail = Math.sqrt(2 * Math.LN2 * (failureBits + Math.log2(8 * DEGREE * needs.replies)))
  const step = productOf(SELECTOR_RING.primes) / plainModulus
  // A ternary secret's Euclidean norm is at most this.
  const secretNorm = Math.sqrt(DEGREE)
  const entryNorm = expandedNorm(levelsFor(choices), needs.key, tail)
  const weighing = choices * ROUNDING_VARIANCE * (plainModulus * entryNorm) ** 2
  const maskCut = tail * Math.sqrt(ROUNDING_VARIANCE * (1 + secretNorm ** 2))

  for (let digits = 1; digits <= MOST_DIGITS; digits++) {
    const bitsPerCiphertext = Math.max(
      1,
      Math.min(needs.bits, Math.floor(2 ** MOST_LEVELS / digits)),
    )
    const bitLevels = levelsFor(bitsPerCiphertext * digits)
    const rowNorm = expandedNorm(bitLevels, needs.key, tail)
    const norms = [rowNorm, rowNorm * largestSecretNorm(DEGREE) + switchNorm(DEGREE, tail)] as const
    const variance = (gadget: Gadget): number => productVariance(gadget, norms, secretNorm)
    const gadget = gadgetsOf(digits).reduce((x, y) => (variance(y) < variance(x) ? y : x))
    // A choice's scale is rounded, which errs by up to a quarter of t in a product.
    const bound = tail * Math.sqrt(weighing + needs.products * variance(gadget)) + plainModulus / 4
    if (bound > (NOISE_LIMIT - 2 * CUT_SHARE) * step) continue
    return {
      ring: SELECTOR_RING,
      plainModulus,
      gadget,
      bitsPerCiphertext,
      choices,
      levels: Math.max(bitLevels, levelsFor(choices)),
      noiseBound: bound / step,
      replyBits: keptBitsFor(plainModulus, maskCut),
    }
  }
  return undefined
}

function gadgetsOf(digits: number): Gadget[] {
  const length = bitLengthOf(SELECTOR_RING.primes)
  return Array.from({ length: Math.min(MOST_BASE_BITS, Math.floor(length / digits)) }, (_, at) => ({
    baseBits: at + 1,
    digits,
    skippedBits: length - digits * (at + 1),
  }))
}

/** Bounds the Euclidean norm of this many coefficients of deviation 1. */
const normOf = (coefficients: number, tail: number): number =>
  Math.sqrt(coefficients) + NORM_SPREAD * tail

function switchNorm(coefficients: number, tail: number): number {
  const terms = keySwitchingNoise(SELECTOR_RING, SELECTOR_RING.primes.length)
  return Math.hypot(...terms.map(({ deviation }) => deviation)) * normOf(coefficients, tail)
}

/** Every later step doubles a key switch's noise, and all but the last clear half of it. */
function expandedNorm(levels: number, key: SelectorNeeds['key'], tail: number): number {
  let norm = encryptionNoise(DEGREE, key).deviation * normOf(DEGREE, tail)
  for (let later = 0; later < levels; later++) {
    norm += 2 ** later * switchNorm(DEGREE / 2 ** Math.max(0, later - 1), tail)
  }
  return norm
}
