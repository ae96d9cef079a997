// Results as a list of figures: tables, with a bar in each row where a chart helps.
import type { Results } from 'cipherloom/statistics'
import { formatExact, formatStatistic } from './numbers.js'

export interface Row {
  readonly label: string
  readonly cells: readonly string[]
  /** Only for the length of its bar. */
  readonly size?: number
}

export interface Figure {
  readonly title: string
  readonly columns: readonly string[]
  readonly rows: readonly Row[]
}

export function figuresOf(results: Results): Figure[] {
  return [
    totals(results),
    ...histograms(results),
    ...groups(results),
    ...counts(results),
    ...subControls(results),
    ...moments(results),
  ].filter(({ rows }) => rows.length > 0)
}

function barRow(label: string, amount: string | number, ...others: string[]): Row {
  return { label, size: Number(amount), cells: [formatExact(amount), ...others] }
}

function totals({ totals, means }: Results): Figure {
  const rows = Object.entries(totals).map(([label, total]) => ({
    label,
    cells: [formatExact(total), formatStatistic(means[label])],
  }))
  return { title: 'Totals', columns: ['Column', 'Total', 'Mean'], rows }
}

function histograms({ histograms = [] }: Results): Figure[] {
  return histograms.map(({ column, edges, counts }) => ({
    title: `Histogram of ${column}`,
    columns: ['Range', 'Rows'],
    rows: counts.map((count, bin) => {
      const to = bin === counts.length - 1 ? 'to' : 'to under'
      return barRow(`${formatExact(edges[bin])} ${to} ${formatExact(edges[bin + 1])}`, count)
    }),
  }))
}

function groups(results: Results): Figure[] {
  return (results.groups ?? []).flatMap(({ by, groups }) => {
    const grouping = by.join(' and ')
    const summed = Object.keys(groups[0].totals)
    if (summed.length === 0) {
      const rows = groups.map(({ key, rows }) => barRow(key.join(', '), rows))
      return [{ title: `Rows by ${grouping}`, columns: ['Group', 'Rows'], rows }]
    }
    return summed.map((column) => ({
      title: `${column} by ${grouping}`,
      columns: ['Group', 'Total', 'Mean', 'Rows'],
      rows: groups.map(({ key, rows, totals, means }) =>
        barRow(key.join(', '), totals[column], formatStatistic(means[column]), formatExact(rows)),
      ),
    }))
  })
}

function counts({ counts = {} }: Results): Figure[] {
  return Object.entries(counts).map(([column, categories]) => ({
    title: `Rows in each category of ${column}`,
    columns: ['Category', 'Rows'],
    rows: categories.map(({ category, rows }) => barRow(category, rows)),
  }))
}

function subControls({ adoption = [], losses = [] }: Results): Figure[] {
  const largestFirst = (rows: Row[]) => rows.toSorted((a, b) => (b.size ?? 0) - (a.size ?? 0))
  const adopted = adoption.map(({ subControl, parties, rate }) =>
    barRow(`CIS ${subControl}`, parties, `${Math.round(100 * (rate ?? 0))}%`),
  )
  const lost = losses.map(({ subControl, loss }) => barRow(`CIS ${subControl}`, loss))
  return [
    {
      title: 'Adoption, highest first',
      columns: ['Sub-control', 'Parties', 'Rate'],
      rows: largestFirst(adopted),
    },
    {
      title: 'Losses, highest first',
      columns: ['Sub-control', 'Loss (USD)'],
      rows: largestFirst(lost),
    },
  ]
}

function moments({ variances = {}, covariances = {}, regressions = [] }: Results): Figure[] {
  const row = (label: string, value: number | null) => ({ label, cells: [formatStatistic(value)] })
  const pairs = Object.entries(covariances).flatMap(([left, others], at) =>
    Object.entries(others)
      .slice(at)
      .map(([right, value]) => row(`${left} and ${right}`, value)),
  )
  const spreads = Object.entries(variances).map(([name, value]) => row(name, value))
  return [
    { title: 'Variances', columns: ['Column', 'Variance'], rows: spreads },
    { title: 'Covariances', columns: ['Columns', 'Covariance'], rows: pairs },
    ...regressions.map(({ of, intercept, slopes, rSquared }) => ({
      title: `Regression of ${of}`,
      columns: ['Term', 'Value'],
      rows: [
        row('Intercept', intercept),
        ...Object.entries(slopes).map(([name, slope]) => row(`Slope of ${name}`, slope)),
        row('R²', rSquared),
      ],
    })),
  ]
}
