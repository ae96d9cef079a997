// Draws the cycles in view. The picture's size depends on its pixels, and not on the cycles.

import { svgElement } from '../../shared/dom.js'
import { formatCount } from '../../shared/format.js'
import type { Trace } from '../work/worker.js'
import type { Timeline } from './timeline.js'

/** Of the ruler and of each wave, as in waves.css. */
const LANE_HEIGHT = 28
const [HIGH, LOW, MIDDLE] = [5, 23, 14]
const CHARACTER_WIDTH = 7.3
const TICK_ROOM = 64
/** Values that last fewer pixels than this are drawn as one solid block. */
const NARROWEST = 3

interface Stretch {
  readonly from: number
  to: number
  /** Undefined where it changes too often to draw. */
  readonly value: bigint | undefined
}

/** Each wave lies at the foot of its row, which on a phone leaves room for the name above it. */
export function drawWaves(
  traces: readonly Trace[],
  time: Timeline,
  { width, rowHeight, radix }: { width: number; rowHeight: number; radix: number },
) {
  const height = LANE_HEIGHT + traces.length * rowHeight
  const scale = width / time.span
  const cursor = { x: (time.cursor - time.first) * scale, width: Math.max(2, scale), height }
  const svg = svgElement('svg', { width, height, 'aria-hidden': 'true' })
  svg.append(svgElement('rect', { ...cursor, class: 'cursor' }), ...drawRuler(time, scale, height))
  traces.forEach((trace, at) => {
    const row = svgElement('g', { transform: `translate(0,${(at + 1) * rowHeight})` })
    const stretches = trace.isClock
      ? clockStretches(time.span, scale)
      : stretchesOf(trace.values.slice(time.first, time.first + time.span), scale)
    row.append(...drawTrace(stretches, trace.width === 1, radix))
    svg.append(row)
  })
  return svg
}

function drawRuler({ first, span }: Timeline, scale: number, height: number): SVGElement[] {
  const least = Math.max(1, TICK_ROOM / scale)
  const power = 10 ** Math.floor(Math.log10(least))
  const step = power * ([1, 2, 5].find((lead) => lead * power >= least) ?? 10)
  const marks = []
  for (let cycle = Math.ceil(first / step) * step; cycle < first + span; cycle += step) {
    const x = (cycle - first) * scale
    marks.push(svgElement('path', { d: `M${x},0V${height}`, class: 'grid' }))
    const text = formatCount(cycle)
    if (x + 4 + text.length * CHARACTER_WIDTH <= span * scale)
      marks.push(label(text, x + 4, 'tick'))
  }
  return marks
}

/** In pixels. */
function stretchesOf(values: readonly bigint[], scale: number): Stretch[] {
  const stretches: Stretch[] = []
  for (let start = 0, end = 1; start < values.length; start = end++) {
    while (end < values.length && values[end] === values[start]) end++
    const [from, to] = [start * scale, end * scale]
    const value = to - from < NARROWEST ? undefined : values[start]
    const last = stretches.at(-1)
    if (last && last.value === undefined && value === undefined) last.to = to
    else stretches.push({ from, to, value })
  }
  return stretches
}

/** Samples are taken once a cycle, so they would always show the clock low. */
function clockStretches(cycles: number, scale: number): Stretch[] {
  const levels = Array.from({ length: 2 * cycles }, (_, half) => (half % 2 ? 0n : 1n))
  return stretchesOf(levels, scale / 2)
}

function drawTrace(stretches: readonly Stretch[], isBit: boolean, radix: number): SVGElement[] {
  let [outline, blocks] = ['', '']
  const labels = []
  for (const { from, to, value } of stretches) {
    if (value === undefined) blocks += `M${from},${HIGH}H${Math.max(to, from + 1)}V${LOW}H${from}Z`
    else if (isBit) {
      const level = value ? HIGH : LOW
      outline += from > 0 ? `M${from},${value ? LOW : HIGH}V${level}H${to}` : `M0,${level}H${to}`
    } else {
      const slant = Math.min(3, (to - from) / 2)
      const side = (y: number) =>
        `M${from},${MIDDLE}L${from + slant},${y}H${to - slant}L${to},${MIDDLE}`
      outline += side(HIGH) + side(LOW)
      const room = Math.floor((to - from - 8) / CHARACTER_WIDTH)
      if (room > 0) labels.push(label(shorten(value.toString(radix), room), from + 5, 'value'))
    }
  }
  return [
    svgElement('path', { d: blocks, class: 'busy' }),
    svgElement('path', { d: outline, class: 'wave' }),
    ...labels,
  ]
}

export function shorten(text: string, room: number): string {
  return text.length <= room ? text : `${text.slice(0, room - 1)}…`
}

function label(textContent: string, x: number, kind: string): SVGElement {
  return Object.assign(svgElement('text', { x, y: MIDDLE + 4, class: kind }), { textContent })
}
