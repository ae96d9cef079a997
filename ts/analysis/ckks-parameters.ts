// Chooses CKKS moduli. A rescaling divides by as many primes as the scale needs, so precision isn't
// tied to the width of a prime.
import { CkksErrorModel, type Stage } from './ckks-error.js'
import { MODULUS_LIMIT, nttPrimesBelow, PRIME_BITS, productOf, takePrimes } from './primes.js'
import { digitCountAt, type RingParameters } from './ring-parameters.js'
import { DEGREES, largestModulusBits, type SecurityBits } from './security.js'

export interface CkksGoals {
  readonly depth: number
  /** Values within 1 keep this many bits after the binary point, through `depth` products. */
  readonly precisionBits: number
  /** The last stage holds values up to 2^resultBits. */
  readonly resultBits: number
  readonly leastDegree: number
  readonly securityBits: SecurityBits
  readonly failureBits: number
}

export interface CkksParameters {
  readonly ring: RingParameters
  /** From fresh ciphertexts on: depth + 1 of them. */
  readonly stages: readonly Stage[]
}

interface Chain {
  readonly primes: readonly number[]
  readonly stages: readonly Stage[]
}

/** Public-key encryption adds about this many bits more noise than a rescaling does. */
const FRESH_EXTRA_BITS = 4
/** The scale needs about this many bits beyond the precision and one for each product. */
const NOISE_BITS = { least: 14, most: 36 }
const MOST_SPECIAL_PRIMES = 6

/** The cheapest parameters at the lowest degree that has any. */
export function chooseCkksParameters(goals: CkksGoals): CkksParameters | undefined {
  for (const degree of DEGREES.filter((each) => each >= goals.leastDegree)) {
    const modulusBits = largestModulusBits(degree, goals.securityBits)
    let best: CkksParameters | undefined
    for (let noiseBits = NOISE_BITS.least; noiseBits <= NOISE_BITS.most; noiseBits++) {
      const scaleBits = goals.precisionBits + goals.depth + noiseBits
      if (scaleBits * (goals.depth + 1) + goals.resultBits > modulusBits) break
      for (const { primes, stages } of chainsFor(degree, scaleBits, goals)) {
        for (const ring of keyShapes(degree, primes, modulusBits)) {
          const candidate = { ring, stages }
          if ((!best || cost(ring) < cost(best.ring)) && isPrecise(candidate, goals))
            best = candidate
        }
      }
    }
    if (best) return best
  }
  return undefined
}

/**
 * The last rescaling may divide by fewer primes than it could. What it leaves then fills the spare
 * bits of the base's primes, which can save a prime.
 */
function chainsFor(degree: number, scaleBits: number, goals: CkksGoals): Chain[] {
  const mostLastBits = [Number.POSITIVE_INFINITY, Math.floor(scaleBits / PRIME_BITS) * PRIME_BITS]
  return mostLastBits.flatMap(
    (bits) => (bits > 0 && buildChain(degree, scaleBits, bits, goals)) || [],
  )
}

/** Each rescaling takes the largest primes that leave a scale of at least 2^scaleBits. */
function buildChain(
  degree: number,
  scaleBits: number,
  mostLastBits: number,
  { depth, resultBits }: CkksGoals,
): Chain | undefined {
  const used: number[] = []
  const scales = [2 ** (scaleBits + FRESH_EXTRA_BITS)]
  const dropped = [0]
  for (let done = 0; done < depth; done++) {
    const bits = 2 * Math.log2(scales[done]) - scaleBits
    const divisor = primesUpTo(done < depth - 1 ? bits : Math.min(bits, mostLastBits), degree, used)
    if (!divisor) return undefined
    used.push(...divisor)
    scales.push(scales[done] ** 2 / productOf(divisor))
    dropped.push(used.length)
  }
  // Primes can be sparse, so the base may need a few tries to be large enough.
  const baseBits = Math.log2(scales[depth]) + resultBits + 1
  for (let spare = 0.5; spare < 8; spare++) {
    const base = primesUpTo(baseBits + spare, degree, used)
    if (!base || Math.log2(productOf(base)) < baseBits) continue
    const primes = [...base, ...used.toReversed()]
    return {
      primes,
      stages: scales.map((scale, i) => ({ scale, level: primes.length - dropped[i] })),
    }
  }
  return undefined
}

/** The fewest unused primes, of about one size, whose product comes close below 2^bits. */
export function primesUpTo(
  bits: number,
  degree: number,
  used: readonly number[],
): number[] | undefined {
  const primes: number[] = []
  let rest = bits
  for (let count = Math.ceil(bits / PRIME_BITS); count > 0; count--) {
    const limit = Math.min(MODULUS_LIMIT, 2 ** (rest / count))
    const isFree = (prime: number): boolean => !used.includes(prime) && !primes.includes(prime)
    const [prime] = takePrimes(nttPrimesBelow(limit, degree), 1, isFree)
    if (prime === undefined) return undefined
    primes.push(prime)
    rest -= Math.log2(prime)
  }
  return primes
}

/** Ways to switch keys, with the special primes that fit beside these. */
export function* keyShapes(
  degree: number,
  primes: readonly number[],
  modulusBits: number,
): Generator<RingParameters, void> {
  const freeBits = modulusBits - Math.log2(productOf(primes))
  for (
    let count = 1;
    count <= MOST_SPECIAL_PRIMES && (count - 1) * PRIME_BITS < freeBits;
    count++
  ) {
    // The margin keeps the rounding of doubles from passing the limit.
    const specialPrimes = primesUpTo(Math.min(count * PRIME_BITS, freeBits - 1e-6), degree, primes)
    if (!specialPrimes) continue
    for (let primesPerGroup = 1; primesPerGroup <= 2 * count; primesPerGroup++) {
      yield { degree, primes, specialPrimes, primesPerGroup, digitsPerGroup: 1 }
    }
  }
}

/** The transforms of a key switch and a rescaling. */
function cost(ring: RingParameters): number {
  const level = ring.primes.length
  return (digitCountAt(ring, level) + 2) * (level + ring.specialPrimes.length) + 2 * level
}

/** Squares a unit value at every stage, with one rotation in each. */
function isPrecise({ ring, stages }: CkksParameters, goals: CkksGoals): boolean {
  const model = new CkksErrorModel(ring, goals.failureBits)
  let estimate = model.encrypted(1, stages[0], 'public')
  stages.forEach((stage, i) => {
    if (i > 0) estimate = model.product(estimate, estimate, stages[i - 1], stage)
    estimate = model.switchKey(estimate, stage.level, stage.scale)
  })
  return estimate.error <= 2 ** -goals.precisionBits
}
