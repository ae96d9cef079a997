// A row for each step, with its name above its two values, so that long names fit on a phone.
import { dot, gridX, plot, ruleX, ruleY, text } from '@observablehq/plot'
import type { Inspection } from 'cipherloom/program'
import { formatSmall } from '../shared/format.js'
import { noiseAxis } from './noise-axis.js'

const ROW_HEIGHT = 46
const TICK_WIDTH = 64
const CHARACTER_WIDTH = 6.6
const MARGINS = { marginTop: 22, marginRight: 20, marginBottom: 42, marginLeft: 20 }

export function noiseChart(inspection: Inspection, width: number): Element {
  const { steps, limit } = inspection
  const { domain, ticks } = noiseAxis(inspection, width / TICK_WIDTH)
  const rows = steps.map(({ name, predicted, measured }, row) => ({
    row,
    name: shorten(name, (width - 40) / CHARACTER_WIDTH),
    predicted: predicted || domain[0],
    measured: measured || domain[0],
    isZero: measured === 0,
  }))
  const halo = { stroke: 'var(--card)', strokeWidth: 4 }
  const onLine = { y: 'row', dy: 9 }
  const chart = plot({
    width,
    height: rows.length * ROW_HEIGHT + MARGINS.marginTop + MARGINS.marginBottom,
    ...MARGINS,
    x: {
      type: 'log',
      domain,
      ticks,
      tickFormat: (tick: number) => tick.toExponential(0).replace('e+0', '').replace('+', ''),
      label: 'Noise, on a log scale',
      labelAnchor: 'center',
      labelArrow: false,
    },
    y: { type: 'point', axis: null },
    marks: [
      gridX(ticks, { stroke: 'var(--line)', strokeOpacity: 1 }),
      ruleX([limit], { stroke: 'var(--danger)', strokeWidth: 2, strokeDasharray: '5 4' }),
      text([limit], {
        x: (value) => value,
        text: (value) => `limit ${formatSmall(value)}`,
        frameAnchor: 'top',
        textAnchor: 'end',
        dy: -17,
        dx: 12,
        fill: 'var(--danger)',
      }),
      text(rows, {
        y: 'row',
        text: 'name',
        frameAnchor: 'left',
        dy: -9,
        fill: 'var(--text)',
        ...halo,
      }),
      ruleY(rows, {
        ...onLine,
        x1: 'measured',
        x2: 'predicted',
        stroke: 'var(--bar)',
        strokeWidth: 3,
      }),
      dot(rows, {
        ...onLine,
        x: 'predicted',
        r: 6,
        fill: 'var(--card)',
        stroke: 'var(--remote)',
        strokeWidth: 2.5,
      }),
      dot(rows, { ...onLine, x: 'measured', r: 4.5, fill: 'var(--accent)' }),
      text(rows, { ...onLine, filter: 'isZero', x: 'measured', text: () => '0', dx: -13 }),
    ],
  })
  // The page's policy forbids inline styles, and its own style sheet does their job.
  chart.querySelector('style')?.remove()
  // The table beside the chart has the same numbers for screen readers.
  chart.setAttribute('aria-hidden', 'true')
  return chart
}

/** A step's name starts with its number and ends with its operation, so the middle goes. */
function shorten(name: string, room: number): string {
  if (name.length <= room) return name
  return `${name.slice(0, 8)}…${name.slice(-Math.max(1, Math.floor(room) - 9))}`
}
