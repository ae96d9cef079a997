import readWorkbook from 'read-excel-file/universal'
import {
  type Cell,
  cellText,
  checkTextLength,
  type Sheet,
  type SheetRow,
  storedNumber,
} from './sheet.js'
import { prepareWorkbook } from './xlsx-archive.js'

export async function readXlsxSheets(parts: Record<string, Uint8Array>): Promise<Sheet[]> {
  const archive = prepareWorkbook(parts).buffer as ArrayBuffer
  const worksheets = await readWorkbook(archive, { parseNumber: storedNumber })
  // The limit on cells counts each part once.
  if (new Set(worksheets.map(({ data }) => data)).size < worksheets.length)
    throw new Error('a worksheet is listed twice')
  const sheets = worksheets.map(({ sheet, data }) => ({ name: sheet, rows: toRows(data) }))
  let characters = 0
  for (const { rows } of sheets)
    for (const { cells } of rows) for (const cell of cells) characters += cellText(cell).length
  checkTextLength(characters)
  return sheets
}

function toRows(data: readonly (readonly unknown[])[]): SheetRow[] {
  const rows: SheetRow[] = []
  data.forEach((values, index) => {
    const length = values.findLastIndex((value) => value !== null) + 1
    if (length > 0) rows.push({ number: index + 1, cells: values.slice(0, length).map(toCell) })
  })
  return rows
}

function toCell(value: unknown): Cell {
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE'
  if (!(value instanceof Date)) return (value as Cell | null) ?? ''
  // The library rounds a day's fraction down, which makes 14:30 into 14:29:59.999.
  const time = value.getTime()
  const text = new Date((time + 1) % 1000 === 0 ? time + 1 : time).toJSON()
  // A time without a date is stored as one of day 0.
  return text?.replace(/^1899-12-30T/, '').replace(/(T00:00:00)?\.000Z$/, '') ?? '#DATE'
}
