import { elementsByCiphertext, type Operand } from './layout.js'
import type { Placement } from './placement.js'
import { slotDifference } from './slot-arithmetic.js'

// Each weight has one diagonal and one slot. Of the way from the weight's source to its row's home,
// the folds cover the bits in their mask and the diagonal's rotation covers the others. Two weights
// never meet: the slot tells the row, and with the rotation it tells the column.

/** One plaintext vector: it multiplies a rotated source and is added to an output ciphertext. */
export interface Diagonal {
  readonly output: number
  /** Counts the ciphertexts of all the operands in turn. */
  readonly source: number
  readonly rotation: number
}

/** Receives a weight's diagonal, and the slot in [0, block) where its product lands. */
export type WeightVisitor = (
  diagonal: number,
  slot: number,
  term: number,
  row: number,
  entry: number,
) => void

/** A source ciphertext and a rotation as one number: ciphertext * period + rotation. */
function lookupKey(at: number, distance: number, period: number, foldMask: number): number {
  return (at & -period) | (distance & ~foldMask)
}

/**
 * A prime above any number of rows in a ciphertext. Neighbouring rows share most diagonals, so
 * visiting rows in these steps finds nearly all of them early.
 */
const SCATTER = 1_000_003

/**
 * The diagonals that aren't empty, or undefined as soon as there are more than `limit`. A finite
 * `patience` gives a quick estimate that may lack a few: it leaves a ciphertext once that many rows
 * in succession have shown nothing new.
 */
export function findDiagonals(
  { layout, foldMask }: Placement,
  operands: readonly Operand[],
  rowLength: number,
  limit: number,
  patience: number,
): Diagonal[] | undefined {
  const rowsByOutput = elementsByCiphertext(layout)
  const diagonals: Diagonal[] = []
  let firstSource = 0

  for (const { pattern, layout: from } of operands) {
    const { rowStart, column } = pattern
    const { period, position } = from
    const lastOutput = new Int16Array(from.ciphertexts * period).fill(-1)
    for (let output = 0; output < rowsByOutput.length; output++) {
      const rows = rowsByOutput[output]
      let lastNews = 0
      for (let turn = 0; turn < rows.length && turn - lastNews <= patience; turn++) {
        const row = rows[(turn * SCATTER) % rows.length]
        const home = layout.position[row] & (layout.period - 1)
        for (let entry = rowStart[row], end = rowStart[row + 1]; entry < end; entry++) {
          const at = position[column[entry]]
          const key = lookupKey(at, slotDifference(at, home, period, rowLength), period, foldMask)
          if (lastOutput[key] === output) continue
          lastOutput[key] = output
          lastNews = turn
          const source = firstSource + Math.floor(at / period)
          if (diagonals.push({ output, source, rotation: key % period }) > limit) return undefined
        }
      }
    }
    firstSource += from.ciphertexts
  }
  return diagonals
}

/** Visits every weight once. `diagonals` are those found for the placement and the operands. */
export function forEachWeight(
  { layout, foldMask }: Placement,
  operands: readonly Operand[],
  diagonals: readonly Diagonal[],
  rowLength: number,
  visit: WeightVisitor,
): void {
  const rowsByOutput = elementsByCiphertext(layout)
  let firstSource = 0
  let next = 0

  for (const { term, pattern, layout: from } of operands) {
    const { rowStart, column } = pattern
    const { period, position } = from
    const endSource = firstSource + from.ciphertexts
    const diagonalOf = new Int32Array(from.ciphertexts * period)
    for (let output = 0; output < rowsByOutput.length; output++) {
      for (; diagonals[next]?.output === output && diagonals[next].source < endSource; next++) {
        const { source, rotation } = diagonals[next]
        diagonalOf[(source - firstSource) * period + rotation] = next
      }
      for (const row of rowsByOutput[output]) {
        const home = layout.position[row] & (layout.period - 1)
        for (let entry = rowStart[row], end = rowStart[row + 1]; entry < end; entry++) {
          const at = position[column[entry]]
          const distance = slotDifference(at, home, period, rowLength)
          const diagonal = diagonalOf[lookupKey(at, distance, period, foldMask)]
          visit(diagonal, home | (distance & foldMask), term, row, entry)
        }
      }
    }
    firstSource = endSource
  }
}
