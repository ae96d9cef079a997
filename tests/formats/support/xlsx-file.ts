import { strToU8, zipSync } from 'fflate'
import { cellAddress } from '../../../ts/formats/sheets/sheet.js'

/** `raw` is what follows a cell's address, such as `t="e"><v>#REF!</v>`. */
export type XlsxCell = string | number | boolean | null | { raw: string }

const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships'

function cellXml(cell: XlsxCell, address: string): string {
  if (cell === null) return ''
  if (typeof cell === 'object') return `<c r="${address}" ${cell.raw}</c>`
  if (typeof cell === 'string') return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`
  return `<c r="${address}" t="${typeof cell === 'boolean' ? 'b' : 'n'}"><v>${Number(cell)}</v></c>`
}

function rowXml(cells: readonly XlsxCell[], index: number): string {
  const filled = cells.map((cell, position) => cellXml(cell, cellAddress(index + 1, position)))
  return `<row r="${index + 1}">${filled.join('')}</row>`
}

/** Each worksheet is its rows, or their XML. */
export function xlsxFile(worksheets: Record<string, readonly XlsxCell[][] | string>): Uint8Array {
  const sheets = Object.entries(worksheets)
  const names = sheets.map(
    ([name], at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="s${at}"/>`,
  )
  const links = sheets.map(
    (_, at) =>
      `<Relationship Id="s${at}" Type="${RELATIONS}/worksheet" Target="worksheets/${at}.xml"/>`,
  )
  const parts = [
    [
      'xl/workbook.xml',
      `<workbook xmlns:r="${RELATIONS}"><sheets>${names.join('')}</sheets></workbook>`,
    ],
    ['xl/_rels/workbook.xml.rels', `<Relationships>${links.join('')}</Relationships>`],
    ...sheets.map(([, rows], at) => {
      const xml = typeof rows === 'string' ? rows : rows.map(rowXml).join('')
      return [`xl/worksheets/${at}.xml`, `<worksheet><sheetData>${xml}</sheetData></worksheet>`]
    }),
  ]
  return zipSync(Object.fromEntries(parts.map(([path, xml]) => [path, strToU8(xml)])))
}
