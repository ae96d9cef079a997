// The errors that given scales lead to: as bounds for all inputs, and drawn at random for one.
import { SCALE_ERROR, TRANSFORM_ERROR } from '../../../analysis/ckks-error.js'
import type { KeptBits } from '../../../analysis/ring-parameters.js'
import type { SlotNoise } from '../../../analysis/slot-noise.js'
import type { Random } from '../../random.js'
import { addMultiple, addSquares, largestMagnitude } from '../../vectors.js'
import { type Analysis, layOut } from './analysis.js'
import type { RealProgram } from './program.js'
import { boundDeviations, evaluateSlots, type Trace } from './propagate.js'
import { noiseOf, type Scales } from './scales.js'

export interface Precision {
  readonly scales: Scales
  /** For each output, the span of values that its modulus holds. */
  readonly spans: readonly number[]
  readonly replyBits: KeptBits
}

const POOL = 2 ** 16

interface StepErrors {
  /** In each slot. */
  readonly added: number
  /** In each weight of each term; empty for steps without weights. */
  readonly ofWeights: readonly number[]
}

/** A scalar times the ratio of two scales, as the whole number that the ciphertext is multiplied by. */
export function wholeFactor(factor: number, ratio: number): number {
  return Math.round(factor * ratio)
}

function errorsOf(
  { steps, vectors }: RealProgram,
  peaks: readonly number[],
  { scales, spans, replyBits }: Precision,
  noise: SlotNoise,
): StepErrors[] {
  const scaleOf = (index: number): number => scales.ofGroup[steps[index].group]
  const inDoubles = (magnitude: number): number => TRANSFORM_ERROR * magnitude
  return steps.map(({ op, sources, arguments: given }, index) => {
    const isIdle = op === 'dropPrimes' && !scales.lifts.has(index)
    let added = isIdle ? 0 : noiseOf(op, noise) / scaleOf(index) + SCALE_ERROR * peaks[index]
    if (op === 'input' || op === 'output') added += inDoubles(peaks[index])
    if (op === 'addVector') added += inDoubles(largestMagnitude(vectors[given[0]].values))
    if (op === 'addScalar') added += inDoubles(Math.abs(given[0]))
    if (op === 'output') {
      const cut = noise.cutting / 2 ** replyBits[0] + noise.rescaling / 2 ** replyBits[1]
      added += spans[given[0]] * cut
    }
    const weighted = op === 'dotVectors' || op === 'dotScalars' ? sources : []
    const ofWeights = Array.from(weighted, (source, term) => {
      const ratio = scaleOf(index) / scaleOf(source)
      const argument = given[term]
      return op === 'dotVectors'
        ? noise.encoding / ratio + inDoubles(largestMagnitude(vectors[argument].values))
        : Math.abs(wholeFactor(argument, ratio) / ratio - argument) +
            SCALE_ERROR * Math.abs(argument)
    })
    return { added, ofWeights }
  })
}

/** For any input in range, and `noise` that holds bounds. */
export function boundErrors(
  { packed, program, magnitudes, peaks }: Analysis,
  precision: Precision,
  noise: SlotNoise,
): Trace {
  const errors = errorsOf(program, peaks, precision, noise)
  const exact = layOut(packed.inputMap, () => 0)
  return boundDeviations(program, magnitudes, exact, (index, result, trace) => {
    const { added, ofWeights } = errors[index]
    for (let slot = 0; slot < result.length; slot++) result[slot] += added
    ofWeights.forEach((error, term) => {
      const source = program.steps[index].sources[term]
      addMultiple(result, 0, magnitudes[source], error)
      addMultiple(result, 0, trace[source], error)
    })
  })
}

/** A run with random errors, for `noise` that holds deviations. */
export function simulator(
  program: RealProgram,
  precision: Precision,
  noise: SlotNoise,
  random: Random,
): (inputs: Trace) => Trace {
  // Doubles' errors follow the actual values, and are far below any that matter to a model.
  const errors = errorsOf(
    program,
    program.steps.map(() => 0),
    precision,
    noise,
  )
  // Sums of many errors are Gaussian whatever each is. An output's last error stands alone, so all
  // take its heavier tail. A window at a random place in a pool costs far less than fresh draws.
  const pool = Float64Array.from({ length: POOL + program.slots }, () => laplace(random))
  const variances = new Float64Array(program.slots)
  return (inputs) =>
    evaluateSlots(program, inputs, (index, result, trace) => {
      const { added, ofWeights } = errors[index]
      const first = Math.floor(random() * POOL)
      if (ofWeights.length === 0) {
        if (added > 0) addMultiple(result, 0, pool.subarray(first, first + result.length), added)
        return
      }
      variances.fill(0)
      program.steps[index].sources.forEach((source, term) => {
        addSquares(variances, trace[source], ofWeights[term])
      })
      for (let slot = 0; slot < result.length; slot++) {
        result[slot] += pool[first + slot] * Math.sqrt(variances[slot])
      }
    })
}

/** With variance 1: the real part of a product of two complex Gaussians has this distribution. */
function laplace(random: Random): number {
  return Math.log((1 - random()) / (1 - random())) / Math.SQRT2
}
