// Rows as bytes: UTF-8 between marks that UTF-8 never uses.
import { describeType, invalidArgument } from '../../runtime/arguments.js'
import { textOf } from '../../runtime/bytes.js'
import { normalizeKey } from './hashing.js'
import type { Row } from './types.js'

const END_OF_ROW = 0xfd
const ABSENT_CELL = 0xfe
const END_OF_CELL = 0xff

/** In the order of the table's columns. */
export type Cells = readonly (string | undefined)[]

const encoder = new TextEncoder()

/** UTF-8 can't hold half of a surrogate pair, and would silently change it. */
export const isText = (value: unknown): value is string =>
  typeof value === 'string' && !/\p{Cs}/u.test(value)

export function notText(value: unknown, name: string): Error {
  return invalidArgument(
    typeof value === 'string'
      ? `${name} holds half of a surrogate pair. Repair it with toWellFormed().`
      : `${name} must be a string, not ${describeType(value)}.`,
  )
}

/** `out` must have room for three bytes a UTF-16 unit, and the marks. Gives the row's end. */
export function writeRow(cells: Cells, out: Uint8Array, start: number): number {
  let end = start
  for (const cell of cells) {
    if (cell) end += encoder.encodeInto(cell, out.subarray(end)).written
    out[end++] = cell === undefined ? ABSENT_CELL : END_OF_CELL
  }
  out[end] = END_OF_ROW
  return end + 1
}

/** The bucket's rows with this key, or undefined if it isn't rows and then zeros. */
export function matchingRows(
  bucket: Uint8Array,
  { columns, keyColumn }: { readonly columns: readonly string[]; readonly keyColumn: number },
  key: string,
): Row[] | undefined {
  const wanted = normalizeKey(key)
  const rows: Row[] = []
  let cells: (Uint8Array | undefined)[] = []
  let start = 0
  for (let at = 0; at < bucket.length; at++) {
    const mark = bucket[at]
    if (mark < END_OF_ROW) continue
    if (mark !== END_OF_CELL && at > start) return undefined
    if (mark === END_OF_ROW) {
      const found = cells[keyColumn]
      if (!found) return undefined
      if (normalizeKey(textOf(found)) === wanted) rows.push(toRow(cells, columns))
      cells = []
    } else {
      if (cells.length === columns.length) return undefined
      cells.push(mark === END_OF_CELL ? bucket.subarray(start, at) : undefined)
    }
    start = at + 1
  }
  const isPadded = cells.length === 0 && bucket.subarray(start).every((byte) => byte === 0)
  return isPadded ? rows : undefined
}

/** Unlike an assignment, fromEntries takes `__proto__` as any other name. */
function toRow(cells: readonly (Uint8Array | undefined)[], columns: readonly string[]): Row {
  return Object.fromEntries(
    cells.flatMap((cell, at) => (cell ? [[columns[at], textOf(cell)]] : [])),
  )
}
