// A tree ensemble as it was read, in the clear.

export const COMPARISONS = ['LEQ', 'LT', 'GTE', 'GT', 'EQ', 'NEQ'] as const

export interface Branch {
  readonly feature: number
  readonly comparison: (typeof COMPARISONS)[number]
  readonly threshold: number
  readonly ifTrue: Tree
  readonly ifFalse: Tree
}

/** What a leaf adds to one of the sums. */
export interface Weight {
  readonly sum: number
  readonly value: number
}

export interface Leaf {
  readonly weights: readonly Weight[]
}

export type Tree = Branch | Leaf

export type Transform = 'none' | 'softmax' | 'softmaxZero' | 'logistic' | 'probit'

/** How a classifier picks its label from the scores, before their transform. */
export type Decision =
  /** The first largest. With 'largestScored', a second sum for each class counts its weights. */
  | { readonly rule: 'largest' | 'largestScored' }
  /** The second label if this score is above the bar. */
  | { readonly rule: 'above'; readonly score: number; readonly bar: number }

export interface Classes {
  readonly labels: readonly number[] | readonly string[]
  readonly decision: Decision
  /** Whether the model's first output is the label, and not the scores. */
  readonly labelFirst: boolean
}

/** What leads from the leaves that an input reaches to the model's outputs. */
export interface Scoring {
  /** Where each sum starts. */
  readonly base: readonly number[]
  /** A leaf's share of the sums, from its weights in the file. */
  weigh(weights: readonly Weight[]): readonly Weight[]
  readonly transform: Transform
  /** Null for a regressor. */
  readonly classes: Classes | null
}

export type FloatBits = 32 | 64

export interface ImportedForest {
  readonly features: number
  /** The float type that an input is first rounded to. */
  readonly inputBits: FloatBits
  /** The float type in which the ensemble adds its leaves. */
  readonly sumBits: FloatBits
  /** The value that the trees see. It never falls as x rises, or never rises. */
  prepare(feature: number, x: number): number
  readonly trees: readonly Tree[]
  readonly scoring: Scoring
}

export function leavesOf(tree: Tree): Leaf[] {
  const leaves: Leaf[] = []
  const pending = [tree]
  for (let next = pending.pop(); next; next = pending.pop()) {
    if ('weights' in next) leaves.push(next)
    else pending.push(next.ifTrue, next.ifFalse)
  }
  return leaves
}
