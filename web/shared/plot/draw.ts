import { dot, frame, gridY, line, type Markish, plot, rect, ruleX, ruleY } from '@observablehq/plot'
import { formatTick } from '../format.js'
import { type Chart, domainOf, type Point, type Rule, type Series } from './chart.js'
import { BAR_OPACITY, DASHES, drawLegend } from './legend.js'

const X_TICK_ROOM = 90
const MOST_LOG_TICKS = 8

/** Without a chart, the old one stays and is dimmed, so that a moving slider doesn't flicker. */
export function showChart(frame: HTMLElement, chart: Chart | undefined): void {
  frame.classList.toggle('stale', !chart)
  if (chart) frame.replaceChildren(drawChart(chart, frame.clientWidth, frame.clientHeight))
}

export function drawChart(chart: Chart, width: number, height: number): SVGSVGElement {
  const [xDomain, yDomain] = [domainOf(chart, 'x'), domainOf(chart, 'y')]
  const legend = drawLegend(chart, width)
  const yTicks = chart.y.isLog ? logTicks(yDomain) : 6
  const tickFormat = (isWhole?: boolean) => (tick: number) =>
    isWhole && !Number.isInteger(tick) ? '' : formatTick(tick)
  const barsFirst = chart.series.toSorted(
    (a, b) => Number(b.shape === 'bars') - Number(a.shape === 'bars'),
  )
  const labelled = { labelAnchor: 'center', labelArrow: false } as const
  const svg = plot({
    width,
    height,
    marginTop: legend.height + 12,
    marginRight: 18,
    marginBottom: 44,
    marginLeft: 78,
    x: {
      ...labelled,
      label: chart.x.label,
      domain: xDomain,
      ticks: Math.max(3, width / X_TICK_ROOM - 1),
      tickFormat: tickFormat(chart.x.isWhole),
    },
    y: {
      ...labelled,
      label: chart.y.label,
      type: chart.y.isLog ? 'log' : 'linear',
      domain: yDomain,
      ticks: yTicks,
      tickFormat: tickFormat(chart.y.isWhole),
    },
    marks: [
      gridY({ ticks: yTicks, stroke: 'var(--line)', strokeOpacity: 1 }),
      frame({ anchor: 'left' }),
      frame({ anchor: 'bottom' }),
      barsFirst.map((series) => seriesMark(series, xDomain, yDomain)),
      chart.rules.map((rule) => ruleMark(rule, rule.axis === 'x' ? xDomain : yDomain)),
    ],
  }) as SVGSVGElement
  svg.append(legend.group)
  // The page's policy forbids inline styles, and attributes also travel with a download.
  svg.querySelector('style')?.remove()
  svg.setAttribute('font-size', '12')
  svg.setAttribute('color', 'var(--muted)')
  // The tables have the numbers for screen readers.
  svg.setAttribute('aria-hidden', 'true')
  return svg
}

/** The first drawing is several times slower than later ones, so it is best made while waiting. */
export function warmUpDrawing(): void {
  const points = [{ x: 0, y: 1 }]
  const series = (['bars', 'line'] as const).map(
    (shape): Series => ({ name: '', shape, colour: 'text', points }),
  )
  drawChart({ x: { label: 'x' }, y: { label: 'y' }, series, rules: [] }, 400, 300)
}

type Domain = readonly [number, number]

const holds = ([least, most]: Domain, value: number) => value >= least && value <= most

function seriesMark({ shape, colour, points }: Series, xDomain: Domain, yDomain: Domain): Markish {
  const paint = `var(--${colour})`
  const isInside = ({ x, y }: Point) => holds(xDomain, x) && holds(yDomain, y)
  const common = { x: 'x', y: 'y', className: `series-${shape}` }
  if (shape === 'line' || shape === 'dashes') {
    const dashes = shape === 'dashes' ? { strokeDasharray: DASHES, strokeWidth: 1.25 } : {}
    const y = (point: Point) => (isInside(point) ? point.y : Number.NaN)
    return line(points, { ...common, y, stroke: paint, strokeWidth: 1.75, ...dashes })
  }
  const [floor, ceiling] = yDomain
  if (shape === 'bars') {
    // A bar from a few samples can be taller than the plot.
    const bars = points.filter(({ x, y }) => holds(xDomain, x) && y > floor)
    return rect(bars, {
      className: common.className,
      x1: ({ x, width = 1 }: Point) => Math.max(xDomain[0], x - width / 2),
      x2: ({ x, width = 1 }: Point) => Math.min(xDomain[1], x + width / 2),
      y1: floor,
      y2: ({ y }: Point) => Math.min(y, ceiling),
      fill: paint,
      fillOpacity: BAR_OPACITY,
      shapeRendering: 'crispEdges',
    })
  }
  const shown = points.filter(isInside)
  return [
    shape === 'stems' ? ruleX(shown, { x: 'x', y1: floor, y2: 'y', stroke: paint }) : null,
    dot(shown, { ...common, fill: paint, r: shown.length > 64 ? 1.5 : 4 }),
  ]
}

function ruleMark({ axis, values }: Rule, domain: Domain): Markish {
  const shown = values.filter((value) => holds(domain, value))
  const look = { stroke: 'var(--danger)', strokeWidth: 1.75, strokeDasharray: DASHES }
  return (axis === 'x' ? ruleX : ruleY)(shown, { ...look, className: 'rule' })
}

/** Evenly spaced powers of ten, or their multiples by 2 and 5 too where the range is short. */
function logTicks(domain: Domain): number[] {
  const [first, last] = domain.map((end) => Math.floor(Math.log10(end)))
  const stride = Math.ceil((last - first + 1) / MOST_LOG_TICKS)
  const leads = last - first < 3 ? [1, 2, 5] : [1]
  const ticks = []
  for (let exponent = last; exponent >= first; exponent -= stride) {
    ticks.push(...leads.map((lead) => Number(`${lead}e${exponent}`)))
  }
  return ticks.filter((tick) => holds(domain, tick))
}
