import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { expect, it } from 'vitest'
import { readWorkbook } from '../../ts/formats/sheets/workbook.js'
import { failure } from '../support/errors.js'
import { xlsxFile } from './support/xlsx-file.js'

const SHEET = 'xl/worksheets/0.xml'
const DAMAGED = failure('INVALID_FILE', /damaged/)
const TOO_LARGE = failure('LIMIT_EXCEEDED', /more than/)

function edited(file: Uint8Array, path: string, edit: (xml: string) => string): Uint8Array {
  const parts = unzipSync(file)
  return zipSync({ ...parts, [path]: strToU8(edit(strFromU8(parts[path]))) })
}

/** 16,384 columns of 1,100 rows, which is just over the limit. */
const spanning = (cell: string) =>
  xlsxFile({ Data: `<row r="1">${cell}</row><row r="1100"><c r="A1100"><v>1</v></c></row>` })

it.each([
  ['a bracket in an attribute', '<c x=">" r="XFD1"><v>1</v></c>'],
  ['an address in an attribute', `<c x=" r='A1'" r="XFD1"><v>1</v></c>`],
  ['an odd prefix', '<a-b:c r="XFD1"><v>1</v></a-b:c>'],
  ['many addresses', `<c ${'r="A1" '.repeat(20)}/>`],
])('refuses a cell with %s, which could hide its place', async (_, cell) => {
  await expect(readWorkbook(spanning(cell))).rejects.toThrow(DAMAGED)
})

it.each([
  [
    'an empty sheetData',
    (xml: string) => xml.replace('<sheetData>', '<sheetData/>').replace('</sheetData>', ''),
  ],
  ['an odd prefix on sheetData', (xml: string) => xml.replaceAll('sheetData', 'a-b:sheetData')],
])('counts the cells after %s', async (_, edit) => {
  const file = edited(spanning('<c r="XFD1"><v>1</v></c>'), SHEET, edit)
  await expect(readWorkbook(file)).rejects.toThrow(TOO_LARGE)
})

it('counts rows that have no number', async () => {
  const file = xlsxFile({ Data: '<row/>'.repeat(2 ** 20 + 1) })
  await expect(readWorkbook(file)).rejects.toThrow(TOO_LARGE)
})

it('refuses a worksheet that is listed twice, and an endless list of parts', async () => {
  const file = xlsxFile({ Data: [[1]] })
  const twice = edited(file, 'xl/workbook.xml', (xml) => xml.replace(/<sheet .*?>/, '$&$&'))
  const endless = edited(file, 'xl/_rels/workbook.xml.rels', (xml) =>
    xml.replace(/<Relationship .*?>/, (link) => link.repeat(10_001)),
  )
  for (const each of [twice, endless]) await expect(readWorkbook(each)).rejects.toThrow(DAMAGED)
})

it('counts a shared string each time that a cell uses it', async () => {
  const cells = Array.from({ length: 257 }, () => [{ raw: 't="s"><v>0</v>' }])
  const strings = strToU8(`<sst><si><t>${'a'.repeat(2 ** 20)}</t></si></sst>`)
  const file = zipSync({ ...unzipSync(xlsxFile({ Data: cells })), 'xl/sharedStrings.xml': strings })
  await expect(readWorkbook(file)).rejects.toThrow(failure('LIMIT_EXCEEDED', /characters/))
})

it('never gives other numbers after a bit has flipped', async () => {
  const parts = unzipSync(xlsxFile({ Data: [[1234567], [7654321]] }))
  const file = Buffer.from(zipSync(parts, { level: 0 }))
  expect((await readWorkbook(file))[0].rows[1].cells).toEqual([{ digits: '7654321' }])
  file[file.indexOf('7654321')] ^= 1
  await expect(readWorkbook(file)).rejects.toThrow(DAMAGED)
})

it('reads the attributes that spreadsheets write', async () => {
  const row = '<row r="1" spans="1:2 4:4" ht="12.75" customHeight="1" x14ac:dyDescent="0.25">'
  const file = xlsxFile({ Data: `${row}<c r='A1'\n t="str" ><v>a</v></c><c r="B1" /></row>` })
  expect((await readWorkbook(file))[0].rows).toEqual([{ number: 1, cells: ['a'] }])
})
