import { evaluateExact } from '../evaluate.js'
import type { Graph } from '../graph.js'
import { magnitudeBound, proveRanges } from '../ranges.js'
import { approximate } from './approximate.js'
import { calibrateOn, type NodeCalibration } from './calibrate.js'
import { checkArguments, checkSamples } from './check.js'
import { scaleDyadic } from './dyadic.js'
import { type ErrorModel, modelErrors } from './error-model.js'
import { encodeInput } from './input.js'
import { measurePrecision, worstShare } from './measure.js'
import { type Probes, probesFor } from './probes.js'
import type { InputOptions, IntegerModel, Quantized, QuantizeOptions } from './types.js'

/** With this relative error, not even the outputs' first bit is right. */
const MEANINGLESS_ERROR = 0.5

/** A larger limit is used only this far, which keeps the squares of all scales within doubles. */
const LARGEST_LIMIT = 2n ** 400n

/** Quantizes a graph for one limit. See `Quantizer.within`. */
export function quantize(graph: Graph, options: QuantizeOptions): Quantized | null {
  return new Quantizer(graph, options).within(options.maxMagnitude)
}

/** Quantizes one graph for any number of limits, and does once what doesn't depend on them. */
export class Quantizer {
  readonly #graph: Graph
  readonly #options: Required<InputOptions>
  readonly #probes: Probes
  #floatBound?: number
  #statistics?: { calibration: NodeCalibration[]; errors: ErrorModel }

  constructor(graph: Graph, options: InputOptions) {
    const { range, samples = [], inputShape = [graph.nodes[0].size] } = options
    checkArguments(graph, range, inputShape)
    checkSamples(samples, range)
    this.#graph = graph
    this.#options = { range, samples, inputShape }
    this.#probes = probesFor(inputShape, range, samples)
  }

  /**
   * An integer graph whose outputs provably stay within `maxMagnitude`, with as little error as
   * that allows. Null if nothing meaningful fits.
   */
  within(maxMagnitude: bigint): Quantized | null {
    const graph = this.#graph
    const { range, samples, inputShape } = this.#options
    const limit = roundDown(maxMagnitude < LARGEST_LIMIT ? maxMagnitude : LARGEST_LIMIT)
    if (limit < 1) return null
    const unrounded = this.#measured(scaleDyadic(graph, range, limit), true)
    if (unrounded) return unrounded
    this.#floatBound ??= magnitudeBound(proveRanges(graph, range)[graph.nodes.length - 1])
    if (!Number.isFinite(this.#floatBound)) return null
    // The floor serves graphs whose outputs are all zero.
    const outputScale = limit / Math.max(this.#floatBound, 2 ** -100)
    if (!this.#statistics) {
      const calibration = calibrateOn(graph, samples, inputShape, range)
      this.#statistics = { calibration, errors: modelErrors(graph, range, calibration) }
    }
    const { calibration, errors } = this.#statistics
    return this.#measured(approximate(graph, range, limit, outputScale, calibration, errors), false)
  }

  #measured(model: IntegerModel | null, lossless: boolean): Quantized | null {
    if (!model) return null
    const run = (input: ArrayLike<number>): Float64Array =>
      Float64Array.from(
        evaluateExact(model.graph, encodeInput(model.input, input)),
        (integer) => Number(integer) / model.outputScale,
      )
    const precision = measurePrecision(this.#graph, run, this.#probes)
    return worstShare(precision) < MEANINGLESS_ERROR ? { ...model, ...precision, lossless } : null
  }
}

/** The value as a double, never larger. */
function roundDown(value: bigint): number {
  const spareBits = BigInt(Math.max(0, value.toString(2).length - 53))
  return Number((value >> spareBits) << spareBits)
}
