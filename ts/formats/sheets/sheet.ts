// Rows of text with their addresses, whatever file they came from.
import { checkLimit, MAX_VALUES } from '../input-limits.js'

/** As many as a worksheet holds. */
const MAX_SHEET_ROWS = 2 ** 20
/** A workbook stores a repeated text once, so its size doesn't bound this. */
const MAX_CHARACTERS = 2 ** 28
/** Files in a workbook's archive, and its worksheets. */
export const MAX_PARTS = 10_000

/** Stands for a formula whose value the workbook lacks. */
export const NO_VALUE = '#UNCALCULATED'

/** A number that was never text. It has a decimal point, no separators and perhaps an exponent. */
export interface StoredNumber {
  readonly digits: string
}

/** Text is trimmed, and an empty cell is ''. */
export type Cell = string | StoredNumber

export interface SheetRow {
  /** Counted from 1, as a spreadsheet shows it. */
  readonly number: number
  readonly cells: readonly Cell[]
}

export interface Sheet {
  /** Of a worksheet. */
  readonly name?: string
  /** Of a CSV file. */
  readonly delimiter?: string
  /** Empty rows are left out. */
  readonly rows: readonly SheetRow[]
}

/** The rows below a header, whose columns were found by name. */
export interface NamedTable {
  readonly header: readonly string[]
  /** Where each of the wanted columns is in a row. */
  readonly positions: readonly number[]
  readonly rows: readonly SheetRow[]
  readonly delimiter?: string
  /** Says where a cell is, to start a sentence with. */
  locate(row: SheetRow, position: number): string
}

/** Excel writes 0.07 as 7.0000000000000007E-2. The shortest form of a double is what was typed. */
export function storedNumber(text: string): StoredNumber {
  return { digits: /^-?\d+$/.test(text) ? text : String(Number(text)) }
}

export function cellText(cell: Cell | undefined): string {
  return typeof cell === 'string' ? cell : (cell?.digits ?? '')
}

/** Such as B3 for position 1 of row 3. */
export function cellAddress(rowNumber: number, position: number): string {
  let letters = ''
  for (let rest = position; rest >= 0; rest = Math.floor(rest / 26) - 1) {
    letters = String.fromCharCode(65 + (rest % 26)) + letters
  }
  return `${letters}${rowNumber}`
}

const TOO_MANY_ROWS = `The sheet has more than ${MAX_SHEET_ROWS} rows. Remove some.`
const TOO_MANY_CELLS = `The workbook spans more than ${MAX_VALUES} cells. Clear any stray cells far from the table, or save the table as CSV.`
const TOO_MUCH_TEXT = `The workbook's cells hold more than ${MAX_CHARACTERS} characters. Remove columns of long text.`

export function checkRowCount(rows: number): void {
  checkLimit(rows, MAX_SHEET_ROWS, TOO_MANY_ROWS)
}

export function checkWorkbookCells(cells: number): void {
  checkLimit(cells, MAX_VALUES, TOO_MANY_CELLS)
}

export function checkTextLength(characters: number): void {
  checkLimit(characters, MAX_CHARACTERS, TOO_MUCH_TEXT)
}
