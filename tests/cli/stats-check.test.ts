import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { afterAll, expect, it } from 'vitest'
import { odsFile, odsNumber, odsRow, odsText } from '../formats/support/ods-file.js'
import { xlsxFile } from '../formats/support/xlsx-file.js'
import { runToEnd } from '../support/processes.js'

const MAIN = resolve('dist/cli/main.js')
const folder = mkdtempSync(join(tmpdir(), 'cipherloom-stats-'))
afterAll(() => rmSync(folder, { recursive: true }))

const columns = { loss: { min: -1e6, max: 1e6, decimals: 2 } }
const grouped = { columns: { ...columns, region: { categories: ['North'] } }, groups: ['region'] }
const files = {
  'study.json': JSON.stringify({ parties: 5, columns }),
  'grouped.json': JSON.stringify({ parties: 5, ...grouped }),
  'sheet.csv': 'region;loss\nNorth;1.230\n',
  'comma.json': '{\n  "parties": 5,\n}',
  'near.csv': 'customer,net losses (EUR)\nAda,1\n',
  'script.xlsx': xlsxFile({ May: [['loss'], [1], [{ raw: '><f>A2*2</f><v/>' }]] }),
  'book.ods': odsFile({ June: odsRow(odsText('Loss')) + odsRow(odsNumber(1234.5)) }),
  'book.xlsx': xlsxFile({ May: [['loss'], [1]], June: [['loss'], [1234.5]] }),
}
for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content)

const check = (command: string) =>
  runToEnd(process.execPath, [MAIN, 'stats', 'check', ...command.split(' ')], folder)

it.each(['book.xlsx', 'book.ods'])('prints one JSON value for %s', async (file) => {
  const { stdout } = await check(`study.json ${file} --worksheet June --json`)
  expect(JSON.parse(stdout)).toEqual({
    rows: 1,
    totals: { loss: '1234.50' },
    means: { loss: 1234.5 },
    contributors: 1,
  })
})

it('prints tables', async () => {
  const { stdout } = await check('grouped.json sheet.csv --decimal-mark ,')
  expect(stdout).toContain(
    'region  rows  total loss  mean loss\nNorth      1     1230.00       1230\n',
  )
})

it.each([
  [
    'study.json sheet.csv',
    /^error: sheet.csv: Cell B2 \("loss"\) is "1.230", which could mean.*\n$/,
  ],
  ['sheet.csv study.json', /^error: sheet.csv: A study is a JSON file.*\n$/],
  ['comma.json sheet.csv', /not valid JSON: .*line 3\b.*\n$/],
  ['study.json near.csv', /Cell B1 is "net losses \(EUR\)", and no column is headed "loss".*\n$/],
  ['study.json script.xlsx', /Cell A3 .* is a formula that was saved without its value.*\n$/],
])('fails in one line on %s', async (command, message) => {
  expect(await check(command)).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(message),
  })
})
