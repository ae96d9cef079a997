import { groupIndexes, type Operand, type Pattern } from './layout.js'
import { bitsFor } from './slot-arithmetic.js'
import type { Supports } from './supports.js'

/**
 * Has the client lay out the input for one term. Rows whose homes agree modulo `stride` form a
 * group, and each column that the group reads gets one slot with the same residue. So the term
 * only needs rotations by multiples of the stride.
 */
export function gatherInput(
  term: number,
  pattern: Pattern,
  homes: Int32Array,
  stride: number,
  slots: number,
): Operand {
  const { rows, rowStart } = pattern
  const column = new Int32Array(pattern.column.length)
  const gathered = new Int32Array(column.length)
  const position = new Int32Array(column.length)
  const latestCopy = new Int32Array(pattern.columns).fill(-1)
  let copies = 0
  let height = 1

  const residues = homes.map((home) => home & (stride - 1))
  groupIndexes(residues, stride).forEach((group, residue) => {
    const firstCopy = copies
    for (const row of group) {
      for (let entry = rowStart[row]; entry < rowStart[row + 1]; entry++) {
        const element = pattern.column[entry]
        if (latestCopy[element] < firstCopy) {
          gathered[copies] = element
          position[copies] = residue + (copies - firstCopy) * stride
          latestCopy[element] = copies++
        }
        column[entry] = latestCopy[element]
      }
    }
    height = Math.max(height, copies - firstCopy)
  })

  const period = Math.min(slots, stride * 2 ** bitsFor(height))
  const ciphertexts = Math.ceil((height * stride) / period)
  return {
    term,
    pattern: { rows, columns: copies, rowStart, column },
    layout: { period, ciphertexts, position: position.slice(0, copies) },
    gathered: gathered.slice(0, copies),
  }
}

/** A way to let rows share the copies of their inputs. */
export interface Grouping {
  readonly groupOf: Int32Array
  readonly groups: number
  /** Whether each group is one window, so that a following convolution finds a regular grid. */
  readonly regular: boolean
}

/** One group for each support, then rows in order of support cut into runs of ..., 4, 2 and 1. */
export function* groupings(supports: Supports): Generator<Grouping> {
  const { classOf, firstRow } = supports
  yield { groupOf: classOf, groups: firstRow.length, regular: true }

  const rank = new Int32Array(classOf.length)
  let next = 0
  for (const rows of groupIndexes(classOf, firstRow.length)) {
    for (const row of rows) rank[row] = next++
  }
  for (let bits = bitsFor(rank.length); bits >= 0; bits--) {
    const groups = Math.ceil(rank.length / 2 ** bits)
    const groupOf = rank.map((own) => own >> bits)
    if (groupOf.some((group, row) => group !== classOf[row]))
      yield { groupOf, groups, regular: false }
  }
}
