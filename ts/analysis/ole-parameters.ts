// The parameters of oblivious linear evaluation follow from its modulus alone. docs/ole.md derives
// the bounds. Both sides compute them, so they use only arithmetic that every engine rounds alike.
import { PRIVACY_BITS } from './flooding.js'
import { MODULUS_LIMIT, nttPrimesBelow, productOf, splitsRing, takePrimes } from './primes.js'
import { bareRing, type KeptBits, type RingParameters } from './ring-parameters.js'

/** Also the number of values in a block. */
export const OLE_DEGREE = 8192
export const MOST_MODULUS_BITS = 40
/** The bounds hold for a whole reply of up to this many values. */
export const MOST_VALUES = 2 ** 24
/** The receiver decrypts modulo this many primes. */
export const DECRYPTION_LEVEL = 2

/** The largest modulus takes six ciphertext primes, and five plaintext primes for a batch. */
const MOST_PRIMES = 6
const MOST_LANES = 5
const LARGEST_ERROR = 21
/** Compression and a lifted batch's mask each get half of the statistical distance. */
const DISTANCE_SHARE = 2 ** -(PRIVACY_BITS + 1)
/**
 * Bounds a sum of 8192 rounding errors, each uniform in (-1/2, 1/2), with ternary signs. It is 14.69
 * deviations, so it fails at any of 5 * 2^24 coefficients with probability below 2^-128.
 */
const ROUNDING_BOUND = 384

/** How one kind of OLE fills its ciphertexts. A block has one ciphertext in each lane. */
export interface OleLayout {
  /** Of each lane: the modulus itself, or several primes if the batch is lifted to the integers. */
  readonly plainModuli: readonly number[]
  readonly usesSlots: boolean
  /** A lifted batch adds the modulus times a mask in [-2^maskBits, 2^maskBits). Otherwise 0. */
  readonly maskBits: number
  readonly level: number
  readonly keptBits: KeptBits
}

export interface OleParameters {
  readonly modulus: number
  readonly ring: RingParameters
  readonly vector: OleLayout
  readonly batch: OleLayout
}

/** For a whole modulus from 2 to 2^40. */
export function chooseOleParameters(modulus: number): OleParameters {
  const candidates = takePrimes(
    nttPrimesBelow(MODULUS_LIMIT, OLE_DEGREE),
    MOST_PRIMES + MOST_LANES,
    (prime) => modulus % prime !== 0,
  )
  const primes = candidates.slice(0, MOST_PRIMES)
  const vector = fitLayout(primes, { plainModuli: [modulus], usesSlots: false, maskBits: 0 })
  const batch = splitsRing(modulus, OLE_DEGREE)
    ? { ...vector, usesSlots: true }
    : fitLayout(primes, lift(modulus, candidates.slice(MOST_PRIMES)))
  const ring = bareRing(OLE_DEGREE, primes.slice(0, Math.max(vector.level, batch.level)))
  return { modulus, ring, vector, batch }
}

type Plaintexts = Pick<OleLayout, 'plainModuli' | 'usesSlots' | 'maskBits'>

/** A modulus without slots: the lanes hold the integer alpha * x + beta + modulus * mask. */
function lift(modulus: number, lanePrimes: readonly number[]): Plaintexts {
  // The carry of alpha * x + beta is below the modulus, and shifts a mask of 2^(maskBits + 1) values.
  const maskBits = bitsToReach((modulus * MOST_VALUES) / DISTANCE_SHARE / 2)
  const span = 2 * modulus * (2 ** maskBits + modulus)
  const count = leastCount(lanePrimes, (product) => product > span)
  return { plainModuli: lanePrimes.slice(0, count), usesSlots: true, maskBits }
}

function fitLayout(primes: readonly number[], plaintexts: Plaintexts): OleLayout {
  const t = Math.max(...plaintexts.plainModuli)
  const noise = largestNoise(t)
  const bodyBits = bitsToReach(4 * t)
  // Noise shows in a coefficient only if that is within `noise` of one of the 2^bodyBits ties.
  const exposed = 2 * noise * 2 ** bodyBits * MOST_VALUES * plaintexts.plainModuli.length
  const level = leastCount(primes, (product) => exposed / product <= DISTANCE_SHARE)

  // Decryption accepts an invariant noise of 1/4. Cutting c1 gets what the other terms leave.
  const cutBody = 1 / 2 ** (bodyBits + 1)
  const expansion = (1 + OLE_DEGREE) / 2 / productOf(primes.slice(0, DECRYPTION_LEVEL))
  const room = 1 / 4 - t * (cutBody + expansion + (noise + 1) / productOf(primes.slice(0, level)))
  return { ...plaintexts, level, keptBits: [bodyBits, bitsToReach((t * ROUNDING_BOUND) / room)] }
}

/**
 * What an uncompressed reply's phase can differ by from round(Q * output / t), in the worst case:
 * the request's error and rounding times alpha, the encryption of zero, and two more roundings.
 */
function largestNoise(t: number): number {
  const product = (OLE_DEGREE * (LARGEST_ERROR + 1 / 2) * t) / 2
  return product + (2 * OLE_DEGREE + 1) * LARGEST_ERROR + 1
}

/** The least k with 2^k >= value. */
function bitsToReach(value: number): number {
  let bits = 0
  while (2 ** bits < value) bits++
  return bits
}

/** How many of the primes it takes until their product is enough. */
function leastCount(primes: readonly number[], isEnough: (product: number) => boolean): number {
  const count = 1 + primes.findIndex((_, i) => isEnough(productOf(primes.slice(0, i + 1))))
  if (count === 0) throw new RangeError('The OLE modulus is above 2^40')
  return count
}
