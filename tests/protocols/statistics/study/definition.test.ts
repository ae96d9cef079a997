import { expect, it } from 'vitest'
import { cellBits } from '../../../../ts/protocols/statistics/study/cells.js'
import { checkStudy } from '../../../../ts/protocols/statistics/study/definition.js'
import { failure } from '../../../support/errors.js'
import { LOSS } from './support.js'

const smallest = { parties: 3, columns: { loss: LOSS } }
const labels = (count: number) => Array.from({ length: count }, (_, index) => `c${index}`)
const full = {
  parties: 3,
  columns: {
    loss: { ...LOSS, default: 0 },
    staff: { min: 0, max: 10 },
    insured: { type: 'yes/no', default: false },
    region: { categories: ['North', 'South'], default: 'North' },
  },
  variances: ['loss'],
  histograms: [{ column: 'staff', bins: 3 }],
  groups: ['region', { by: ['region', 'insured'], totals: [] }],
  covariances: ['loss', 'staff'],
  regressions: [{ of: 'loss', on: ['staff'] }],
}

it('fills in the defaults of the smallest study', () => {
  expect(checkStudy(smallest)).toMatchObject({
    names: ['Party 1', 'Party 2', 'Party 3'],
    threshold: 3,
    minParties: 3,
    maxRows: 1_000_000,
    columns: [{ name: 'loss', type: 'number', min: '-1000000.00', max: '1000000.00', decimals: 2 }],
    totals: ['loss'],
  })
})

it.each([smallest, full, { parties: 7, template: 'cis-losses' }])(
  'is stable through JSON %#',
  (given) => {
    const text = JSON.stringify(checkStudy(given))
    expect(JSON.stringify(checkStudy(JSON.parse(text)))).toBe(text)
  },
)

it('has cells only for what is asked, and for each sum once', () => {
  expect(cellBits(checkStudy(smallest))).toEqual([22, 50])
  const histogram = { ...smallest, totals: [], histograms: [{ column: 'loss', bins: 2 }] }
  expect(cellBits(checkStudy(histogram))).toEqual([22, 22, 22])
  // Rows, 3 sums, 2 counts, 3 products, 3 bins, 2 groups of 4, and 4 groups of 1.
  expect(cellBits(checkStudy(full))).toHaveLength(24)
})

it('keeps the widest cell at 240 bits or less', () => {
  const columns = { x: { min: -1e30, max: 1e30 } }
  const widest = checkStudy({ parties: 200, maxRows: 1e9, columns, variances: ['x'] })
  expect(Math.max(...cellBits(widest))).toBe(239)
})

it('takes 100,000 cells and no more', () => {
  const study = (count: number) => ({ parties: 2, columns: { a: { categories: labels(count) } } })
  expect(cellBits(checkStudy(study(99_999)))).toHaveLength(100_000)
  expect(() => checkStudy(study(100_000))).toThrow(failure('LIMIT_EXCEEDED', /100000 cells/))
})

it.each([
  [{ parties: 1 }, /parties must be an integer from 2 to 200/],
  [{ threshold: 4 }, /threshold must be an integer from 2 to 3/],
  [{ minParties: 1 }, /minParties/],
  [{ names: ['A', 'B'] }, /names must have 3 entries/],
  [{ names: ['A', 'B', ' a'] }, /twice/],
  [{ title: 'a\u202eb' }, /title must be one line/],
  [{ variance: ['loss'] }, /no option "variance"/],
  [{ columns: undefined }, /needs "columns"/],
  [{ columns: [null] }, /name of columns\[0\]/],
  [{ columns: { loss: { max: 1 } } }, /loss.min must be a number/],
  [{ columns: { loss: { min: 1, max: 1 } } }, /below its max/],
  [{ columns: { loss: { min: 0, max: 0.5 } } }, /0 decimals/],
  [{ columns: { loss: { min: 0, max: 1e31 } } }, /30 digits/],
  [{ columns: { loss: { min: 1, max: 2, default: 0 } } }, /default must be from/],
  [{ columns: { loss: LOSS, Loss: LOSS } }, /twice/],
  [{ variances: ['constructor'] }, /not among the columns/],
  [{ groups: ['loss'] }, /needs a category or yes\/no column/],
  [{ histograms: [{ column: 'loss', edges: [0, 1e6] }] }, /cover the column's range/],
  [{ regressions: [{ of: 'loss', on: ['loss'] }] }, /from itself/],
  [{ template: 'cis-losses' }, /Remove "columns"/],
])('refuses %j', (change, message) => {
  expect(() => checkStudy({ ...smallest, ...change })).toThrow(failure('INVALID_ARGUMENT', message))
})
