// Parameters for adding up lists of wide counters under a joint key. Counters lie side by side in
// a coefficient, and none is split, since the sums of its pieces would tell more than its total.
import { BfvNoiseModel } from '../../analysis/bfv-noise.js'
import { jointFloodBits } from '../../analysis/flooding.js'
import { productOf } from '../../analysis/primes.js'
import {
  bitLengthOf,
  chooseRing,
  primeCountFor,
  type RingParameters,
} from '../../analysis/ring-parameters.js'
import { DEFAULT_FAILURE_BITS, DEGREES, largestModulusBits } from '../../analysis/security.js'
import { CipherloomError } from '../../runtime/errors.js'
import { polynomialBytes } from '../rlwe/sizes.js'

export interface SumPlan {
  readonly ring: RingParameters
  /** A coefficient's phase is its counters times 2^scaleBits, plus noise. */
  readonly scaleBits: number
  readonly floodBits: number
  /** Of each counter. */
  readonly places: readonly {
    readonly coefficient: number
    readonly shift: number
    readonly bits: number
  }[]
  readonly coefficients: number
  readonly ciphertexts: number
  /** A share leaves out this many low bits of each coefficient, and keeps `shareBytes`. */
  readonly cutBits: number
  readonly shareBytes: number
}

/** The cuts of all shares together stay within 2^-this of a step. */
const CUT_MARGIN_BITS = 4

/** The plan with the least traffic, whose flood hides the noise over all of `rounds`. */
export function planSums(cellBits: readonly number[], parties: number, rounds: number): SumPlan {
  const traffic = ({ ring, ciphertexts, coefficients, shareBytes }: SumPlan) =>
    (1 + 2 * ciphertexts) * polynomialBytes(ring, ring.primes.length) + coefficients * shareBytes
  let best: SumPlan | undefined
  for (const degree of DEGREES) {
    const modulusBits = largestModulusBits(degree, 128)
    for (let primeCount = 1; primeCount <= primeCountFor(modulusBits); primeCount++) {
      const ring = chooseRing({ degree, modulusBits, primeCount, parties }, [])
      // A key and one ciphertext are the least that any plan sends.
      if (best && 3 * polynomialBytes(ring, primeCount) >= traffic(best)) break
      const plan = planOn(ring, cellBits, rounds)
      if (plan && !(best && traffic(best) <= traffic(plan))) best = plan
    }
  }
  if (best) return best
  throw new CipherloomError(
    'LIMIT_EXCEEDED',
    'A total is too wide for any secure parameters. Use narrower ranges.',
  )
}

function planOn(
  ring: RingParameters,
  cellBits: readonly number[],
  rounds: number,
): SumPlan | undefined {
  const { degree, primes, parties = 1 } = ring
  const spareBits = Math.log2(rounds * Math.ceil(cellBits.length / degree))
  // With a plaintext modulus of 1, the budget is all the bits above the flood.
  const model = new BfvNoiseModel(ring, 1, DEFAULT_FAILURE_BITS)
  const budget = model.budget(model.weightedSum([model.publicEncryption(primes.length)], [parties]))
  const scaleBits = Math.ceil(Math.log2(productOf(primes)) - budget + spareBits)
  const modulusBits = bitLengthOf(primes)
  const room = modulusBits - 1 - scaleBits
  if (cellBits.some((bits) => bits > room)) return undefined
  let [coefficient, used] = [0, 0]
  const places = cellBits.map((bits) => {
    if (used + bits > room) [coefficient, used] = [coefficient + 1, 0]
    used += bits
    return { coefficient, shift: used - bits, bits }
  })
  const cutBits = scaleBits - Math.ceil(Math.log2(parties)) - CUT_MARGIN_BITS
  return {
    ring,
    scaleBits,
    floodBits: jointFloodBits(2 ** -scaleBits, parties),
    places,
    coefficients: coefficient + 1,
    ciphertexts: Math.floor(coefficient / degree) + 1,
    cutBits,
    shareBytes: Math.ceil((modulusBits - cutBits) / 8),
  }
}
