// Makes a workbook safe for read-excel-file, which sets no limits on sizes, reads a failed formula
// as an empty cell, and unpacks large parts in workers that a strict page may not start.
import { strFromU8, strToU8, zipSync } from 'fflate'
import { checkRowCount, checkWorkbookCells, MAX_PARTS, NO_VALUE } from './sheet.js'

const LISTED_PART = /<(?:[\w.:-]*:)?(?:sheet|Relationship)\s/g
const WORKSHEET = /<(?:[\w.:-]*:)?sheetData[\s/>]/
const GRID_TAG = /<(?:[\w.:-]*:)?(c|row)(?![\w.:-])/g
const PLAIN_TAG =
  /<(?:\w+:)?\w+(?:[\t\n\r ]+[\w.:-]+\s*=\s*(?:"[\w .:+-]*"|'[\w .:+-]*')){0,32}\s*\/?>/y
const ADDRESS = /[\s:]r\s*=/g
const WORKSHEET_END = /<\/(?:\w+:)?worksheet>\s*$/
const ROW_NUMBER = /<(?:\w+:)?row\s(?:[^<>]*?[\s:])?r\s*=\s*["']([^"'<>]*)/g
const FILLED_CELL = /<(?:\w+:)?c\s(?:[^<>]*?[\s:])?r\s*=\s*["']([^"'<>]*)["'][^<>]*(?<!\/)>/g
const ERROR_TYPE = /(<(?:\w+:)?c\s(?:[^<>]*?\s)?t=["'])e(?=["'])/g
const UNCALCULATED =
  /<(?:\w+:)?c(?![^<>]*\st="str")\s(?:[^<>]*?\s)?(r="\w+")[^<>]*><(?:\w+:)?f\b[^<]*(?:<\/(?:\w+:)?f>)?(?:<(?:\w+:)?v ?\/>|<(?:\w+:)?v><\/(?:\w+:)?v>)?<\/(?:\w+:)?c>/g

/** Gives an uncompressed archive of the parts. */
export function prepareWorkbook(parts: Record<string, Uint8Array>): Uint8Array {
  let cells = 0
  for (const [path, part] of Object.entries(parts)) {
    const xml = strFromU8(part)
    if (/^xl\/(_rels\/)?workbook\./.test(path)) checkListing(xml)
    if (!WORKSHEET.test(xml)) continue
    if (!WORKSHEET_END.test(xml.slice(-1000))) throw new Error(`${path} is cut short`)
    cells += rectangleOf(xml)
    checkWorkbookCells(cells)
    const shown = xml
      .replace(ERROR_TYPE, '$1str')
      .replace(UNCALCULATED, `<c $1 t="str"><v>${NO_VALUE}</v></c>`)
    if (shown !== xml) parts[path] = strToU8(shown)
  }
  return zipSync(parts, { level: 0 })
}

/** The reader's time grows with the square of the listed sheets. */
function checkListing(xml: string): void {
  let listed = 0
  for (const _ of xml.matchAll(LISTED_PART))
    if (++listed > MAX_PARTS) throw new Error('too many parts are listed')
}

/**
 * The patterns here agree with an XML parser, and take linear time, only on tags as plain as those
 * that spreadsheets write. This refuses any other row or cell.
 */
function countPlainRows(xml: string): number {
  let rows = 0
  for (const { 1: name, index } of xml.matchAll(GRID_TAG)) {
    PLAIN_TAG.lastIndex = index
    const tag = PLAIN_TAG.exec(xml)?.[0]
    if (!tag || (tag.match(ADDRESS)?.length ?? 0) > 1) throw new Error('a tag is malformed')
    if (name === 'row') rows++
  }
  return rows
}

/** The reader fills in every cell from A1 to the last row and column. */
function rectangleOf(xml: string): number {
  let rows = countPlainRows(xml)
  let columns = 1
  for (const [, number] of xml.matchAll(ROW_NUMBER)) rows = Math.max(rows, Number(number))
  for (const [, address] of xml.matchAll(FILLED_CELL)) {
    const [, letters, number] = /^([A-Z]{1,3})(\d+)$/.exec(address) ?? []
    if (!letters) throw new Error('a cell has no valid address')
    let column = 0
    for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64
    columns = Math.max(columns, column)
    rows = Math.max(rows, Number(number))
  }
  checkRowCount(rows)
  return rows * columns
}
