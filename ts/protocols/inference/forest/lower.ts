// From trees as they were read to trees on codes, with leaves in fixed point.
import {
  type ImportedForest,
  leavesOf,
  type Tree,
  type Weight,
} from '../../../formats/onnx/trees/forest.js'
import { invalidArgument } from '../../../runtime/arguments.js'
import { type Coding, roundTo } from './codes.js'
import { chooseCoding, cutsOf } from './cuts.js'
import { exponentFor, type Leaf, type SumLayout } from './digits.js'
import type { Node } from './trees.js'

export interface Lowered {
  readonly codings: Coding[]
  readonly layout: SumLayout
  /** The last is a single leaf with the base values, which so stay out of the manifest. */
  readonly trees: Node[]
}

export function lowerForest(forest: ImportedForest, ranges: readonly Coding['range'][]): Lowered {
  checkReach(forest, ranges)
  const base = forest.scoring.base.map((value, sum) => ({ sum, value }))
  const exponents = exponentsOf(forest)
  const toLeaf = (weights: readonly Weight[]): Leaf => {
    const kept = weights.filter(({ value }) => value !== 0)
    return {
      sums: Int32Array.from(kept, ({ sum }) => sum),
      units: Float64Array.from(kept, ({ sum, value }) => toUnits(value, exponents[sum])),
    }
  }
  const cutsByFeature = ranges.map(() => new Set<number>())
  const traced = new Map<string, ReturnType<typeof cutsOf>>()
  const lower = (tree: Tree): Node => {
    if ('weights' in tree) return toLeaf(forest.scoring.weigh(tree.weights))
    const { feature, ifTrue, ifFalse } = tree
    // Trees of one forest repeat many tests, and each takes a bisection.
    const test = `${feature} ${tree.comparison} ${tree.threshold}`
    const { startsTrue, cuts } = traced.get(test) ?? cutsOf(forest, tree, ranges[feature])
    traced.set(test, { startsTrue, cuts })
    const [outside, inside] = startsTrue ? [ifTrue, ifFalse] : [ifFalse, ifTrue]
    if (cuts.length === 0) return lower(outside)
    for (const cut of cuts) cutsByFeature[feature].add(cut)
    return { feature, cuts, outside: lower(outside), inside: lower(inside) }
  }
  const trees = [...forest.trees.map(lower), toLeaf(base)]
  return {
    codings: ranges.map((range, at) =>
      chooseCoding(forest.inputBits, range, [...cutsByFeature[at]]),
    ),
    // Clients learn the number of trees only to a power of two.
    layout: { terms: 2 ** Math.ceil(Math.log2(trees.length)), exponents },
    trees,
  }
}

function toUnits(value: number, exponent: number): number {
  return Math.sign(value) * Math.round(Math.abs(value) / 2 ** exponent)
}

/** Classes share a unit, so that equal weights stay equal. Each target has its own. */
function exponentsOf({ trees, scoring }: ImportedForest): number[] {
  const largest = scoring.base.map(Math.abs)
  for (const { weights } of trees.flatMap(leavesOf)) {
    for (const { sum, value } of scoring.weigh(weights)) {
      largest[sum] = Math.max(largest[sum], Math.abs(value))
    }
  }
  const classes = scoring.classes?.labels.length ?? 0
  return largest.fill(Math.max(...largest.slice(0, classes)), 0, classes).map(exponentFor)
}

/** Bisection needs values that keep their order, which an overflow on the way could break. */
function checkReach(
  { inputBits, prepare }: ImportedForest,
  ranges: readonly Coding['range'][],
): void {
  const feature = ranges.findIndex((range, at) =>
    range.some((end) => {
      const rounded = roundTo(inputBits, end)
      return !Number.isFinite(rounded) || Number.isNaN(prepare(at, rounded))
    }),
  )
  if (feature < 0) return
  throw invalidArgument(`The range of feature ${feature} overflows the model's floats. Narrow it.`)
}
