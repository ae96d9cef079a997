// Everything in this folder is loaded on demand, and so may use the readers of files.
import { namedTable } from '../../../../formats/sheets/header.js'
import { NumberReader } from '../../../../formats/sheets/number-reader.js'
import { tableOfObjects } from '../../../../formats/sheets/objects.js'
import { readSheet } from '../../../../formats/sheets/read.js'
import { cellText, type NamedTable, type SheetRow } from '../../../../formats/sheets/sheet.js'
import { withoutTotals } from '../../../../formats/sheets/totals.js'
import { quote } from '../../../../formats/wording.js'
import { CipherloomError, type ErrorCode } from '../../../../runtime/errors.js'
import { foldName } from '../../../../runtime/names.js'
import type { SheetOptions } from '../tally.js'

export type Source = Uint8Array | readonly unknown[]

interface WantedColumn {
  readonly name: string
  /** Only a column of numbers has them. */
  readonly decimals?: number
  readonly categories?: readonly string[]
}

/** One party's rows of data. */
export interface Rows extends NamedTable {
  /** Whether text may be a number that a spreadsheet wrote out. */
  readonly isCsv: boolean
  readonly numbers: NumberReader
  readonly notes: string[]
  /** An error that says what the cell holds, and goes on with `rest`. */
  error(code: ErrorCode, row: SheetRow, position: number, rest: string): CipherloomError
}

export async function readRows(
  source: Source,
  columns: readonly WantedColumn[],
  options: SheetOptions,
): Promise<Rows> {
  const names = columns.map(({ name }) => name)
  const notes: string[] = []
  const isFile = source instanceof Uint8Array
  const table = isFile
    ? namedTable(await readSheet(source, names, options.worksheet), names, notes)
    : tableOfObjects(source, names)
  const placed = columns.map((column, index) => ({ ...column, position: table.positions[index] }))
  const amounts = placed.filter(({ decimals }) => decimals !== undefined)
  const numbers = new NumberReader(
    table,
    amounts.map(({ position }) => position),
    options.decimalMark,
  )
  const error: Rows['error'] = (code, row, position, rest) => {
    const text = cellText(row.cells[position])
    const content = text ? quote(text) : 'empty'
    return new CipherloomError(code, `${table.locate(row, position)} is ${content}${rest}`)
  }
  if (!isFile) return { ...table, isCsv: false, numbers, notes, error }

  const search = {
    amountsOf: (row: SheetRow) =>
      amounts.map(({ position, decimals = 0 }) => numbers.estimate(row, position, decimals)),
    isCategory: (row: SheetRow, position: number) => {
      const { categories = [] } = placed.find((column) => column.position === position) ?? {}
      const text = foldName(cellText(row.cells[position]))
      return categories.some((category) => foldName(category) === text)
    },
  }
  const rows = withoutTotals(table, search, notes)
  return { ...table, rows, isCsv: table.delimiter !== undefined, numbers, notes, error }
}

export function checkMaxRows(table: NamedTable, maxRows: number): void {
  const excess = table.rows[maxRows]
  if (!excess) return
  throw new CipherloomError(
    'LIMIT_EXCEEDED',
    `${table.locate(excess, table.positions[0])} is past the ${maxRows} rows that the study takes ` +
      'from each party. Remove rows, or ask for a study with a larger maxRows.',
  )
}
