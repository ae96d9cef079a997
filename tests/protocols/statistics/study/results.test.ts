import { readFileSync } from 'node:fs'
import Papa from 'papaparse'
import { expect, it } from 'vitest'
import { cellBits } from '../../../../ts/protocols/statistics/study/cells.js'
import {
  checkStudy,
  type StudyDefinition,
} from '../../../../ts/protocols/statistics/study/definition.js'
import {
  resultsOf,
  resultsToCsv,
  templateCsv,
} from '../../../../ts/protocols/statistics/study/results.js'
import { failure } from '../../../support/errors.js'
import { Random } from '../../../support/random.js'
import { LOSS, pool, preview } from './support.js'

const STUDY: StudyDefinition = {
  parties: 4,
  maxRows: 30,
  columns: {
    y: LOSS,
    a: { min: -50, max: 50, decimals: 1 },
    b: { min: 1, max: 11 },
    flag: { type: 'yes/no' },
    side: { categories: ['L', 'M', 'R'] },
  },
  variances: ['y'],
  histograms: [{ column: 'b', bins: 3 }],
  groups: [{ by: ['side', 'flag'], totals: ['y'] }],
  covariances: ['y', 'a'],
  regressions: [{ of: 'y', on: ['a', 'b', 'flag'] }],
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)
const dollars = (rows: { y: number }[]) =>
  (sum(rows.map(({ y }) => Math.round(y * 100))) / 100).toFixed(2)

it.each(Array.from({ length: 25 }, (_, seed) => seed))(
  'pools any split of table %i',
  async (seed) => {
    const random = new Random(seed)
    const rows = Array.from({ length: random.int(15, 30) }, () => ({
      y: random.int(-1e8, 1e8) / 100,
      a: random.int(-500, 500) / 10,
      b: random.int(1, 11),
      flag: random.flag(),
      side: random.pick(['L', 'M', 'R']),
      party: random.int(0, 3),
    }))
    const { results } = await pool(
      STUDY,
      [0, 1, 2, 3].map((at) => rows.filter(({ party }) => party === at)),
    )
    expect({ ...results, contributors: 1, notes: '' }).toEqual(await preview(STUDY, rows))

    expect(results.totals.y).toBe(dollars(rows))
    const [meanY, meanA] = [sum(rows.map(({ y }) => y)), sum(rows.map(({ a }) => a))].map(
      (total) => total / rows.length,
    )
    const squares = sum(rows.map(({ y }) => (y - meanY) ** 2))
    const products = sum(rows.map(({ y, a }) => (y - meanY) * (a - meanA)))
    expect(results.means.y).toBeCloseTo(meanY, 6)
    expect(Number(results.variances?.y) / squares).toBeCloseTo(1 / (rows.length - 1), 12)
    expect(results.covariances?.a.y).toBeCloseTo(products / (rows.length - 1), 4)
    const between = (low: number, high: number) =>
      rows.filter(({ b }) => b >= low && b <= high).length
    expect(results.histograms).toEqual([
      {
        column: 'b',
        edges: ['1', '5', '8', '11'],
        counts: [between(1, 4), between(5, 7), between(8, 11)],
      },
    ])
    expect(results.counts?.side[2]).toEqual({
      category: 'R',
      rows: rows.filter(({ side }) => side === 'R').length,
    })
    expect(results.groups?.[0].groups).toMatchObject(
      ['L', 'M', 'R'].flatMap((side) =>
        ['No', 'Yes'].map((flag) => {
          const members = rows.filter((row) => row.side === side && row.flag === (flag === 'Yes'))
          return { key: [side, flag], rows: members.length, totals: { y: dollars(members) } }
        }),
      ),
    )

    // Least squares leaves residuals that are orthogonal to every predictor.
    const [{ intercept, slopes, rSquared }] = results.regressions ?? []
    const weights = [intercept, slopes.a, slopes.b, slopes.flag].map(Number)
    const design = rows.map(({ a, b, flag }) => [1, a, b, Number(flag)])
    const residuals = rows.map(
      ({ y }, at) => y - sum(design[at].map((x, term) => x * weights[term])),
    )
    for (const term of weights.keys()) {
      expect(sum(residuals.map((residual, at) => residual * design[at][term]))).toBeCloseTo(0, 4)
    }
    expect(rSquared).toBeCloseTo(1 - sum(residuals.map((residual) => residual ** 2)) / squares, 12)
  },
)

it('fills its widths exactly when every party sends the most', async () => {
  const columns = { x: { min: -3, max: 5 } }
  const rows = Array(8).fill({ x: 5 })
  const { study, cells } = await pool({ parties: 2, maxRows: 8, columns, variances: ['x'] }, [
    rows,
    rows,
  ])
  expect(cells).toEqual([16n, 128n, 1024n])
  expect(cellBits(study)).toEqual([5, 8, 11])
  expect(() => resultsOf(study, [16n, 129n, 1024n], 2)).toThrow(failure('OUT_OF_RANGE', /ranges/))
})

it('keeps money and variance exact past the digits of a double', async () => {
  const study = { parties: 2, columns: { x: { min: 0, max: 1e21, decimals: 2 } }, variances: ['x'] }
  const results = await preview(study, 'x\n100000000000000000000.01\n100000000000000000000.03\n')
  expect(results).toMatchObject({
    totals: { x: '200000000000000000000.04' },
    variances: { x: 0.0002 },
  })
})

it('gives null where there is no answer', async () => {
  const row = (a: number) => ({ y: a * a, a, b: a + 1, flag: a > 2, side: 'L' })
  const none = { intercept: null, slopes: { a: null, b: null, flag: null }, rSquared: null }
  expect(await preview(STUDY, [1, 2, 3, 4, 5, 6].map(row))).toMatchObject({ regressions: [none] })
  expect(await preview(STUDY, [row(1)])).toMatchObject({ variances: { y: null }, means: { y: 1 } })
  expect(await preview(STUDY, [])).toMatchObject({ totals: { y: '0.00' }, means: { y: null } })
})

it('keeps __proto__ as a name', async () => {
  const study = JSON.parse('{ "parties": 2, "columns": { "__proto__": { "min": 0, "max": 9 } } }')
  for (const sheet of ['__proto__\n4\n', JSON.parse('[{ "__proto__": 4 }]')]) {
    expect(JSON.stringify((await preview(study, sheet)).totals)).toBe('{"__proto__":"4"}')
  }
})

it('exports no formulas, keeps negative numbers, and reads its own template', async () => {
  const columns = { '=1+1': LOSS, 'é;@a': { categories: ['+x', ' -y', 'a,"b"'] } }
  const study = { parties: 2, columns, groups: ['é;@a'] }
  const csv = resultsToCsv(await preview(study, `${templateCsv(checkStudy(study))}-12.5,+x\r\n`))
  const { data } = Papa.parse<string[]>(csv, { delimiter: ',' })
  expect(data).toContainEqual(['total', "'=1+1", '', '-12.50'])
  expect(data).toContainEqual(['count', "é;'@a", 'a,"b"', '0'])
  const cells = [...data.flat(), ...csv.split(/;|\r\n/)]
  expect(cells.filter((cell) => /^\s*[-+=@]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([])
})

it('makes a blank sheet from a definition too, and says what it takes otherwise', async () => {
  const definition = { parties: 2, columns: { loss: LOSS } }
  expect(templateCsv(definition)).toBe('loss\r\n')
  expect(() => templateCsv({ parties: 2 })).toThrow(failure('INVALID_ARGUMENT', /"columns"/))
  for (const given of [undefined, { results: await preview(definition, []), notes: [] }])
    expect(() => resultsToCsv(given)).toThrow(failure('INVALID_ARGUMENT', /results/))
})

const DATA = process.env.CIPHERLOOM_TEST_DATA

it.skipIf(!DATA)('pools the HHS breaches over seven parties', async () => {
  const text = readFileSync(`${DATA}/tables/hhs-breaches.csv`, 'utf8').trim()
  const [header, ...lines] = text.split(/\r?\n/)
  const { data } = Papa.parse<Record<string, string>>(text, { header: true })
  const [kind, people] = ['Covered.Entity.Type', 'Individuals.Affected']
  const categories = [...new Set(data.map((row) => row[kind]))]
  const columns = { [people]: { min: 0, max: 1e8 }, [kind]: { categories } }
  const part = (party: number) => [header, ...lines.filter((_, at) => at % 7 === party)].join('\n')
  const { results } = await pool(
    { parties: 7, columns, groups: [kind] },
    [0, 1, 2, 3, 4, 5, 6].map(part),
  )
  expect(results).toMatchObject({ rows: 1151, totals: { [people]: '41181144' } })
  expect(results.groups?.[0].groups.map(({ totals }) => Number(totals[people]))).toEqual(
    categories.map((name) =>
      sum(data.map((row) => (row[kind] === name ? Number(row[people]) : 0))),
    ),
  )
})
