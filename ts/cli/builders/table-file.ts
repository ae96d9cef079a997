// A CSV, xlsx or ods file as the rows of a lookup table. Cells stay text: 007 and +44 are not numbers.
import { isUtf8 } from 'node:buffer'
import { invalidFile } from '../../formats/failures.js'
import { MAX_INPUT_FILE_BYTES, MAX_VALUES } from '../../formats/input-limits.js'
import { findHeader, HEADER_SEARCH_ROWS, namedTable } from '../../formats/sheets/header.js'
import { SHORTENED } from '../../formats/sheets/number-reader.js'
import { readSheet } from '../../formats/sheets/read.js'
import {
  cellAddress,
  cellText,
  type NamedTable,
  type Sheet,
  type SheetRow,
} from '../../formats/sheets/sheet.js'
import { counted, quote } from '../../formats/wording.js'
import { MOST_COLUMNS, MOST_ROW_BYTES } from '../../protocols/lookup/shape.js'
import type { Row } from '../../protocols/lookup/types.js'
import { invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'

export const MOST_FILE_BYTES = MOST_ROW_BYTES

export interface TableFile {
  /** As the header spells it. */
  readonly key: string
  /** Made one at a time, so a large table is never held as objects. */
  readonly rows: Iterable<Row>
  readonly notes: readonly string[]
}

export async function readTable(
  bytes: Uint8Array,
  key: string,
  worksheet: string | undefined,
): Promise<TableFile> {
  if (key.trim() === '') throw invalidArgument('Give the name of a column with --key.')
  checkSeparators(bytes)
  const sheet = await readSheet(bytes, [key], worksheet, MOST_FILE_BYTES)
  const notes: string[] = []
  if (sheet.delimiter) checkEncoding(bytes, notes)
  const start = headerIndex(sheet, key)
  if (start > 0) notes.push(`Skipped what is above the header in row ${sheet.rows[start].number}.`)
  const below = { ...sheet, rows: sheet.rows.slice(start) }
  const names = below.rows[0].cells.map(cellText).filter((name) => name !== '')
  if (names.length > MOST_COLUMNS) {
    const message = `The header has more than ${MOST_COLUMNS} columns. Remove some.`
    throw new CipherloomError('LIMIT_EXCEEDED', message)
  }
  const table = namedTable(below, names, notes, true)
  const [keyPosition] = namedTable({ rows: below.rows.slice(0, 1) }, [key], []).positions
  checkKeys(table, keyPosition, notes)
  const columns = columnsOf(table, notes)
  if (table.rows.length === 0) notes.push('The sheet has no rows of data.')
  return { key: table.header[keyPosition], rows: objectsOf(table.rows, columns), notes }
}

/**
 * The reader counts cells only after it has split a whole row, which its usual limit on files
 * bounds. A larger file may have twice as many separators as it may have cells; two quotes are one.
 */
function checkSeparators(bytes: Uint8Array): void {
  if (bytes.length <= MAX_INPUT_FILE_BYTES) return
  const weights = new Float64Array(256)
  for (const mark of ',;\t|\r\n"') weights[mark.charCodeAt(0)] = mark === '"' ? 0.5 : 1
  let separators = 0
  for (let at = 0; at < bytes.length; at++) separators += weights[bytes[at]]
  if (separators <= 2 * MAX_VALUES) return
  const message = `The file has too many separators for a table of ${MAX_VALUES} cells. Split it.`
  throw new CipherloomError('LIMIT_EXCEEDED', message)
}

/** Only one name is known, and a title above the header or a cell below it may equal that too. */
function headerIndex(sheet: Sheet, key: string): number {
  const candidates = sheet.rows
    .slice(0, HEADER_SEARCH_ROWS)
    .flatMap((row, index) => (findHeader([row], [key]).found > 0 ? [index] : []))
  // This words the error for a missing column.
  if (candidates.length === 0) namedTable(sheet, [key], [])
  const widthOf = (index: number): number =>
    sheet.rows[index].cells.filter((cell) => cell !== '').length
  const found = candidates.find((index) => widthOf(index) > 1) ?? candidates[0]
  // A row above that is as wide is the real header, and the name was a row's private data.
  const real = sheet.rows
    .slice(0, found)
    .find((_, index) => widthOf(index) >= Math.max(2, widthOf(found)))
  if (real) namedTable({ rows: [real] }, [key], [])
  return found
}

/** A key that is decoded wrongly is never found, and a miss looks like any other answer. */
function checkEncoding(bytes: Uint8Array, notes: string[]): void {
  const isWide = bytes[0] + bytes[1] === 0xff + 0xfe
  if (isWide || isUtf8(bytes)) return
  if (/[^\p{ASCII}\ufffd]/u.test(new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes))) {
    throw invalidFile('The file is only partly UTF-8. Save it again as UTF-8.')
  }
  notes.push(
    "Read as Windows-1252, since it isn't UTF-8. If its letters aren't Western, save it as UTF-8.",
  )
}

/** Spreadsheets change keys that look like numbers, and then no query finds them. */
function checkKeys({ rows, locate }: NamedTable, position: number, notes: string[]): void {
  const keyOf = (row: SheetRow): string => cellText(row.cells[position])
  const rounded = rows.find((row) => SHORTENED.test(keyOf(row)))
  if (rounded) {
    throw invalidFile(
      `${locate(rounded, position)} is ${quote(keyOf(rounded))}, which a spreadsheet has probably ` +
        'rounded. Format the column as text, and enter the keys again.',
    )
  }
  const numeric = rows.find((row) => typeof row.cells[position] === 'object')
  if (numeric) {
    notes.push(
      `${locate(numeric, position)} is stored as a number, so its key is ${keyOf(numeric)}. ` +
        'To keep leading zeros or a plus sign, format the column as text.',
    )
  }
  const empty = rows.filter((row) => keyOf(row) === '')
  if (empty.length > 0) {
    notes.push(
      `Kept ${counted(empty.length, 'row')} with an empty key, from row ${empty[0].number}.`,
    )
  }
}

/** Names by position. A column without a heading is kept if it holds anything. */
function columnsOf({ header, rows }: NamedTable, notes: string[]): [number, string][] {
  const names = new Map(header.flatMap((name, at) => (name === '' ? [] : [[at, name] as const])))
  for (const { number, cells } of rows) {
    cells.forEach((cell, position) => {
      if (cell === '' || names.has(position)) return
      const name = `Column ${cellAddress(1, position).slice(0, -1)}`
      if (header.includes(name) || names.size === MOST_COLUMNS) {
        throw invalidFile(`Cell ${cellAddress(number, position)} has no heading. Give it one.`)
      }
      names.set(position, name)
      notes.push(`Named a column without a heading ${quote(name)}.`)
    })
  }
  return [...names].sort(([left], [right]) => left - right)
}

function* objectsOf(rows: readonly SheetRow[], columns: [number, string][]): Generator<Row> {
  for (const { cells } of rows) {
    yield Object.fromEntries(columns.map(([position, name]) => [name, cellText(cells[position])]))
  }
}
