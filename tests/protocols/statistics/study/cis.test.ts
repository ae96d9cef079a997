import { expect, it } from 'vitest'
import { checkStudy } from '../../../../ts/protocols/statistics/study/definition.js'
import { templateCsv } from '../../../../ts/protocols/statistics/study/results.js'
import { xlsxFile } from '../../../formats/support/xlsx-file.js'
import { failure } from '../../../support/errors.js'
import { pool, preview } from './support.js'

const ADOPTION = { template: 'cis-adoption', parties: 3 } as const
const LOSSES = { template: 'cis-losses', parties: 2 } as const
const BLANK = templateCsv(checkStudy(ADOPTION))
const HEADER = templateCsv(checkStudy(LOSSES))

const answers = (...adopted: string[]) =>
  BLANK.replace(/CIS ([\d.]+),/g, (line, id) => line + (adopted.includes(id) ? 'Yes' : 'No'))

it('gives the rate of each of the 171 sub-controls', async () => {
  const bare = answers('2.10', '20.8').replaceAll('CIS ', '')
  const { adoption = [] } = (await pool(ADOPTION, [answers('2.1', '2.10'), bare])).results
  expect(adoption).toHaveLength(171)
  expect(adoption.filter(({ parties }) => parties > 0)).toEqual([
    { subControl: '2.1', parties: 1, rate: 0.5 },
    { subControl: '2.10', parties: 2, rate: 1 },
    { subControl: '20.8', parties: 1, rate: 0.5 },
  ])
})

it.each([
  [BLANK, 'OUT_OF_RANGE', /B2.*Yes or No/],
  [answers().replace('CIS 2.10', '2.1'), 'INVALID_FILE', /A19.*"CIS 2.10"/],
  [answers().replace('CIS 3.3,No', ''), 'INVALID_FILE', /No row answers for CIS 3.3/],
  [answers().replace('CIS 1.8', 'CIS 1.9'), 'OUT_OF_RANGE', /A9/],
  [`${HEADER}5000,1.1`, 'INVALID_FILE', /B1.*"sub-control", "implemented"/],
] as const)('refuses questionnaire %#', async (sheet, code, message) => {
  await expect(preview(ADOPTION, sheet)).rejects.toThrow(failure(code, message))
})

it('shares each loss from USD 5,000 up exactly', async () => {
  const { results, tallies } = await pool(LOSSES, [
    `${HEADER}10000,1.1,1.2,CIS 2.1\n4999.99,1.1`,
    `${HEADER}"$5,000",1.1,2.1,2.10,20.7,20.8`,
  ])
  expect(results).toMatchObject({ rows: 2, totals: { loss: '15000.00' }, means: { loss: 7500 } })
  expect(results.losses?.slice(0, 3)).toEqual([
    { subControl: '1.1', loss: '4333.33', sixtieths: '26000000' },
    { subControl: '1.2', loss: '3333.33', sixtieths: '20000000' },
    { subControl: '1.3', loss: '0.00', sixtieths: '0' },
  ])
  expect(tallies[0].notes).toEqual([expect.stringMatching(/1 incident below USD 5,000/)])
})

it.each([
  [`${HEADER}5000,2.1`, /B2.*may be 2.10/],
  [xlsxFile({ Data: [HEADER.trim().split(','), [5000, '2.1', 7.1]] }), /C2.*may be 7.10/],
  [`${HEADER}5000,1.1,CIS 1.1`, /C2.*twice/],
  [`${HEADER}5000`, /B2.*Name a failed/],
  [`${HEADER}€5000,1.1`, /A2.*US dollars/],
  [`${HEADER.trim()},sub-control 6\n5000,1.1`, /up to five/],
])('refuses incidents %#', async (sheet, message) => {
  await expect(preview(LOSSES, sheet)).rejects.toThrow(failure('INVALID_FILE', message))
})
