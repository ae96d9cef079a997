// What an ensemble does with its leaves. Where ONNX is vague, this follows onnxruntime.
import { quote } from '../../wording.js'
import { invalid, tooLarge, unsupported } from '../failures.js'
import type { OnnxNode } from '../node.js'
import { requireFinite } from '../tensor-data.js'
import {
  type Classes,
  type Decision,
  leavesOf,
  type Scoring,
  type Transform,
  type Tree,
} from './forest.js'
import { readTrees, realsOf } from './nodes.js'

/** Classes or targets. */
const MAX_SCORES = 256

const TRANSFORMS = new Map<string, Transform>([
  ['NONE', 'none'],
  ['SOFTMAX', 'softmax'],
  ['SOFTMAX_ZERO', 'softmaxZero'],
  ['LOGISTIC', 'logistic'],
  ['PROBIT', 'probit'],
])

interface Ensemble {
  readonly trees: Tree[]
  readonly scoring: Scoring
}

type ClassScoring = Omit<Scoring, 'classes'> & { readonly decision: Decision }

const unchanged: Scoring['weigh'] = (weights) => weights

export function readRegressor(node: OnnxNode, features: number): Ensemble {
  const targets = checkCount(node.int('n_targets') ?? 0, 1, 'targets')
  const trees = readTrees(node, 'target', features, targets)
  const aggregate = node.string('aggregate_function') ?? 'SUM'
  const isExtreme = aggregate === 'MIN' || aggregate === 'MAX'
  if (!(aggregate === 'SUM' || aggregate === 'AVERAGE' || (isExtreme && trees.length === 1))) {
    throw unsupported(
      `Its aggregate_function is ${quote(aggregate)}, but encrypted trees can only be added. Use SUM or AVERAGE.`,
    )
  }
  const divisor = aggregate === 'AVERAGE' ? trees.length : 1
  const transform = transformOf(node)
  const scoring: Scoring = {
    base: padded(baseOf(node, [0, targets]), targets),
    weigh: (weights) => weights.map(({ sum, value }) => ({ sum, value: value / divisor })),
    transform: targets > 1 || transform === 'probit' ? transform : 'none',
    classes: null,
  }
  return { trees, scoring }
}

export function readClassifier(node: OnnxNode, features: number, labelFirst: boolean): Ensemble {
  const labels = labelsOf(node)
  const trees = readTrees(node, 'class', features, labels.length)
  const { decision, ...scoring } =
    labels.length === 2 ? twoClasses(node, trees, labels) : manyClasses(node, trees, labels.length)
  return { trees, scoring: { ...scoring, classes: { labels, decision, labelFirst } } }
}

function manyClasses(node: OnnxNode, trees: readonly Tree[], count: number): ClassScoring {
  const [base, transform] = [baseOf(node, [0, count]), transformOf(node)]
  if (base.length > 0 || alwaysScored(trees).size === count) {
    return { base: padded(base, count), weigh: unchanged, transform, decision: { rule: 'largest' } }
  }
  // A class that none of the reached leaves names can't win, even against negative scores.
  return {
    base: padded([], 2 * count),
    weigh: (weights) => [...weights, ...weights.map(({ sum }) => ({ sum: count + sum, value: 1 }))],
    transform,
    decision: { rule: 'largestScored' },
  }
}

function twoClasses(
  node: OnnxNode,
  trees: readonly Tree[],
  labels: Classes['labels'],
): ClassScoring {
  const [base, transform] = [baseOf(node, [0, 1, 2]), transformOf(node)]
  const weights = trees.flatMap(leavesOf).flatMap((leaf) => leaf.weights)
  const named = new Set(weights.map(({ sum }) => sum))
  // Weights that are never negative are taken for probabilities, and others for margins.
  const isProbability = named.size === 1 && weights.every(({ value }) => value >= 0)
  const bar = isProbability ? 0.5 : 0
  const [start = 0] = base
  const plain = (score: number): ClassScoring => ({
    base: [named.has(0) ? start : 0, 0],
    weigh: unchanged,
    transform,
    decision: { rule: 'above', score, bar },
  })
  if (named.has(1)) {
    const isNumbered = labels.every((label, at) => typeof label === 'string' || label === at)
    if (base.length < 2 && alwaysScored(trees).has(1) && (named.size === 1 || isNumbered)) {
      return plain(1)
    }
    throw unclearClasses()
  }
  if (base.length === 2) return plain(0)
  if (transform === 'probit') throw unclearClasses()
  // The usual export: the weights of class 0 are in fact those of the second class.
  return {
    base: [(isProbability && transform !== 'logistic' ? 1 : 0) - start, start],
    weigh: (own) =>
      own.flatMap(({ value }) => [
        { sum: 0, value: -value },
        { sum: 1, value },
      ]),
    transform: transform === 'logistic' ? transform : 'none',
    decision: { rule: 'above', score: 1, bar },
  }
}

function unclearClasses(): Error {
  return unsupported(
    'ONNX runtimes disagree on this form of a two-class model. Export it as skl2onnx does: ' +
      'with one weight in each leaf, for class 0, and without PROBIT.',
  )
}

/** The sums that get a weight on every input, because all leaves of some tree have one. */
function alwaysScored(trees: readonly Tree[]): Set<number> {
  const scored = new Set<number>()
  for (const leaves of trees.map(leavesOf)) {
    const counts = new Map<number, number>()
    for (const { sum } of leaves.flatMap((leaf) => leaf.weights)) {
      counts.set(sum, (counts.get(sum) ?? 0) + 1)
      if (counts.get(sum) === leaves.length) scored.add(sum)
    }
  }
  return scored
}

function labelsOf(node: OnnxNode): Classes['labels'] {
  const [strings = [], ints = []] = [
    node.strings('classlabels_strings'),
    node.ints('classlabels_int64s'),
  ]
  if (strings.length > 0 && ints.length > 0) throw invalid('It has two lists of labels.')
  if (!ints.every(Number.isSafeInteger)) throw unsupported('A label passes 2^53. Use strings.')
  checkCount(strings.length + ints.length, 2, 'classes')
  return strings.length > 0 ? strings : ints
}

function checkCount(count: number, least: number, noun: string): number {
  if (count < least)
    throw invalid(`Its number of ${noun} is ${count}, and must be at least ${least}.`)
  if (count > MAX_SCORES) throw tooLarge(`It has ${count} ${noun}, and the limit is ${MAX_SCORES}.`)
  return count
}

function baseOf(node: OnnxNode, lengths: readonly number[]): number[] {
  const base = requireFinite(realsOf(node, 'base_values'), 'Its base_values')
  if (lengths.includes(base.length)) return [...base]
  throw invalid(`Its base_values has length ${base.length}, where ${lengths.at(-1)} is needed.`)
}

const padded = (values: readonly number[], length: number): number[] =>
  Array.from({ length }, (_, at) => values[at] ?? 0)

function transformOf(node: OnnxNode): Transform {
  const name = node.string('post_transform') ?? 'NONE'
  const transform = TRANSFORMS.get(name)
  if (transform) return transform
  throw invalid(`Its post_transform, ${quote(name)}, is not one that ONNX defines.`)
}
