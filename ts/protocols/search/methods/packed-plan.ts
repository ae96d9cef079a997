// The packed method's parameters, and its noise. docs/search.md explains the layout.
import { BfvNoiseModel, type Noise } from '../../../analysis/bfv-noise.js'
import { chooseRing, type KeptBits } from '../../../analysis/ring-parameters.js'
import { DEFAULT_FAILURE_BITS } from '../../../analysis/security.js'

export const DEGREE = 4096
/** The largest prime below 2^29. One more bit leaves no room for the noise. */
export const PLAIN_MODULUS = 2 ** 29 - 3
export const MERGE_STEPS = 8
/** The coefficients of one polynomial, and the number of products that one reply holds. */
export const SEGMENT = 2 ** MERGE_STEPS
/** A word's two results have the cross terms of its two hashes between them. */
export const SEGMENTS_PER_WORD = 3
export const QUERY_WORDS = Math.floor(DEGREE / SEGMENT / SEGMENTS_PER_WORD)

/** A product's noise dwarfs a key switch's, so no special prime is needed. */
export const PACKED_RING = chooseRing(
  {
    degree: DEGREE,
    modulusBits: 90,
    primeCount: 3,
    specialCount: 0,
    primesPerGroup: 1,
    digitsPerGroup: 1,
  },
  [PLAIN_MODULUS],
)

/** What is left of the noise budget, and the cut that fits it, for either kind of query. */
export function planReply(): { budget: number; bits: KeptBits } {
  const model = new BfvNoiseModel(PACKED_RING, PLAIN_MODULUS, DEFAULT_FAILURE_BITS)
  const level = PACKED_RING.primes.length
  const fresh = model.secretEncryption(level)
  // A client picks the points, so a clear query's norm is bounded by the sum of its coefficients.
  const clearNorm = (2 * QUERY_WORDS * SEGMENT * PLAIN_MODULUS) / 2
  const products = [model.multiply(fresh, fresh, level), model.weightedSum([fresh], [clearNorm])]
  const [noise] = products
    .map((product): Noise => {
      // A step doubles the coefficients that it keeps. All others have cancelled by the end.
      let merged = product
      for (let step = 0; step < MERGE_STEPS; step++)
        merged = model.rotate(model.add(merged, merged), level)
      return merged
    })
    .sort((x, y) => model.budget(x) - model.budget(y))
  const bits = model.fewestBits(noise, level)
  if (!bits) throw new Error("The packed search's parameters leave no room for its noise")
  return { budget: model.budget(noise), bits }
}
