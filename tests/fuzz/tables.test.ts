import * as lookup from 'cipherloom/lookup'
import * as statistics from 'cipherloom/statistics'
import { unzipSync, zipSync } from 'fflate'
import { readTable } from '../../dist/cli/builders/table-file.js'
import { readInputs } from '../../dist/formats/inputs.js'
import { SUB_CONTROLS } from '../../dist/protocols/statistics/study/cis.js'
import { npyFile } from '../formats/support/npy-file.js'
import { odsFile, odsNumber, odsRow, odsText } from '../formats/support/ods-file.js'
import { xlsxFile } from '../formats/support/xlsx-file.js'
import { always, type Dice, fuzz, pick, type Target } from './support/campaign.js'
import { mutateBytes, mutateText } from './support/mutate-bytes.js'

const ROWS = [
  ['Losses of 2024'],
  ['id', 'loss', 'insured', 'sector'],
  ['a', 1200.5, 'yes', 'bank'],
  ['007', -3, 'no', 'shop'],
  ['c', '$4,000.00', true, 'bank'],
]
const STUDY = {
  parties: 3,
  columns: {
    loss: { min: -10, max: 1e6, decimals: 2, default: 0 },
    insured: { type: 'yes/no' },
    sector: { categories: ['bank', 'shop'] },
  },
  variances: ['loss'],
  groups: ['sector'],
} as const
const LOSSES = [
  ['loss (USD)', ...[1, 2, 3, 4, 5].map((at) => `sub-control ${at}`)],
  [12_000, 'CIS 1.1', 'CIS 2.10', '3.2'],
]
const ADOPTION = [['sub-control', 'implemented'], ...SUB_CONTROLS.map((id) => [`CIS ${id}`, 'Yes'])]

const csvOf = (rows: unknown[][], mark = ',') =>
  rows
    .map((row) => row.map((cell) => (String(cell).includes(',') ? `"${cell}"` : cell)).join(mark))
    .join('\r\n')

/** A fixed date, so that a case gives the same archive on every day. */
const zip = (parts: Record<string, Uint8Array>) => zipSync(parts, { mtime: '2020-01-01' })

/** With shared strings, a formula and a date style, as spreadsheets write them. */
function workbook(): Uint8Array {
  const last = [
    { raw: 't="s"><v>0</v>' },
    { raw: '><f>1+1</f><v>2</v>' },
    false,
    { raw: 't="s"><v>1</v>' },
    { raw: 's="1"><v>45000</v>' },
  ]
  return zip({
    ...unzipSync(xlsxFile({ Notes: [['none']], Data: [...ROWS, last] })),
    'xl/sharedStrings.xml': Buffer.from(
      '<sst count="2"><si><t>d</t></si><si><r><t>sh</t></r><r><t>op</t></r></si></sst>',
    ),
    'xl/styles.xml': Buffer.from(
      '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>',
    ),
  })
}

/** With repeats, as spreadsheets write them. */
function openDocument(): Uint8Array {
  const rest = '<table:table-cell table:number-columns-repeated="1019"/>'
  const rows = ROWS.map((row, at) => {
    const cells = row.map((cell) =>
      typeof cell === 'number' ? odsNumber(cell) : odsText(`<text:s text:c="2"/>${cell}`),
    )
    return odsRow(cells.join('') + rest, at === 2 ? 'table:number-rows-repeated="2"' : '')
  })
  return odsFile({ Data: rows.join('') })
}

function mutate(bytes: Uint8Array, dice: Dice): Uint8Array {
  if (dice(5) === 0) return mutateBytes(bytes, dice)
  const edit = (text: Uint8Array) => mutateText(dice(3) ? text : mutateText(text, dice), dice)
  if (Buffer.from(bytes).toString('latin1', 0, 2) !== 'PK') return edit(bytes)
  const parts = unzipSync(bytes)
  const name = pick(dice, [
    pick(dice, Object.keys(parts)),
    'content.xml' in parts ? 'content.xml' : 'xl/worksheets/1.xml',
  ])
  return zip({ ...parts, [name]: edit(parts[name]) })
}

const studyTarget = (
  name: string,
  cases: number,
  file: Uint8Array,
  study: object = STUDY,
): Target => ({
  name: `a study's ${name}`,
  cases,
  run: async ({ forge }) =>
    statistics.resultsToCsv((await statistics.preview(study, forge(file))).results),
})

const tableTarget = (name: string, file: Uint8Array): Target => ({
  name: `a lookup table's ${name}`,
  cases: 30,
  async run({ forge, use }) {
    const { key, rows } = await readTable(forge(file), 'id', undefined)
    await use(async () => (await lookup.compile(rows, { key })).toBytes())
  },
})

const inputsTarget = (name: string, file: Uint8Array): Target => ({
  name: `inputs in ${name}`,
  cases: 100,
  run: ({ forge }) => readInputs(forge(file), name, { shape: [2], range: [-9, 9] }),
})

const csv = Buffer.from(csvOf(ROWS))
fuzz(always(mutate), [
  studyTarget('CSV', 100, csv),
  studyTarget('UTF-16 text', 20, Buffer.from(`\ufeff${csvOf(ROWS, '\t')}`, 'utf16le')),
  studyTarget('xlsx', 50, workbook()),
  studyTarget('ods', 50, openDocument()),
  studyTarget('CIS losses', 30, Buffer.from(csvOf(LOSSES, ';')), {
    parties: 3,
    template: 'cis-losses',
  }),
  studyTarget('CIS adoption', 20, Buffer.from(csvOf(ADOPTION)), {
    parties: 3,
    template: 'cis-adoption',
  }),
  tableTarget('CSV', csv),
  tableTarget('xlsx', workbook()),
  inputsTarget('x.csv', Buffer.from('a,b\n1,2.5\n-3,4e0\n')),
  inputsTarget(
    'x.xlsx',
    zip(
      unzipSync(
        xlsxFile({
          Empty: [],
          Data: [
            ['a', 'b'],
            [1, 2.5],
          ],
        }),
      ),
    ),
  ),
  inputsTarget('x.json', Buffer.from('[[1, 2.5], [-3, 4]]')),
  inputsTarget('x.npy', npyFile({ descr: '<f4', shape: [2, 2], data: new Uint8Array(16) })),
])
