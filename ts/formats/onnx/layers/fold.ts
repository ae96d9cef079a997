import { Affine } from '../../../compiler/affine.js'
import type { TensorId } from '../../../compiler/layer-graph.js'
import { fanInOf } from '../../../runtime/convolution.js'
import type { Budget } from '../budget.js'
import {
  type Draft,
  type Drafts,
  onlyTermOf,
  readsEachOnce,
  selectionOf,
  singleEntriesOf,
} from './draft.js'
import { type Linear, withOwnPadding, withScalingAfter, withScalingBefore } from './fold-linear.js'

/** A convolution's product costs about this share of making and storing a matrix entry. */
const PRODUCT_COST = 1 / 64

/** Folds scalings, padding and moves into their neighbours. What is folded stays listed, but unread. */
export function fold(traced: Drafts, budget: Budget): Drafts {
  const folder = new Folder(traced, budget)
  for (const draft of traced.drafts) folder.add(draft)
  return { ...traced, drafts: folder.drafts, output: folder.resolve(traced.output) }
}

class Folder {
  readonly drafts: Draft[] = []
  /** How many operands read each tensor, the output included. */
  private readonly readers: Int32Array
  /** What stands for a traced tensor now. */
  private readonly replacements = new Map<TensorId, Affine>()
  /** Layers that share an operand must still do so afterwards, to share its mix. */
  private readonly resolved = new WeakMap<Affine, Affine>()
  private readonly names: Drafts['names']

  constructor(
    { drafts, output, names }: Drafts,
    private readonly budget: Budget,
  ) {
    this.names = names
    this.readers = new Int32Array(drafts.length + 1)
    for (const map of [output, ...drafts.map((draft) => draft.operand)]) {
      for (const source of map.terms.keys()) this.readers[source]++
    }
  }

  add(traced: Draft): void {
    const draft = { ...traced, operand: this.resolve(traced.operand) }
    const { operation } = draft
    if (operation.kind !== 'linear') this.drafts.push(this.withoutMoves(draft))
    else if (draft.isScaling && this.foldBack(operation, draft.operand)) this.drafts.push(draft)
    else this.drafts.push(this.absorb(draft, operation))
  }

  resolve(map: Affine): Affine {
    const result = this.resolved.get(map) ?? this.substitute(map, this.replacements)
    this.resolved.set(map, result)
    return result
  }

  private get nextTensor(): TensorId {
    return this.drafts.length + 1
  }

  /** Moves a scaling into the linear layer before it, if nothing else reads that. */
  private foldBack(scaling: Linear, operand: Affine): boolean {
    const term = singleEntriesOf(operand)
    const earlier = term && this.drafts[term.source - 1]
    if (!term || earlier?.operation.kind !== 'linear' || this.readers[term.source] > 1) return false
    this.budget.charge(earlier.operation.weights.length + earlier.operation.biases.length)
    const operation = withScalingAfter(earlier.operation, term.matrix, scaling)
    if (!operation) return false
    this.drafts[term.source - 1] = { ...earlier, operation }
    this.replacements.set(this.nextTensor, operand)
    this.readers[term.source] = this.readers[this.nextTensor]
    return true
  }

  /** Moves the scalings and the padding before a linear layer into it. */
  private absorb(draft: Draft, layer: Linear): Draft {
    const term = onlyTermOf(draft.operand)
    const earlier = term && this.drafts[term.source - 1]
    if (term && earlier?.isScaling && earlier.operation.kind === 'linear') {
      this.budget.charge(
        layer.weights.length + layer.biases.length * (1 + PRODUCT_COST * fanInOf(layer.shape)),
      )
      const operation = withScalingBefore(layer, term.matrix, earlier.operation)
      if (operation) {
        const operand = this.substitute(draft.operand, new Map([[term.source, earlier.operand]]))
        return this.absorb({ ...draft, operand }, operation)
      }
    }
    // A scaling stays pointwise, because a later layer may absorb it.
    if (draft.isScaling) return { ...draft, operation: layer }
    const [operation, operand] = withOwnPadding(layer, draft.operand)
    return { operation, operand: this.named(operand, draft.operand) }
  }

  /**
   * A maximum reads moved values where they are. A clip or a square goes before a permutation,
   * which may then cancel against the next one, as in channels-last models.
   */
  private withoutMoves(draft: Draft): Draft {
    const { operation } = draft
    const term = selectionOf(draft.operand)
    if (!term || draft.operand.node !== undefined) return draft
    const { source, matrix } = term
    const operand = Affine.ofNode(source, matrix.columns)
    if (operation.kind === 'maximum') {
      const windows = operation.windows.map((place) => matrix.column[place])
      return { operand, operation: { ...operation, windows } }
    }
    if (matrix.rows !== matrix.columns || !readsEachOnce(matrix)) return draft
    const moved = Affine.ofNode(this.nextTensor, matrix.columns).transform(matrix)
    this.replacements.set(this.nextTensor, this.named(moved, draft.operand))
    return { operand, operation }
  }

  private substitute(map: Affine, replacements: ReadonlyMap<TensorId, Affine>): Affine {
    if (map.node !== undefined) return replacements.get(map.node) ?? map
    if (![...map.terms.keys()].some((source) => replacements.has(source))) return map
    let sum = Affine.constant(map.bias)
    for (const [source, matrix] of map.terms) {
      const value = replacements.get(source) ?? Affine.ofNode(source, matrix.columns)
      this.budget.chargeTransform(value, matrix)
      sum = sum.add(value.transform(matrix))
      this.budget.chargeValue(sum)
    }
    return this.named(sum, map)
  }

  private named(map: Affine, original: Affine): Affine {
    const name = this.names.get(original)
    if (name) this.names.set(map, name)
    return map
  }
}
