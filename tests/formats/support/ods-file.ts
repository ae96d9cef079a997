import { strToU8, zipSync } from 'fflate'

export const odsText = (text: string, attributes = '') =>
  `<table:table-cell office:value-type="string" ${attributes}><text:p>${text}</text:p></table:table-cell>`

export const odsNumber = (value: number | string, attributes = '') =>
  `<table:table-cell office:value-type="float" office:value="${value}" ${attributes}/>`

export const odsRow = (cells: string, attributes = '') =>
  `<table:table-row ${attributes}>${cells}</table:table-row>`

/** Each worksheet is the XML of its rows. */
export function odsFile(worksheets: Record<string, string>, kind = 'spreadsheet'): Uint8Array {
  const tables = Object.entries(worksheets).map(
    ([name, rows]) => `<table:table table:name="${name}">${rows}</table:table>`,
  )
  const body = `<office:body><office:${kind}>${tables.join('')}</office:${kind}></office:body>`
  return zipSync(
    {
      mimetype: strToU8(`application/vnd.oasis.opendocument.${kind}`),
      'content.xml': strToU8(`<office:document-content>${body}</office:document-content>`),
    },
    { mtime: '2020-01-01' },
  )
}
