import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { expect, it } from 'vitest'
import { readWorkbook } from '../../ts/formats/sheets/workbook.js'
import { failure } from '../support/errors.js'
import { Random } from '../support/random.js'
import { odsFile, odsNumber, odsRow, odsText } from './support/ods-file.js'
import { xlsxFile } from './support/xlsx-file.js'

const rowsOf = async (xml: string) => (await readWorkbook(odsFile({ Data: xml })))[0].rows
const cell = (attributes: string, inner = '') =>
  `<table:table-cell ${attributes}>${inner}</table:table-cell>`
const across = (count: number | string) => `table:number-columns-repeated="${count}"`
const down = (count: number | string) => `table:number-rows-repeated="${count}"`
const FORMULA = 'table:formula="of:=A1"'

it.each([
  ['office:value-type="percentage" office:value="0.05"', '5%', { digits: '0.05' }],
  ['office:value-type="currency" office:value="-1234.5"', '-1.234,50 €', { digits: '-1234.5' }],
  ['office:value-type="float" office:value="1E+021"', '1E+21', { digits: '1e+21' }],
  ['office:value-type="float"', '7', '#UNCALCULATED'],
  ['office:value-type="boolean" office:boolean-value="true"', 'WAHR', 'TRUE'],
  ['office:value-type="boolean" office:boolean-value="false"', 'FALSCH', 'FALSE'],
  ['office:value-type="date" office:date-value="2020-04-01T00:00:00"', '1.4.20', '2020-04-01'],
  ['office:value-type="time" office:time-value="PT14H30M00S"', '2:30 PM', '14:30:00'],
  [`${FORMULA} office:value-type="string" office:string-value=""`, '#DIV/0!', '#DIV/0!'],
  [`${FORMULA} office:value-type="float" office:value="0"`, 'Err:502', 'Err:502'],
  [`${FORMULA} office:value-type="float" office:value="2"`, '2.00', { digits: '2' }],
  [`${FORMULA} office:value-type="float" office:value="1"`, 'TRUE', 'TRUE'],
  [`${FORMULA} office:value-type="float" office:value="123"`, 'ID:123', { digits: '123' }],
  [
    `${FORMULA} office:value-type="float" office:value="0" calcext:value-type="float"`,
    'ID:000',
    { digits: '0' },
  ],
  ['office:value-type="boolean" office:boolean-value="5"', 'WAHR', { digits: '5' }],
  ['', ' 007 ', '007'],
  ['', 'a <text:s text:c="2"/><text:span>b</text:span> &amp;<text:tab/>c', 'a   b &\tc'],
  ['', 'one</text:p><text:p>two', 'one\ntwo'],
])('reads a cell with %s that shows %s', async (attributes, shown, value) => {
  const rows = await rowsOf(odsRow(cell(attributes, `<text:p>${shown}</text:p>`)))
  expect(rows).toEqual([{ number: 1, cells: [value] }])
})

it('reads text that is longer than what is decoded at once', async () => {
  const text = 'é😀&'.repeat(50_000)
  expect((await rowsOf(odsRow(odsText(text.replaceAll('&', '&amp;')))))[0].cells).toEqual([text])
})

it('tells a formula without a value from one that gives empty text', async () => {
  const rows = await rowsOf(odsRow(cell(FORMULA, '<text:p/>') + cell(FORMULA)))
  expect(rows[0].cells).toEqual(['', '#UNCALCULATED'])
})

it('leaves out comments and drawings, and keeps merged cells and grouped rows in place', async () => {
  const comment = '<office:annotation><text:p>check this</text:p></office:annotation>'
  const drawing = `<draw:frame><table:table>${odsRow(odsNumber(9))}</table:table></draw:frame>`
  const merged = `${cell('', `${comment}<text:p>a</text:p>${drawing}`)}<table:covered-table-cell/>`
  const rows = await rowsOf(
    `<table:table-header-rows>${odsRow(merged + odsText('c'))}</table:table-header-rows>` +
      `<table:table-row-group><table:table-row-group>${odsRow(odsText('d'))}</table:table-row-group></table:table-row-group>`,
  )
  expect(rows).toEqual([
    { number: 1, cells: ['a', '', 'c'] },
    { number: 2, cells: ['d'] },
  ])
})

it('leaves out the hidden copy of another file', async () => {
  const rows = odsRow(odsNumber(1))
  const sheets = await readWorkbook(odsFile({ "'file:///other.ods'#Data": rows, Own: rows }))
  expect(sheets.map(({ name }) => name)).toEqual(['Own'])
})

it('counts the rows of all worksheets together', async () => {
  const rows = odsRow(odsNumber(1), down(2 ** 19 + 1))
  await expect(readWorkbook(odsFile({ A: rows, B: rows }))).rejects.toThrow(
    failure('LIMIT_EXCEEDED', /rows/),
  )
})

it('gives what the xlsx reader gives for seeded tables with repeats', async () => {
  const random = new Random(12)
  for (let trial = 0; trial < 50; trial++) {
    const grid: (string | number | null)[][] = []
    let xml = ''
    for (const rowRepeats of random.ints(6, 1, 3)) {
      const cells: (string | number | null)[] = []
      let rowXml = ''
      for (const repeats of random.ints(3, 1, 3)) {
        const value = [null, null, 'text', -2.5][random.ints(1, 0, 3)[0]]
        cells.push(...new Array(repeats).fill(value))
        if (value === null) rowXml += cell(across(repeats))
        else if (typeof value === 'string') rowXml += odsText(value, across(repeats))
        else rowXml += odsNumber(value, across(repeats))
      }
      grid.push(...new Array(rowRepeats).fill(cells))
      xml += odsRow(rowXml + cell(across(16_000)), down(rowRepeats))
    }
    xml += odsRow(cell(across(16_384)), down(1_048_000))
    expect(await readWorkbook(odsFile({ A: xml, B: xml }))).toEqual(
      await readWorkbook(xlsxFile({ A: grid, B: grid })),
    )
  }
})

it.each([
  ['rows', odsRow(odsNumber(1), down(2 ** 20 + 1))],
  ['rows', odsRow('', down(2 ** 20)) + odsRow(odsNumber(1))],
  ['cells', odsRow(odsNumber(1, across(2 ** 24 + 1)))],
  ['cells', odsRow(cell(across(16_383)) + odsNumber(1), down(1025))],
  ['characters', odsRow(odsText('a<text:s text:c="9999999999"/>b'))],
  ['characters', odsRow(odsText('a'.repeat(300)), down(2 ** 20))],
])('refuses a small file of too many %s', async (what, xml) => {
  await expect(rowsOf(xml)).rejects.toThrow(failure('LIMIT_EXCEEDED', new RegExp(`\\d ${what}`)))
})

it('refuses damaged files and other documents', async () => {
  const content = strFromU8(unzipSync(odsFile({ Data: odsRow(odsNumber(1)) }))['content.xml'])
  for (const file of [
    zipSync({ 'content.xml': strToU8(content.slice(0, -40)) }),
    odsFile({ Data: odsRow(odsNumber(1), down(-1)) }),
    odsFile({ Data: odsRow(odsText('a', across(2 ** 14 + 1))) }),
    odsFile({ Data: '<a>'.repeat(100_000) }),
  ]) {
    await expect(readWorkbook(file)).rejects.toThrow(failure('INVALID_FILE', /damaged/))
  }
  await expect(readWorkbook(odsFile({ Data: odsRow(odsNumber(1)) }, 'text'))).rejects.toThrow(
    failure('INVALID_FILE', /not a spreadsheet/),
  )
})
