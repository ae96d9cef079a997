// The parameters of the lattice method. Both sides derive them from two counts, and nothing about
// the weights goes into them.
import { BfvNoiseModel, NOISE_LIMIT } from '../../../analysis/bfv-noise.js'
import { floodBitsFor } from '../../../analysis/flooding.js'
import { tailFactor } from '../../../analysis/noise-tail.js'
import { productOf } from '../../../analysis/primes.js'
import { roundingNoise } from '../../../analysis/ring-noise.js'
import {
  chooseRing,
  type KeptBits,
  type RingParameters,
} from '../../../analysis/ring-parameters.js'
import { DEFAULT_FAILURE_BITS, largestModulusBits } from '../../../analysis/security.js'
import { CipherloomError } from '../../../runtime/errors.js'
import { MOST_BIAS, MOST_WEIGHT } from './method.js'

export interface LatticePlan {
  readonly ring: RingParameters
  readonly plainModulus: number
  readonly ciphertexts: number
  readonly largestScore: number
  readonly floodBits: number
  readonly replyBits: KeptBits
}

const DEGREE = 4096
/** Whole bytes, so that no bit of the next coefficient, which isn't flooded, goes along. */
const BODY_BITS = 32
/** Shares of a plaintext step. With the far smaller rest, they stay within NOISE_LIMIT. */
const [FLOOD_SHARE, MASK_CUT_SHARE] = [1 / 8, 1 / 16]

export function planLattice(words: number, scores: number): LatticePlan {
  // One ring for every filter, so that a recipient's keys outlive retraining.
  const shape = { degree: DEGREE, modulusBits: largestModulusBits(DEGREE, 128), primeCount: 4 }
  const ring = chooseRing({ ...shape, specialCount: 0, primesPerGroup: 1, digitsPerGroup: 1 }, [])
  const largestScore = MOST_WEIGHT * words + MOST_BIAS
  const plainModulus = 2 ** Math.ceil(Math.log2(2 * largestScore + 2))
  const ciphertexts = Math.ceil(words / DEGREE)
  const failureBits = DEFAULT_FAILURE_BITS + 1 + Math.ceil(Math.log2(scores))

  const model = new BfvNoiseModel(ring, plainModulus, failureBits)
  const fresh = model.publicEncryption(ring.primes.length)
  // Weights of that size add up to at most this at any root, and the rerandomizing adds one more.
  const growth = (ciphertexts * MOST_WEIGHT) / Math.sin(Math.PI / 2 / DEGREE) + 1
  const noise = model.addPlain(model.weightedSum([fresh], [growth]), ring.primes.length)
  const step = productOf(ring.primes) / plainModulus
  const floodBits = Math.floor(Math.log2(FLOOD_SHARE * step))
  if (floodBits < floodBitsFor(NOISE_LIMIT * 2 ** -model.budget(noise) * step, scores)) {
    throw new CipherloomError(
      'LIMIT_EXCEEDED',
      `${words} words with ${scores} scores leave no room to hide the weights. Train with fewer words.`,
    )
  }
  const cut = roundingNoise(DEGREE)
  const maskBits = Math.ceil(
    Math.log2(
      (plainModulus * cut.deviation * tailFactor(cut, DEGREE, failureBits)) / MASK_CUT_SHARE,
    ),
  )
  return {
    ring,
    plainModulus,
    ciphertexts,
    largestScore,
    floodBits,
    replyBits: [BODY_BITS, maskBits],
  }
}
