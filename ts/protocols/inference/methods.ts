// The two ways to run a model: quantized and exact in BFV, or as it is in CKKS.
import { evaluateExact, evaluateFloat } from '../../compiler/evaluate.js'
import type { Graph } from '../../compiler/graph.js'
import type { RealGoal, Run } from '../../compiler/planner/real/index.js'
import { fullCost } from '../../compiler/planner/schedule.js'
import {
  measurePrecision,
  type Precision,
  probesFor,
  type Quantized,
  quantizeHidden,
  worstShare,
} from '../../compiler/quantize/index.js'
import { largestMagnitude } from '../../compiler/vectors.js'
import type { ImportedModel } from '../../formats/onnx/index.js'
import { invalidArgument } from '../../runtime/arguments.js'

import type { Value } from '../evaluation/lanes.js'
import {
  explain,
  isPlanned,
  type Planned,
  type Planner,
  type Refusal,
  unlessTooLarge,
} from '../evaluation/planning.js'
import { cheapQuantizations, quantizeModel } from './plain-bits.js'
import type { NetworkOptions } from './types.js'

/** Without a tolerance, the typical error as a share of the outputs. */
const ENOUGH = 2 ** -9
/** And on the inputs with the smallest outputs, which in a deep network lie far below the others. */
const ENOUGH_WHEN_SMALL = 2 ** -7
/** CKKS's errors are random, so those of a simulation must leave this much room. */
const MARGIN = 3
/** The most inputs that tune CKKS's precision: each round of the search simulates them all. */
const MOST_TUNING_SAMPLES = 48

/** How far the worst error may pass the outputs of small inputs, with no samples or tolerance. */
const MOST_ERROR_OVER_SMALL = 1000

export type Target = Pick<NetworkOptions, 'range' | 'samples' | 'tolerance'>

export interface Method {
  readonly planned: Planned
  readonly graph: Graph
  /** The bound on BFV's outputs, or CKKS's goal. */
  readonly need: bigint | RealGoal
  readonly input: { readonly offset: number; readonly scale: number }
  readonly outputScale: number
  readonly precision: Precision
  /** The graph's outputs for an encoded input. */
  evaluate(input: Float64Array): ArrayLike<Value>
}

export function exactMethod(model: ImportedModel, target: Target, planner: Planner): Method {
  const candidates = planner.goals.hidesModel
    ? [quantizeHidden(model.graph, { ...target, inputShape: model.inputShape })]
    : quantizeModel(model, target, planner.onAttempt)
  const method = firstThatFits(candidates, planner)
  if ('planned' in method) return method
  throw explain(method, 'MODEL_TOO_LARGE')
}

/** CKKS, unless BFV is as precise and cheaper, or keeps whole sums whole, or CKKS doesn't fit. */
export function cheapestMethod(model: ImportedModel, target: Target, planner: Planner): Method {
  const precise = cheapQuantizations(model, target).filter(
    (quantized) => excessOf(quantized, target.tolerance, 1) <= 1,
  )
  // Whoever adds with whole weights expects whole results, and without products they cost little.
  const isLinear = model.graph.nodes.every(({ kind }) => kind !== 'product')
  const unrounded = precise.filter(({ lossless }) => isLinear && lossless)
  const whole = unrounded.length > 0 ? firstThatFits(unrounded, planner) : undefined
  if (whole && 'planned' in whole) return whole

  const real = realMethod(model, target, planner)
  if (!('planned' in real)) {
    const exact = unlessTooLarge(() => exactMethod(model, target, planner))
    if ('planned' in exact) return exact
    throw explain(real, 'MODEL_TOO_LARGE')
  }
  const exact = precise.length > 0 ? firstThatFits(precise, planner) : undefined
  const isCheaper =
    exact &&
    'planned' in exact &&
    fullCost(exact.planned.schedule) < fullCost(real.planned.schedule)
  return isCheaper ? exact : real
}

/**
 * Generated inputs fill the range, so they tune precision to its largest outputs. In a wide range,
 * real inputs are often far smaller, and so are their outputs.
 */
export function checkSmallOutputs(
  { graph, inputShape }: ImportedModel,
  [low, high]: Target['range'],
  { precision: { maxError } }: Method,
): void {
  const rest = Math.min(Math.max(0, low), high)
  const near = [Math.max(low, rest - 1), Math.min(high, rest + 1)] as const
  if (near[0] === low && near[1] === high) return
  const sized = bySize(graph, probesFor(inputShape, near).groups[0])
  const { size } = sized[sized.length >> 1]
  if (size === 0 || maxError <= MOST_ERROR_OVER_SMALL * size) return
  throw invalidArgument(
    `The model's outputs grow so large in this range that errors of ${maxError.toPrecision(2)} would pass as small, ` +
      `but inputs from ${near[0]} to ${near[1]} give outputs near ${size.toPrecision(2)}. Check the range, and give the samples option or the tolerance option.`,
  )
}

function excessOf(precision: Precision, tolerance: number | undefined, margin: number): number {
  return tolerance === undefined
    ? worstShare(precision) / ENOUGH
    : (margin * precision.maxError) / tolerance
}

function firstThatFits(
  [quantized, ...others]: readonly Quantized[],
  planner: Planner,
): Method | Refusal {
  const { graph, bound, input, outputScale } = quantized
  const planned = planner.exact(graph, bound)
  if (!isPlanned(planned)) return others.length > 0 ? firstThatFits(others, planner) : planned
  const evaluate = (integers: Float64Array): bigint[] => evaluateExact(graph, integers)
  return { planned, graph, need: bound, input, outputScale, precision: quantized, evaluate }
}

function realMethod(
  { graph, inputShape }: ImportedModel,
  { range, samples = [], tolerance }: Target,
  planner: Planner,
): Method | Refusal {
  const probes = probesFor(inputShape, range, spreadOf(bySize(graph, samples)))
  const inputs = probes.groups.flat()
  const typicalOutput = largestMagnitude(evaluateFloat(graph, inputs[0])) || 1
  const small = bySize(graph, inputs)
    .filter(({ size }) => size > 0)
    .slice(-Math.ceil(inputs.length / 8))
    .map(({ input }) => input)
  const excessWhenSmall = (run: Run): number =>
    tolerance === undefined && small.length > 0
      ? measurePrecision(graph, run, { groups: [small] }).relativeError / ENOUGH_WHEN_SMALL
      : 0
  const goal: RealGoal = {
    range: () => range,
    tolerance: () => tolerance ?? ENOUGH * typicalOutput,
    typical: {
      inputs,
      excess: (run) =>
        Math.max(
          excessOf(measurePrecision(graph, run, probes), tolerance, MARGIN),
          excessWhenSmall(run),
        ),
    },
  }
  const planned = planner.real(graph, goal)
  if (!isPlanned(planned)) return planned
  return {
    planned,
    graph,
    need: goal,
    input: { offset: 0, scale: 1 },
    outputScale: 1,
    precision: measurePrecision(graph, planned.schedule.simulate, probes),
    evaluate: (values) => evaluateFloat(graph, values),
  }
}

interface Sized {
  readonly input: ArrayLike<number>
  /** Of the largest output. */
  readonly size: number
}

/** By falling size. */
function bySize(graph: Graph, inputs: readonly ArrayLike<number>[]): Sized[] {
  return inputs
    .map((input) => ({ input, size: largestMagnitude(evaluateFloat(graph, input)) }))
    .sort((x, y) => y.size - x.size)
}

/** Evenly spaced inputs from the first on, since errors grow with the values. */
function spreadOf(sorted: readonly Sized[]): ArrayLike<number>[] {
  const stride = Math.ceil(sorted.length / MOST_TUNING_SAMPLES)
  return sorted.filter((_, rank) => rank % stride === 0).map(({ input }) => input)
}
