import { counted } from '../../formats/wording.js'
import { binLabel } from '../../protocols/statistics/study/export.js'
import type { Results } from '../../protocols/statistics/study/results.js'
import { formatNumber, lineUp } from '../output.js'

/** A heading row and the rows below it. */
type Grid = string[][]

const DIGITS = 6

/** One party's results or the joint ones. */
export function describeResults(results: Results): string[] {
  const { rows, contributors } = results
  const source = contributors > 1 ? ` from ${contributors} parties` : ''
  const grids = [
    columnGrid(results),
    ...distributionGrids(results),
    ...groupGrids(results),
    ...relationGrids(results),
    ...subControlGrids(results),
  ].filter((grid) => grid.length > 1)
  return [`${counted(rows, 'row')}${source}`, ...grids.flatMap((grid) => ['', ...lineUp(grid, 1)])]
}

function columnGrid({ totals, means, variances }: Results): Grid {
  const shownTotals = new Map(Object.entries(totals))
  const [shownMeans, shownVariances] = [means, variances ?? {}].map(
    (values) => new Map(Object.entries(values).map(([name, value]) => [name, shown(value)])),
  )
  const names = new Set([...shownTotals.keys(), ...shownVariances.keys()])
  const parts = [shownTotals, shownMeans, shownVariances]
  return [
    ['Column', 'total', 'mean', variances ? 'variance' : ''],
    ...[...names].map((name) => [name, ...parts.map((part) => part.get(name) ?? '')]),
  ]
}

function distributionGrids({ counts = {}, histograms = [] }: Results): Grid[] {
  return [
    ...Object.entries(counts).map(([column, categories]) => [
      [column, 'rows'],
      ...categories.map(({ category, rows }) => [category, String(rows)]),
    ]),
    ...histograms.map(({ column, edges, counts }) => [
      [column, 'rows'],
      ...counts.map((rows, bin) => [binLabel(edges, bin), String(rows)]),
    ]),
  ]
}

function groupGrids({ groups = [] }: Results): Grid[] {
  return groups.map(({ by, groups }) => {
    const names = Object.keys(groups[0].totals)
    return [
      [by.join(', '), 'rows', ...names.flatMap((name) => [`total ${name}`, `mean ${name}`])],
      ...groups.map(({ key, rows, totals, means }) => [
        key.join(', '),
        String(rows),
        ...names.flatMap((name) => [totals[name], shown(means[name])]),
      ]),
    ]
  })
}

function relationGrids({ covariances = {}, regressions = [] }: Results): Grid[] {
  const matrix = Object.entries(covariances).map(([name, row]) => [
    name,
    ...Object.values(row).map(shown),
  ])
  return [
    [['Covariance', ...Object.keys(covariances)], ...matrix],
    ...regressions.map(({ of, intercept, slopes, rSquared }) => [
      [`Regression of ${of}`, ''],
      ['intercept', shown(intercept)],
      ...Object.entries(slopes).map(([name, slope]) => [`slope on ${name}`, shown(slope)]),
      ['R squared', shown(rSquared)],
    ]),
  ]
}

function subControlGrids({ adoption = [], losses = [] }: Results): Grid[] {
  const percent = (rate: number | null) => `${formatNumber(100 * (rate ?? 0))}%`
  const implicated = losses.filter(({ sixtieths }) => sixtieths !== '0')
  return [
    [
      ['Sub-control', 'parties', 'rate'],
      ...adoption.map(({ subControl, parties, rate }) => [
        subControl,
        String(parties),
        percent(rate),
      ]),
    ],
    [
      ['Sub-control', 'loss (USD)'],
      ...implicated.map(({ subControl, loss }) => [subControl, loss]),
    ],
  ]
}

function shown(value: number | null): string {
  if (value === null) return 'none'
  // Rounding a large mean to a few digits would put zeros where its own digits belong.
  return Math.abs(value) < 10 ** (DIGITS - 2) ? formatNumber(value, DIGITS) : value.toFixed(2)
}
