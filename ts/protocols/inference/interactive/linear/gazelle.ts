// The hybrid matrix-vector product of Juvekar, Vaikuntanathan and Chandrakasan's Gazelle. Only the
// input is rotated: the parties add up the last partial sums in their own shares, for free.
import { REQUEST_NOISE } from '../../../../analysis/flooded-plan.js'
import { productOf } from '../../../../analysis/primes.js'
import { chooseRing, type RingParameters } from '../../../../analysis/ring-parameters.js'
import { type Axis, type Convolution, inputSizeOf } from '../../../../runtime/convolution.js'
import type { Resident } from '../../../../runtime/core.js'
import { galoisElement } from '../../../../schemes/rlwe/switching-keys.js'
import { joinWords } from '../../../../schemes/two-party/words.js'
import { cheapest, rotationWorkOf, slotWorkOf } from './cost.js'
import { Diagonals, type Matrix } from './diagonals.js'
import type { LinearMethod, LinearTask } from './method.js'
import { ProductSums, planSlots, slotPrimeFor } from './slots.js'
import { type Arrangement, stepsOf } from './steps.js'

/** Cheapest first. A key has one part for each group of primes, so groups are as wide as can be. */
export const ROTATING_RINGS: readonly RingParameters[] = [
  [8192, 7, 2],
  [8192, 7, 1],
  [16384, 12, 4],
].map(([degree, primeCount, specialCount]) =>
  chooseRing(
    {
      degree,
      modulusBits: 30 * primeCount,
      primeCount,
      specialCount,
      primesPerGroup: specialCount,
      digitsPerGroup: 1,
    },
    [],
  ),
)

/** All but one diagonal need a key, which takes up to 3 MB in the server's core. */
const DIAGONAL_COUNTS = [2, 4, 8, 16]
/** Of a coefficient of a key's error. */
const LARGEST_ERROR = 21

export const gazelleMethod: LinearMethod = (task) => {
  const best = cheapest(candidates(task))
  return best && { ...best, ...stepsOf(best, arrangementOf(best.diagonals, best.keyElements)) }
}

/** A layer is dense if its one window is the whole input. */
function matrixOf(shape: Convolution): Matrix | undefined {
  const isWhole = ({ inputs, outputs, kernel, dilation, before }: Axis): boolean =>
    outputs === 1 && kernel === inputs && before === 0 && (dilation === 1 || kernel === 1)
  const isDense = shape.groups === 1 && isWhole(shape.rows) && isWhole(shape.columns)
  return isDense ? { inputs: inputSizeOf(shape), outputs: shape.outputChannels } : undefined
}

/**
 * The worst case. A digit of g primes is within g / 2 times their product, and meets n errors. The
 * division by the k special primes is off by up to k / 2, in c0 and in n coefficients of c1.
 */
function rotationNoiseOf({
  degree,
  primes,
  specialPrimes,
  primesPerGroup,
}: RingParameters): number {
  let digits = 0
  for (let first = 0; first < primes.length; first += primesPerGroup) {
    const group = primes.slice(first, first + primesPerGroup)
    digits += (group.length / 2) * (productOf(group) / productOf(specialPrimes))
  }
  return Math.ceil(digits * degree * LARGEST_ERROR + (specialPrimes.length / 2) * (degree + 1))
}

function* candidates({ shape, bits }: LinearTask) {
  const matrix = matrixOf(shape)
  if (!matrix) return
  for (const ring of ROTATING_RINGS) {
    const { degree } = ring
    const [prime, inputNoise] = [slotPrimeFor(bits, degree), REQUEST_NOISE + rotationNoiseOf(ring)]
    for (const count of DIAGONAL_COUNTS) {
      const keyElements = Array.from({ length: count - 1 }, (_, at) =>
        galoisElement(degree, at + 1),
      )
      for (let width = count; width <= degree; width *= 2) {
        const diagonals = new Diagonals(matrix, width, count, degree)
        const { requests, replies } = diagonals
        const plan = planSlots(ring, prime, { replies, terms: requests * count, inputNoise })
        if (!plan) continue
        const work =
          slotWorkOf(plan.flooded, requests, requests * count * replies, replies) +
          rotationWorkOf(ring, requests, count - 1)
        yield { ...plan, diagonals, keyElements, requests, replies, work }
      }
    }
  }
}

function arrangementOf(diagonals: Diagonals, keyElements: readonly number[]): Arrangement {
  const { requests, replies, degree } = diagonals
  return {
    encoding: 'slots',
    *inputsOf({ math }, share) {
      for (let at = 0; at < requests; at++) yield math.gather(share, diagonals.inputPlaces(at))
    },
    multiply({ bfv }, { inputs, weights, switching }, use) {
      const { ring } = bfv
      // The session has checked that none is missing.
      const keys = keyElements.map((element) => switching.get(element) as Resident)
      ring.core.call((frame) => {
        const sums = new ProductSums(frame, bfv, replies)
        const held = frame.allocate(8 * ring.topLevel * degree, 'secret')
        let at = 0
        // One input's rotations at a time, since all of them could take gigabytes.
        for (const input of inputs) {
          for (const [turn, { words }] of [input, ...ring.rotate(input, keys)].entries()) {
            frame.words(held, words.length).set(words)
            for (let reply = 0; reply < replies; reply++) {
              const slots = frame.words(sums.factor, 2 * degree).fill(0)
              diagonals.writeWeights(slots, weights, reply, at, turn)
              sums.add(reply, held)
            }
          }
          at++
        }
        sums.drain(use)
      })
    },
    outputOf: ({ math, bfv }, shares) =>
      math.mix(joinWords(shares), diagonals.outputSums(), bfv.plainModulus),
  }
}
