// The tables of an OpenDocument spreadsheet (ODF 1.3, part 3, section 9).
import { Parser } from 'htmlparser2'
import { invalidFile } from '../failures.js'
import { type Attributes, odsCell } from './ods-cell.js'
import {
  type Cell,
  cellText,
  checkRowCount,
  checkTextLength,
  checkWorkbookCells,
  MAX_PARTS,
  type Sheet,
  type SheetRow,
} from './sheet.js'

/** The parser's time grows with the square of the depth. */
const MAX_DEPTH = 64
/** As one string, the content would be in memory a second time. */
const CHUNK_BYTES = 2 ** 16
/** As many as a worksheet holds. */
const MAX_COLUMNS = 2 ** 14
/** How LibreOffice names a hidden copy of the cells that formulas take from another file. */
const OTHER_FILE = /^'.*'#/s
const DOCUMENT_END = /<\/office:document-content>\s*$/

/** Where each element that holds cells or their text may stand. Any other is skipped whole. */
type Place = 'document' | 'spreadsheet' | 'table' | 'row' | 'cell' | 'text' | 'skipped'

const ROW_GROUPS = ['table:table-header-rows', 'table:table-row-group', 'table:table-rows']
const INLINE_TEXT = ['text:span', 'text:a', 'text:date', 'text:sheet-name', 'text:title']

export function readOdsSheets(content: Uint8Array): Sheet[] {
  const decoder = new TextDecoder()
  if (!DOCUMENT_END.test(decoder.decode(content.subarray(-1000))))
    throw new Error('the content is cut short')
  const reader = new TableReader()
  const parser = new Parser(reader, { xmlMode: true })
  for (let at = 0; at < content.length; at += CHUNK_BYTES)
    parser.write(decoder.decode(content.subarray(at, at + CHUNK_BYTES), { stream: true }))
  parser.end()
  if (reader.sheets.length > 0) return reader.sheets
  throw invalidFile('The file is a document, but not a spreadsheet. Save the table as xlsx or CSV.')
}

class TableReader {
  readonly sheets: { name: string; rows: SheetRow[] }[] = []
  readonly #places: Place[] = ['document']
  /** Over all tables, with repeats. */
  readonly #totals = { rows: 0, cells: 0, characters: 0 }
  #rowsRead = 0
  #row = { cells: [] as Cell[], repeats: 1, emptyCells: 0 }
  #attributes: Attributes = {}
  #shown: string | undefined

  onopentag(name: string, attributes: Attributes): void {
    const place = this.#enter(this.#places[this.#places.length - 1], name, attributes)
    if (this.#places.push(place) > MAX_DEPTH) throw new Error('elements are nested too deeply')
  }

  ontext(text: string): void {
    if (this.#places.at(-1) === 'text') this.#shown += text
  }

  onclosetag(): void {
    const place = this.#places.pop()
    if (place === 'cell') this.#endCell()
    else if (place === 'row') this.#endRow()
  }

  #enter(parent: Place, name: string, attributes: Attributes): Place {
    if (parent === 'document') return name === 'office:spreadsheet' ? 'spreadsheet' : parent
    if (parent === 'spreadsheet' && name === 'table:table') {
      const title = attributes['table:name'] ?? ''
      if (OTHER_FILE.test(title)) return 'skipped'
      if (this.sheets.push({ name: title, rows: [] }) > MAX_PARTS)
        throw new Error('too many tables')
      this.#rowsRead = 0
      return 'table'
    }
    if (parent === 'table' && ROW_GROUPS.includes(name)) return 'table'
    if (parent === 'table' && name === 'table:table-row') {
      const repeats = countOf(attributes['table:number-rows-repeated'])
      this.#row = { cells: [], repeats, emptyCells: 0 }
      return 'row'
    }
    if (parent === 'row' && (name === 'table:table-cell' || name === 'table:covered-table-cell')) {
      this.#attributes = attributes
      this.#shown = undefined
      return 'cell'
    }
    if (parent === 'cell' && (name === 'text:p' || name === 'text:h')) {
      this.#shown = this.#shown === undefined ? '' : `${this.#shown}\n`
      return 'text'
    }
    return parent === 'text' ? this.#enterText(name, attributes) : 'skipped'
  }

  #enterText(name: string, attributes: Attributes): Place {
    if (name === 'text:s') {
      const spaces = countOf(attributes['text:c'])
      this.#spend(0, spaces)
      this.#shown += ' '.repeat(spaces)
    } else if (name === 'text:tab') this.#shown += '\t'
    else if (name === 'text:line-break') this.#shown += '\n'
    return INLINE_TEXT.includes(name) ? 'text' : 'skipped'
  }

  /** Empty cells and rows are repeated to the sheet's edge, so they only count before a filled one. */
  #endCell(): void {
    const row = this.#row
    const repeats = countOf(this.#attributes['table:number-columns-repeated'])
    const cell = odsCell(this.#attributes, this.#shown)
    if (cell === '') {
      row.emptyCells += repeats
      return
    }
    checkRowCount(this.#rowsRead + row.repeats)
    this.#spend(
      (row.emptyCells + repeats) * row.repeats,
      cellText(cell).length * repeats * row.repeats,
    )
    if (row.cells.length + row.emptyCells + repeats > MAX_COLUMNS)
      throw new Error('a row is too wide')
    for (; row.emptyCells > 0; row.emptyCells--) row.cells.push('')
    for (let i = 0; i < repeats; i++) row.cells.push(cell)
  }

  #endRow(): void {
    const { cells, repeats } = this.#row
    const { rows } = this.sheets[this.sheets.length - 1]
    if (cells.length > 0) {
      this.#totals.rows += repeats
      checkRowCount(this.#totals.rows)
      for (let i = 1; i <= repeats; i++) rows.push({ number: this.#rowsRead + i, cells })
    }
    this.#rowsRead += repeats
  }

  #spend(cells: number, characters: number): void {
    this.#totals.cells += cells
    this.#totals.characters += characters
    checkWorkbookCells(this.#totals.cells)
    checkTextLength(this.#totals.characters)
  }
}

function countOf(attribute = '1'): number {
  if (/^[1-9]\d{0,9}$/.test(attribute)) return Number(attribute)
  throw new Error('a count is malformed')
}
