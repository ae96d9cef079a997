// A plot as plain data, from which both the picture and the CSV file are made.

export interface Point {
  readonly x: number
  readonly y: number
  /** For a bar: its extent, centred on x, and the number of samples in it. */
  readonly width?: number
  readonly count?: number
}

/** The names of the theme's colours. */
export type Colour = 'accent' | 'remote' | 'text' | 'muted' | 'danger'

export interface Series {
  readonly name: string
  /** Tells series of one name apart in a file, as their colours do in the picture. */
  readonly group?: string
  readonly shape: 'bars' | 'line' | 'dashes' | 'dots' | 'stems'
  readonly colour: Colour
  readonly points: readonly Point[]
}

/** Lines right across the plot, at these values of one axis. */
export interface Rule {
  readonly name: string
  readonly axis: 'x' | 'y'
  readonly values: readonly number[]
}

export interface Axis {
  readonly label: string
  /** By default, enough for all the points and rules. */
  readonly domain?: readonly [number, number]
  readonly isLog?: boolean
  readonly isWhole?: boolean
}

export interface Chart {
  readonly x: Axis
  readonly y: Axis
  readonly series: readonly Series[]
  readonly rules: readonly Rule[]
}

export function domainOf(chart: Chart, axis: 'x' | 'y'): readonly [number, number] {
  const { domain, isLog } = chart[axis]
  if (domain) return domain
  const values = [
    ...chart.series.flatMap(({ points }) => points.map((point) => point[axis])),
    ...chart.rules.flatMap((rule) => (rule.axis === axis ? rule.values : [])),
  ].filter((value) => !isLog || value > 0)
  if (values.length === 0) return isLog ? [1, 10] : [0, 1]
  const [least, most] = [Math.min(...values), Math.max(...values)]
  if (isLog) return [least / 2, most * 2]
  const padding = 0.05 * (most - least) || 1
  return axis === 'y' ? [0, 1.06 * most || 1] : [least - padding, most + padding]
}

/** One row for each point and each rule. */
export function toCsv({ x, y, series, rules }: Chart): string {
  const rows = [
    ['series', x.label, y.label, 'bar width', 'count'],
    ...series.flatMap(({ name, group, points }) =>
      points.map((point) => [
        group ? `${group}: ${name}` : name,
        point.x,
        point.y,
        point.width,
        point.count,
      ]),
    ),
    ...rules.flatMap(({ name, axis, values }) =>
      values.map((value) => [name, ...(axis === 'x' ? [value, ''] : ['', value]), '', '']),
    ),
  ]
  const cell = (value: string | number = '') =>
    typeof value === 'string' && /[",]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value
  return rows.map((row) => `${row.map(cell).join(',')}\r\n`).join('')
}
