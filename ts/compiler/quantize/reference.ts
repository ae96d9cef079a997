import { evaluateExact } from '../evaluate.js'
import type { Graph } from '../graph.js'
import { magnitudeBound, proveRanges } from '../ranges.js'
import { calibrateOn, type NodeCalibration } from './calibrate.js'
import { checkArguments, checkSamples } from './check.js'
import { type ErrorModel, modelErrors } from './error-model.js'
import { encodeInput } from './input.js'
import { measurePrecision } from './measure.js'
import { type Probes, probesFor } from './probes.js'
import type { InputOptions, IntegerModel, Quantized, Range } from './types.js'

/** The float graph and what is learned from it: once, and only if a quantization needs it. */
export class Reference {
  readonly graph: Graph
  readonly range: Range
  readonly #samples: readonly ArrayLike<number>[]
  readonly #inputShape: readonly number[]
  readonly #probes: Probes
  #bound?: number
  #calibration?: readonly NodeCalibration[]
  #errors?: ErrorModel

  constructor(graph: Graph, options: InputOptions) {
    const { range, samples = [], inputShape = [graph.nodes[0].size] } = options
    checkArguments(graph, range, inputShape)
    checkSamples(samples, range)
    this.graph = graph
    this.range = range
    this.#samples = samples
    this.#inputShape = inputShape
    this.#probes = probesFor(inputShape, range, samples)
  }

  /** Proved for the float outputs. Infinite where doubles overflow. */
  get bound(): number {
    this.#bound ??= magnitudeBound(proveRanges(this.graph, this.range)[this.graph.nodes.length - 1])
    return this.#bound
  }

  get calibration(): readonly NodeCalibration[] {
    this.#calibration ??= calibrateOn(this.graph, this.#samples, this.#inputShape, this.range)
    return this.#calibration
  }

  get errors(): ErrorModel {
    this.#errors ??= modelErrors(this.graph, this.range, this.calibration)
    return this.#errors
  }

  /** The model with the errors that a client would see. */
  measure(model: IntegerModel, lossless: boolean): Quantized {
    const run = (input: ArrayLike<number>): Float64Array =>
      Float64Array.from(
        evaluateExact(model.graph, encodeInput(model.input, input)),
        (integer) => Number(integer) / model.outputScale,
      )
    return { ...model, ...measurePrecision(this.graph, run, this.#probes), lossless }
  }
}
