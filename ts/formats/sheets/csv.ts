import { eachCsvRow, prepareCsv } from '../csv-text.js'
import { invalidFile } from '../failures.js'
import { checkValueCount } from '../input-limits.js'
import { findHeader, HEADER_SEARCH_ROWS } from './header.js'
import { checkRowCount, type Sheet, type SheetRow } from './sheet.js'

const DELIMITERS = [',', ';', '\t', '|']
const SAMPLE_LENGTH = 2 ** 21

/** `names` are the columns that the header should have. They show which delimiter is meant. */
export function readCsvSheet(file: string, names: readonly string[]): Sheet {
  const { text, declared } = prepareCsv(file)
  const delimiter = declared ?? chooseDelimiter(text, names)
  const rows: SheetRow[] = []
  let values = 0
  eachRow(text, delimiter, (row, hasStrayQuote) => {
    if (hasStrayQuote) {
      throw invalidFile(`Row ${row.number} has a stray quote. Remove it, or close it.`)
    }
    values += row.cells.length
    checkValueCount(values)
    checkRowCount(rows.push(row))
    return true
  })
  return { delimiter, rows }
}

/** Visits the rows that aren't empty, for as long as `visit` returns true. */
function eachRow(
  text: string,
  delimiter: string,
  visit: (row: SheetRow, hasStrayQuote: boolean) => boolean,
): void {
  let number = 0
  eachCsvRow(text, delimiter, (data, hasStrayQuote) => {
    number++
    const cells = data.map((cell) => cell.trim())
    if (!hasStrayQuote && cells.every((cell) => cell === '')) return true
    return visit({ number, cells }, hasStrayQuote)
  })
}

/** Papa Parse's own guess goes by the count of cells, and so splits at decimal commas. */
function chooseDelimiter(text: string, names: readonly string[]): string {
  const [best] = DELIMITERS.map((delimiter) => {
    const rows: SheetRow[] = []
    eachRow(text.slice(0, SAMPLE_LENGTH), delimiter, (row) => rows.push(row) < HEADER_SEARCH_ROWS)
    const header = findHeader(rows, names)
    // Without any of the names the choice only shapes a message, and the first row is the best guide.
    const width = header.found > 0 ? header.width : (rows[0]?.cells.length ?? 0)
    return { delimiter, found: header.found, width, start: header.index }
  }).sort((left, right) => right.found - left.found || right.width - left.width)
  if (best.width > 1) return best.delimiter
  // A single column has no delimiters, so a comma outside quotes is part of a value.
  let hasBareComma = false
  let index = 0
  eachRow(text, ',', ({ cells }) => {
    hasBareComma = index++ > best.start && cells.length > 1 && cells[1] !== ''
    return !hasBareComma
  })
  return hasBareComma ? ';' : best.delimiter
}
