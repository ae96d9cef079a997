// From a float network to one on whole numbers, and how well the two agree.
import { evaluateLayers } from '../../../../compiler/evaluate-layers.js'
import type { LayerGraph } from '../../../../compiler/layer-graph.js'
import { generateInputs, groupByDensity } from '../../../../compiler/quantize/generate.js'
import { type Comparison, precisionOf } from '../../../../compiler/quantize/measure.js'
import { fanInOf } from '../../../../runtime/convolution.js'
import { CipherloomError } from '../../../../runtime/errors.js'
import type { Precision, Range } from '../../types.js'
import { runInClear } from '../clear.js'
import type { Network, Parameters } from '../network.js'
import { Calibration } from './calibrate.js'
import { layOut } from './layout.js'
import { parametersOf } from './parameters.js'
import type { Widths } from './widths.js'

/** Over the largest value seen. */
const HEADROOM = { samples: 4, generated: 8 }
/** Fewer samples are joined by generated inputs. */
const ENOUGH_SAMPLES = 8
/** Inputs that are generated or compared: as many as take this many products, within these counts. */
const [PRODUCTS, LEAST_INPUTS, MOST_INPUTS] = [2 ** 29, 10, 200]
/** On the inputs of the calibration nothing could overflow. */
const SEEDS = { calibration: 2, comparison: 3 }

export interface Target extends Widths {
  readonly inputShape: readonly number[]
  readonly range: Range
  /** Within the range. */
  readonly samples: readonly Float64Array[]
  readonly onProgress?: (share: number) => void
}

export interface Quantized {
  readonly network: Network
  readonly parameters: readonly Parameters[]
  readonly inputScale: number
  readonly outputScale: number
  readonly precision: Precision
}

export function quantizeLayers(graph: LayerGraph, target: Target): Quantized {
  const { inputShape, range, samples, onProgress } = target
  // First, so that a model that is too large is refused before any input has run.
  const layout = layOut(graph, range, target)
  const count = Math.min(
    Math.max(Math.floor(PRODUCTS / productsOf(graph)), LEAST_INPUTS),
    MOST_INPUTS,
  )
  const generate = (seed: number): Float64Array[] => generateInputs(inputShape, range, count, seed)
  const generated = samples.length < ENOUGH_SAMPLES ? generate(SEEDS.calibration) : []
  const groups =
    samples.length > 0 ? [spreadOf(samples, count)] : groupByDensity(generate(SEEDS.comparison))

  const total = samples.length + generated.length + groups.flat().length
  let done = 0
  const evaluate = (input: Float64Array): Float64Array[] => {
    onProgress?.(done++ / total)
    return evaluateLayers(graph, input)
  }
  const calibration = new Calibration(graph, range)
  for (const input of samples) calibration.note(evaluate(input), HEADROOM.samples)
  for (const input of generated) calibration.note(evaluate(input), HEADROOM.generated)

  const { network, inputScale } = layout
  const model = { network, inputScale, ...parametersOf(layout, calibration) }
  const compared = groups.map((group) =>
    group.map((input) => compare(model, input, evaluate(input)[graph.layers.length])),
  )
  const measuredOn = samples.length > 0 ? 'samples' : 'generated inputs'
  return {
    ...model,
    precision: { plainBits: layout.output.bits, ...summarize(compared), measuredOn },
  }
}

function productsOf({ layers, inputSize }: LayerGraph): number {
  // Generating a value takes about this many.
  const generating = 100 * inputSize
  return layers.reduce(
    (sum, layer) =>
      sum + (layer.kind === 'linear' ? layer.biases.length * fanInOf(layer.shape) : 0),
    generating,
  )
}

/** Evenly spaced, since samples are often sorted by class. */
function spreadOf(samples: readonly Float64Array[], most: number): Float64Array[] {
  const length = Math.min(samples.length, most)
  return Array.from({ length }, (_, at) => samples[Math.floor((at * samples.length) / length)])
}

function compare(
  model: Omit<Quantized, 'precision'>,
  input: Float64Array,
  expected: Float64Array,
): Comparison | 'overflow' {
  try {
    const output = runInClear(
      model.network,
      model.parameters,
      input.map((value) => Math.round(value * model.inputScale)),
    )
    return { expected, errors: output.map((value, at) => value / model.outputScale - expected[at]) }
  } catch (error) {
    if (error instanceof CipherloomError && error.code === 'OVERFLOW') return 'overflow'
    throw error
  }
}

function summarize(
  outcomes: readonly (readonly (Comparison | 'overflow')[])[],
): Omit<Precision, 'plainBits' | 'measuredOn'> {
  const groups = outcomes
    .map((group) => group.filter((outcome) => outcome !== 'overflow'))
    .filter((group) => group.length > 0)
  const [answered, inputs] = [groups.flat(), outcomes.flat().length]
  if (answered.length === 0) {
    throw new CipherloomError(
      'OVERFLOW',
      'In fixed point, the model overflows on every input that was tried. Give it samples, or more activationBits and weightBits.',
    )
  }
  const classOf = (scores: Float64Array): number =>
    scores.reduce((best, score, at) => (score > scores[best] ? at : best), 0)
  const agreeing = answered.filter(
    ({ expected, errors }) =>
      classOf(expected) === classOf(expected.map((value, at) => value + errors[at])),
  )
  const sameClass = answered[0].expected.length > 1 ? agreeing.length : null
  return {
    ...precisionOf(groups),
    agreement: { inputs, sameClass, overflows: inputs - answered.length },
  }
}
