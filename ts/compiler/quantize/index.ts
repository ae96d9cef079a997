import { CipherloomError } from '../../runtime/errors.js'
import type { Graph } from '../graph.js'
import { magnitudeBound, proveRanges } from '../ranges.js'
import { approximate } from './approximate.js'
import { calibrate, type NodeCalibration } from './calibrate.js'
import { scaleDyadic } from './dyadic.js'
import { generateInputs, groupByDensity } from './generate.js'
import { measurePrecision } from './measure.js'
import type { IntegerModel, Precision, Quantized, QuantizeOptions, Range } from './types.js'

export { canBeLossless } from './dyadic.js'
export { encodeInput } from './input.js'
export type { Quantized, QuantizeOptions } from './types.js'

const CALIBRATION_INPUTS = 256

/** Generated inputs join any samples, so that what the samples never exercise still works. */
const LEAST_GENERATED = 30

/** Measuring uses other generated inputs than calibration, or the errors would look too small. */
const MEASURING_INPUTS = 70

/** Fewer samples don't show how the outputs vary. */
const LEAST_VARIED = 8

/** With this relative error, not even the outputs' first bit is right. */
const MEANINGLESS_ERROR = 0.5

/** A larger limit is used only this far, which keeps the squares of all scales within doubles. */
const LARGEST_LIMIT = 2n ** 400n

/**
 * Turns a float graph into an integer one whose outputs provably stay within `maxMagnitude`, with
 * as little error as that allows. Null if nothing meaningful fits.
 */
export function quantize(graph: Graph, options: QuantizeOptions): Quantized | null {
  const { range, maxMagnitude, samples = [], inputShape = [graph.nodes[0].size] } = options
  checkArguments(graph, range, inputShape)
  checkSamples(samples, range)
  const limit = roundDown(maxMagnitude < LARGEST_LIMIT ? maxMagnitude : LARGEST_LIMIT)
  if (limit < 1) return null
  const generated = generateInputs(inputShape, range, MEASURING_INPUTS, 1)
  const groups = samples.length > 0 ? [samples] : groupByDensity(generated)
  const varied = samples.length > 0 && samples.length < LEAST_VARIED ? generated : undefined
  const measured = (model: IntegerModel | null, lossless: boolean): Quantized | null => {
    const result = model && {
      ...model,
      ...measurePrecision(graph, model, groups, varied),
      lossless,
    }
    return result && worstShare(result) < MEANINGLESS_ERROR ? result : null
  }

  const unrounded = measured(scaleDyadic(graph, range, limit), true)
  if (unrounded) return unrounded
  const floatBound = magnitudeBound(proveRanges(graph, range)[graph.nodes.length - 1])
  if (!Number.isFinite(floatBound)) return null
  // The floor serves graphs whose outputs are all zero.
  const outputScale = limit / Math.max(floatBound, 2 ** -100)
  const calibration = calibrateOn(graph, samples, inputShape, range)
  return measured(approximate(graph, range, limit, outputScale, calibration), false)
}

/** The larger of the two relative errors. */
export function worstShare({ relativeError, variationError }: Precision): number {
  return Math.max(relativeError, variationError)
}

function calibrateOn(
  graph: Graph,
  samples: readonly ArrayLike<number>[],
  shape: readonly number[],
  range: Range,
): NodeCalibration[] {
  const taken = Math.min(samples.length, CALIBRATION_INPUTS - LEAST_GENERATED)
  // Samples may be sorted by class, so take them from all over the list.
  const chosen = Array.from(
    { length: taken },
    (_, n) => samples[Math.floor((n * samples.length) / taken)],
  )
  const generated = generateInputs(shape, range, CALIBRATION_INPUTS - taken, 2)
  // The generated inputs together count as much as LEAST_GENERATED samples.
  const importance = [
    ...chosen.map(() => 1),
    ...generated.map(() => LEAST_GENERATED / generated.length),
  ]
  return calibrate(graph, [...chosen, ...generated], importance)
}

/** The value as a double, never larger. */
function roundDown(value: bigint): number {
  const spareBits = BigInt(Math.max(0, value.toString(2).length - 53))
  return Number((value >> spareBits) << spareBits)
}

function checkArguments(graph: Graph, [low, high]: Range, shape: readonly number[]): void {
  if (!(low <= high && Number.isFinite(high - low))) {
    throw new CipherloomError(
      'INVALID_ARGUMENT',
      `The range must be two finite numbers, the lesser first, not [${low}, ${high}].`,
    )
  }
  const { size } = graph.nodes[0]
  if (shape.reduce((product, length) => product * length, 1) !== size) {
    throw new CipherloomError(
      'INVALID_ARGUMENT',
      `The shape ${shape.join('x')} doesn't match the model's ${size} input elements.`,
    )
  }
}

function checkSamples(samples: readonly ArrayLike<number>[], [low, high]: Range): void {
  samples.forEach((sample, n) => {
    for (let i = 0; i < sample.length; i++) {
      if (sample[i] >= low && sample[i] <= high) continue
      throw new CipherloomError(
        'OUT_OF_RANGE',
        `Element ${i} of sample ${n} is not a number in [${low}, ${high}]. Widen the range or leave the sample out.`,
      )
    }
  })
}
