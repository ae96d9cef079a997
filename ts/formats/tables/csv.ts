import { sizeOf } from '../../runtime/shape.js'
import { invalidFile } from '../failures.js'
import { flattenedImageSide, type InputTarget } from '../input-target.js'
import { withoutUnitAxes } from '../shape.js'
import { counted } from '../wording.js'
import { CellReader, isNumber, toNumber } from './csv-numbers.js'
import { type CsvRow, splitRows } from './csv-rows.js'
import { fitsModel, type Table } from './table.js'

/** What programs write for a missing number; a row of these is bad data and not a header. */
const MISSING = /^(nan|n\/?a|null|none|nil|inf|infinity|true|false)$/i

/** A word, or a pixel's name such as 12x7. */
const NAME = /^[\p{L}_\ufffd]|^\d+x\d+$/u

export function readCsv(text: string, target: InputTarget): Table {
  const { delimiter, rows } = splitRows(text, rowLengthsOf(target))
  return readRows(rows, delimiter, target)
}

function rowLengthsOf({ shape }: InputTarget): number[] {
  return [sizeOf(shape), flattenedImageSide(shape) ?? withoutUnitAxes(shape).at(-1) ?? 1]
}

/** Reads a rectangle of numbers below any title and header rows. */
export function readRows(
  allRows: readonly CsvRow[],
  delimiter: string,
  target: InputTarget,
): Table {
  const notes: string[] = []
  const { header, rows } = splitHeader(allRows, target, notes)
  // pandas and R write each row's index first, under an empty name.
  const firstName = header?.cells[0]
  const hasIndex = firstName === '' || firstName === 'Unnamed: 0'
  const isMargin = (column: number): boolean => rows.every(({ cells }) => cells[column] === '')
  let first = 0
  while (rows.length > 0 && isMargin(first)) first++
  if (hasIndex && first === 0) {
    notes.push('Skipped the first column, which has no name, as an index.')
    first = 1
  }

  const width = commonLength(rows, header, first, rowLengthsOf(target)) - first
  const locate = (index: number): string =>
    `Line ${rows[Math.floor(index / width)].line}, column ${first + (index % width) + 1}`
  const reader = new CellReader(locate)
  const values = new Float64Array(rows.length * width)
  rows.forEach(({ cells, isStored }, row) => {
    for (let column = 0; column < width; column++) {
      const cell = cells[first + column]
      const index = row * width + column
      values[index] = isStored?.[first + column] ? Number(cell) : reader.read(cell, index)
    }
  })
  reader.finish(delimiter, target.range)
  return { shape: [rows.length, width], values, notes, locate }
}

function splitHeader(
  rows: readonly CsvRow[],
  target: InputTarget,
  notes: string[],
): { header?: CsvRow; rows: readonly CsvRow[] } {
  let start = 0
  while (start < rows.length && isHeading(rows[start].cells)) start++
  if (start < rows.length - 1 && numbersColumns(rows[start].cells)) {
    if (!couldBeData(rows.slice(start), target)) start++
    else if (rows[start].cells.length > 1) {
      notes.push(`Read line ${rows[start].line} as numbers. If it is a header, remove it.`)
    }
  }
  const header: CsvRow | undefined = rows[start - 1]
  if (header) {
    const lines = start === 1 ? `line ${header.line}` : `lines ${rows[0].line} to ${header.line}`
    notes.push(`Skipped ${lines} as a header; columns are taken by position, not by name.`)
  }
  return { header, rows: rows.slice(start) }
}

function isHeading(cells: readonly string[]): boolean {
  return !cells.some(isNumber) && cells.some((cell) => NAME.test(cell) && !MISSING.test(cell))
}

/** pandas names columns 0, 1, 2 and so on, after an empty name for the index. */
function numbersColumns(cells: readonly string[]): boolean {
  return (cells[0] === '' ? cells.slice(1) : cells).every((cell, i) => cell === String(i))
}

/** Whether the rows are valid input with the first one among them. */
function couldBeData(rows: readonly CsvRow[], { shape, range }: InputTarget): boolean {
  const { cells } = rows[0]
  if (!fitsModel([rows.length, cells.length], shape)) {
    // A lone 0 above one column is too likely a value to drop it because the count is off.
    return cells.length === 1
  }
  const isValid = (cell: string): boolean =>
    cell !== '' && toNumber(cell) >= range[0] && toNumber(cell) <= range[1]
  return cells.length <= 2 ? cells[0] !== '' : cells.every(isValid)
}

/** The length that all rows share. Where they differ, one that suits the model counts as right. */
function commonLength(
  rows: readonly CsvRow[],
  header: CsvRow | undefined,
  first: number,
  suitable: readonly number[],
): number {
  if (rows.length === 0) return first
  const suits = ({ cells }: CsvRow): boolean => suitable.includes(cells.length - first)
  // Only the header shows a last column that is empty all the way down.
  const usesHeader = header && suits(header) && rows[0].cells.length - first > 1
  const reference = rows.find(suits) ?? (usesHeader ? header : rows[0])
  const odd = rows.find(({ cells }) => cells.length !== reference.cells.length)
  if (!odd) return reference.cells.length
  throw invalidFile(
    `Line ${odd.line} has ${counted(odd.cells.length - first, 'cell')}, but line ` +
      `${reference.line} has ${reference.cells.length - first}. Fill in any empty cells, and ` +
      'remove whatever is not input, such as labels, notes and totals.',
  )
}
