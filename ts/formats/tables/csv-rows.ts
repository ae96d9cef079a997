import { eachCsvRow, prepareCsv } from '../csv-text.js'
import { invalidFile } from '../failures.js'
import { checkInputCount, checkValueCount, MAX_INPUTS } from '../input-limits.js'

export interface CsvRow {
  /** Counted from 1, as an editor shows it. */
  readonly line: number
  /** Trimmed, and without empty cells at the end. */
  readonly cells: string[]
  /** Which cells a workbook stores as numbers. They say nothing of the decimal mark in its text. */
  readonly isStored?: readonly boolean[]
}

export interface CsvRows {
  readonly delimiter: string
  /** Empty rows and # comments are left out. */
  readonly rows: CsvRow[]
}

/** In order of trust: a comma or a space may also be part of a number. */
const DELIMITERS = ['\t', ';', '|', ',', ' ']

/** The first lines that start with a number; titles and headers may hold any punctuation. */
const DATA_LINE = /^[ \t;|,"]{0,100}[-+\u2212]?[.,]?\d.*/gm
const LINES_SAMPLED = 20

/** As numpy.savetxt writes them. Without the space it could be a spreadsheet's #N/A. */
export const COMMENT = /^#(\s|$)/

/** `rowLengths` are the numbers of values that the model could take in one row. */
export function splitRows(file: string, rowLengths: readonly number[]): CsvRows {
  let { text, declared } = prepareCsv(file)
  const delimiter = declared ?? chooseDelimiter(text, rowLengths)
  // Columns that are lined up with spaces have a varying number of them.
  if (delimiter === ' ') text = text.replace(/[ \t]+/g, ' ').replace(/^ /gm, '')

  const rows: CsvRow[] = []
  let line = 1
  let values = 0
  eachCsvRow(text, delimiter, (data, hasStrayQuote) => {
    if (hasStrayQuote) throw invalidFile(`Line ${line} has a stray quote. Remove it.`)
    const cells = data.map((cell) => cell.trim())
    while (cells.at(-1) === '') cells.pop()
    if (cells.length > 0 && !COMMENT.test(cells[0])) rows.push({ line, cells })
    values += cells.length
    checkValueCount(values)
    // One column may hold one input of any length; otherwise each row is at most an input.
    if (rows.length > MAX_INPUTS + Math.max(...rowLengths)) checkInputCount(rows.length)
    line += 1 + data.reduce((breaks, cell) => breaks + lineBreaks(cell), 0)
    return true
  })
  return { delimiter, rows }
}

function lineBreaks(cell: string): number {
  return cell.includes('\n') ? cell.split('\n').length - 1 : 0
}

/** Papa Parse's own guess goes by the count of cells, and so splits at decimal commas. */
function chooseDelimiter(text: string, rowLengths: readonly number[]): string {
  const lines: string[] = []
  for (const [line] of text.matchAll(DATA_LINE)) {
    if (lines.push(line.replace(/"[^"]*"/g, '0').trim()) === LINES_SAMPLED) break
  }
  // One column with decimal commas looks like two, which can't be meant if the model takes no pairs.
  const isOneColumn =
    lines.length > 1 && lines.every((line) => /^-?\d+(,\d+(e[-+]?\d+)?)?$/i.test(line))
  if (isOneColumn && !rowLengths.includes(2)) return ';'
  // Tabs or spaces after commas only line the columns up.
  const sample = lines.join('\n').replace(/([,;|])[ \t]+/g, '$1')
  return DELIMITERS.find((delimiter) => sample.includes(delimiter)) ?? ','
}
