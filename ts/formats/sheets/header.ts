import { foldName } from '../../runtime/names.js'
import { invalidFile } from '../failures.js'
import { abridge, quote } from '../wording.js'
import {
  type Cell,
  cellAddress,
  cellText,
  type NamedTable,
  NO_VALUE,
  type Sheet,
  type SheetRow,
} from './sheet.js'

export const HEADER_SEARCH_ROWS = 100
const NAMES_LISTED = 5
const LONGEST_COMPARED = 40
/** No column's name is longer, and folding can make a text 18 times as long. */
const LONGEST_FOLDED = 1024
const MOST_KNOWN = 2 ** 16

export interface HeaderMatch {
  /** Into the sheet's rows. */
  readonly index: number
  readonly found: number
  readonly width: number
}

/** An exported name has an apostrophe wherever a formula could start. */
function headingKey(text: string): string {
  return text.length > LONGEST_FOLDED ? text : foldName(text).replace(/(^|;)'/g, '$1')
}

/** A small workbook can repeat one text in millions of cells, so `known` keeps what was folded. */
function headingKeys(cells: readonly Cell[], known = new Map<string, string>()): string[] {
  return cells.map(cellText).map((text) => {
    const key = known.get(text) ?? headingKey(text)
    if (known.size < MOST_KNOWN) known.set(text, key)
    return key
  })
}

/** The first row that holds the most of the names; where none holds any, the first of the widest. */
export function findHeader(rows: readonly SheetRow[], names: readonly string[]): HeaderMatch {
  const keys = names.map(headingKey)
  const known = new Map<string, string>()
  let best: HeaderMatch = { index: -1, found: 0, width: 0 }
  rows.slice(0, HEADER_SEARCH_ROWS).forEach(({ cells }, index) => {
    const headings = new Set(headingKeys(cells, known))
    const found = keys.filter((key) => headings.has(key)).length
    // A title may be, or hold, the name of the only column.
    const followsTitle = found > 0 && found === best.found && index === best.index + 1
    const isWider = best.found === 0 && cells.length > best.width
    if (found > best.found || followsTitle || isWider) best = { index, found, width: cells.length }
  })
  return best
}

/**
 * Finds the named columns below any title rows. It says in `notes` what it leaves out. With
 * `isText`, the header is the first row, and a lone column may hold its own name.
 */
export function namedTable(
  sheet: Sheet,
  names: readonly string[],
  notes: string[],
  isText = false,
): NamedTable {
  const { index } = findHeader(isText ? sheet.rows.slice(0, 1) : sheet.rows, names)
  if (index < 0) throw invalidFile(`The sheet is empty. It needs a header with ${listed(names)}.`)
  const top = sheet.rows[index]
  const header = top.cells.map(cellText)
  const positions = findColumns(top, names)
  if (index > 0) notes.push(`Skipped what is above the header in row ${top.number}.`)
  const used = new Set(positions)
  const others = header.filter((name, position) => name !== '' && !used.has(position))
  if (others.length > 0) notes.push(`Left out the other columns: ${listed(others)}.`)

  const repeatsHeader = ({ cells }: SheetRow) =>
    header.every((name, position) => cellText(cells[position]) === name)
  const below = sheet.rows.slice(index + 1)
  const repeat = isText && header.length === 1 ? undefined : below.find(repeatsHeader)
  if (repeat) notes.push(`Skipped repeats of the header, the first in row ${repeat.number}.`)
  const rows = repeat ? below.filter((row) => !repeatsHeader(row)) : below
  const gap = rows.findIndex((row, at) => at > 0 && row.number > rows[at - 1].number + 1)
  if (header.length === 1 && gap > 0) {
    notes.push(`Skipped empty cells as empty rows, the first in row ${rows[gap - 1].number + 1}.`)
  }
  if (sheet.delimiter) checkWidths(rows, header.length, sheet.delimiter)

  const locate = ({ number }: SheetRow, position: number) =>
    `Cell ${cellAddress(number, position)}${header[position] ? ` (${quote(header[position])})` : ''}`
  const table = { header, positions, rows, delimiter: sheet.delimiter, locate }
  if (!sheet.delimiter) checkCalculated(table)
  return table
}

function findColumns({ number, cells }: SheetRow, names: readonly string[]): number[] {
  const headings = headingKeys(cells)
  const positions = names.map((name) => headings.indexOf(headingKey(name)))
  const missing = names.filter((_, column) => positions[column] < 0)
  if (missing.length > 0) {
    const others = headings.flatMap((heading, at) =>
      heading !== '' && !positions.includes(at) ? [at] : [],
    )
    const likeness = (at: number) => sharedTriples(headings[at], headingKey(missing[0]))
    const [nearest] = others.toSorted((x, y) => likeness(y) - likeness(x))
    const found =
      nearest === undefined
        ? `Cell ${cellAddress(number, cells.length)} is empty`
        : `Cell ${cellAddress(number, nearest)} is ${quote(cellText(cells[nearest]))}`
    throw invalidFile(
      `${found}, and no column is headed ${listed(missing)}. Check that this is the right sheet, ` +
        'and that the names agree.',
    )
  }
  for (const position of positions) {
    const twin = headings.lastIndexOf(headings[position])
    if (twin === position) continue
    throw invalidFile(
      `Cells ${cellAddress(number, position)} and ${cellAddress(number, twin)} are both ` +
        `${quote(cellText(cells[position]))}. Rename or remove one of those columns.`,
    )
  }
  return positions
}

/** How many runs of three characters from the start of `name` stand in the start of `heading`. */
function sharedTriples(heading: string, name: string): number {
  const [text, wanted] = [heading.slice(0, LONGEST_COMPARED), name.slice(0, LONGEST_COMPARED)]
  let shared = 0
  for (let at = 0; at + 3 <= wanted.length; at++)
    if (text.includes(wanted.slice(at, at + 3))) shared++
  return shared
}

/** Scripts write formulas without their values, which only a spreadsheet program fills in. */
function checkCalculated({ rows, positions, locate }: NamedTable): void {
  for (const row of rows) {
    const position = positions.find((at) => row.cells[at] === NO_VALUE)
    if (position === undefined) continue
    throw invalidFile(
      `${locate(row, position)} is a formula that was saved without its value. Open the file in a spreadsheet program, and save it again.`,
    )
  }
}

/** A delimiter inside a value, as in 1,234.50 without quotes, would shift or cut short the cells. */
function checkWidths(rows: readonly SheetRow[], width: number, delimiter: string): void {
  const isPadded = ({ cells }: SheetRow) => cells.length === width + 1 && cells[width] === ''
  // Some programs end every row but the header with a delimiter.
  const long = rows.every(isPadded) ? undefined : rows.find(({ cells }) => cells.length > width)
  if (!long) return
  throw invalidFile(
    `Cell ${cellAddress(long.number, width)} is beyond the header's last column. ` +
      `Put quotes around any value that holds ${JSON.stringify(delimiter)}, or give that column a name.`,
  )
}

function listed(names: readonly string[]): string {
  return abridge(names.map(quote), NAMES_LISTED)
}
