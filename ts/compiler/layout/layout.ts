import type { SparseMatrix } from '../graph.js'
import type { SlotVector } from '../slot-program.js'
import { bitsFor } from './slot-arithmetic.js'

/**
 * Where a tensor's elements are. Element i is in ciphertext floor(position[i] / period), in every
 * slot congruent to position[i] modulo the period. Other slots may hold anything.
 */
export interface Layout {
  /** A power of two, at most the number of slots. */
  readonly period: number
  readonly ciphertexts: number
  readonly position: Int32Array
}

/** Which entries a matrix has, in compressed-row form. Deciding a layout sees no more than this. */
export type Pattern = Omit<SparseMatrix, 'value'>

/** One term of a linear node, with its source as it lies in the slots. */
export interface Operand {
  /** Index among the node's terms. */
  readonly term: number
  /** Has the entries of the term's matrix in the same order; columns are elements of `layout`. */
  readonly pattern: Pattern
  readonly layout: Layout
  /** If the client lays this operand out: the input element behind each element of `layout`. */
  readonly gathered?: Int32Array
}

/** Elements in their own order, repeated as often as they fit. */
export function plainLayout(size: number, slots: number): Layout {
  const period = Math.min(slots, 1 << bitsFor(size))
  const position = Int32Array.from({ length: size }, (_, element) => element)
  return { period, ciphertexts: Math.max(1, Math.ceil(size / period)), position }
}

/** The slot bits that are set for some element. The other bits below the period are idle. */
export function dataBits(layout: Layout): number {
  return layout.position.reduce((bits, position) => bits | position, 0) & (layout.period - 1)
}

/** The period that all the operands share. */
export function commonPeriod(operands: readonly Operand[]): number {
  return Math.max(1, ...operands.map((operand) => operand.layout.period))
}

/** The indexes of `keys`, grouped by key in [0, count), rising within each group. */
export function groupIndexes(keys: Int32Array, count: number): Int32Array[] {
  const start = new Int32Array(count + 1)
  for (const key of keys) start[key + 1]++
  for (let key = 0; key < count; key++) start[key + 1] += start[key]
  const order = new Int32Array(keys.length)
  const groups = Array.from({ length: count }, (_, key) =>
    order.subarray(start[key], start[key + 1]),
  )
  for (let index = 0; index < keys.length; index++) order[start[keys[index]]++] = index
  return groups
}

/** The elements of each ciphertext. */
export function elementsByCiphertext(layout: Layout): Int32Array[] {
  const periodBits = bitsFor(layout.period)
  const ciphertextOf = layout.position.map((position) => position >> periodBits)
  return groupIndexes(ciphertextOf, layout.ciphertexts)
}

/** For each ciphertext, the first period of a vector with a value at each element's home. */
export function valuesAtHomes(layout: Layout, valueAt: (element: number) => number): SlotVector[] {
  return elementsByCiphertext(layout).map((elements) => ({
    slots: elements.map((element) => layout.position[element] % layout.period),
    values: Float64Array.from(elements, valueAt),
  }))
}
