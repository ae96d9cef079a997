import { invalidArgument } from '../../runtime/arguments.js'
import { foldName } from '../../runtime/names.js'
import { invalidFile } from '../failures.js'
import { checkFileSize } from '../input-limits.js'
import { decodeText } from '../text.js'
import { quote } from '../wording.js'
import { readCsvSheet } from './csv.js'
import { findHeader } from './header.js'
import type { Sheet } from './sheet.js'

const ZIP_MARK = 'PK\x03\x04'
const OLD_OFFICE_MARK = '\xd0\xcf\x11\xe0'

/**
 * Reads a CSV, xlsx or ods file, whichever its content is. `names` are the columns that are expected;
 * they decide the delimiter and, unless one is named, the worksheet.
 */
export async function readSheet(
  bytes: Uint8Array,
  names: readonly string[],
  worksheet?: string,
  mostBytes?: number,
): Promise<Sheet> {
  checkFileSize(bytes.length, mostBytes)
  const mark = String.fromCharCode(...bytes.subarray(0, 4))
  if (mark === OLD_OFFICE_MARK) {
    throw invalidFile(
      'The file is an old xls workbook or has a password. Save it as xlsx or CSV, with no password.',
    )
  }
  if (mark === ZIP_MARK) {
    const { readWorkbook } = await import('./workbook.js')
    const sheets = await readWorkbook(bytes)
    return worksheet === undefined ? sheetWithColumns(sheets, names) : sheetNamed(sheets, worksheet)
  }
  const text = decodeText(bytes)
  if (text.includes('\0'))
    throw invalidFile('The file is neither text nor a workbook. Save it as xlsx or CSV.')
  if (worksheet !== undefined) {
    throw invalidArgument('The file is CSV, which has no worksheets. Name no worksheet.')
  }
  return readCsvSheet(text, names)
}

function sheetNamed(sheets: readonly Sheet[], wanted: string): Sheet {
  const sheet = sheets.find(({ name = '' }) => foldName(name) === foldName(wanted))
  if (sheet) return sheet
  throw invalidArgument(`No worksheet is named ${quote(wanted)}. Choose from ${namesOf(sheets)}.`)
}

function sheetWithColumns(sheets: readonly Sheet[], names: readonly string[]): Sheet {
  const filled = sheets.filter(({ rows }) => rows.length > 0)
  const found = filled.map(({ rows }) => findHeader(rows, names).found)
  const complete = filled.filter((_, index) => found[index] === names.length)
  if (complete.length > 1) {
    throw invalidFile(
      `The worksheets ${namesOf(complete)} each have the columns. Name the worksheet to read.`,
    )
  }
  return filled[found.indexOf(Math.max(...found))] ?? { rows: [] }
}

function namesOf(sheets: readonly Sheet[]): string {
  return sheets.map(({ name = '' }) => quote(name)).join(', ')
}
