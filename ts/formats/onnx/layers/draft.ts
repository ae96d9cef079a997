// Layers as they are traced, before scalings are folded and mixes become layers of their own.
import type { Affine } from '../../../compiler/affine.js'
import type { SparseMatrix } from '../../../compiler/graph.js'
import type { Layer, MixLayer, TensorId } from '../../../compiler/layer-graph.js'

type Unwired<Each> = Each extends Layer ? Omit<Each, 'source'> : never

export type Operation = Unwired<Exclude<Layer, MixLayer>>

/** Draft i makes tensor i + 1. */
export interface Draft {
  readonly operation: Operation
  /** A map of earlier tensors that clients may see: it has no bias, and none of the model's numbers. */
  readonly operand: Affine
  /** The operation is linear, and only scales each channel and shifts each value. */
  readonly isScaling?: boolean
}

export interface Drafts {
  readonly inputSize: number
  readonly drafts: readonly Draft[]
  /** A map like an operand. */
  readonly output: Affine
  /** The nodes that made the maps. */
  readonly names: WeakMap<Affine, string>
}

interface Term {
  readonly source: TensorId
  readonly matrix: SparseMatrix
}

export function onlyTermOf({ terms }: Affine): Term | undefined {
  if (terms.size !== 1) return undefined
  const [[source, matrix]] = terms
  return { source, matrix }
}

/** Set if each result is a multiple of one value of one tensor: row r has entry r alone. */
export function singleEntriesOf(map: Affine): Term | undefined {
  const term = onlyTermOf(map)
  return term?.matrix.rowStart.every((start, row) => start === row) ? term : undefined
}

/** Set if each result is a copy of one value of one tensor. */
export function selectionOf(map: Affine): Term | undefined {
  const term = singleEntriesOf(map)
  return term?.matrix.value.every((factor) => factor === 1) ? term : undefined
}

export function readsEachOnce({ columns, column }: SparseMatrix): boolean {
  const reads = new Uint8Array(columns)
  return column.every((place) => reads[place]++ === 0)
}

/** The tensor that the map passes on unchanged, if any. */
export function unchangedSourceOf(map: Affine): TensorId | undefined {
  const term = selectionOf(map)
  if (term?.matrix.columns !== map.size) return undefined
  return term.matrix.column.every((place, row) => place === row) ? term.source : undefined
}
