// The legend is drawn inside the SVG, so that a downloaded plot has it too.
import { svgElement } from '../dom.js'
import type { Chart, Series } from './chart.js'

export const BAR_OPACITY = 0.45
export const DASHES = '5 4'

const ROW_HEIGHT = 19
const SWATCH_WIDTH = 24
const CHARACTER_WIDTH = 6.7
const GAP = 16

type Entry = Omit<Series, 'points'>

export function drawLegend({ series, rules }: Chart, width: number) {
  const entries: Entry[] = [
    ...series,
    ...rules.map(({ name }) => ({ name, shape: 'dashes', colour: 'danger' }) as const),
  ]
  const group = svgElement('g', { 'text-anchor': 'start', fill: 'var(--text)' })
  let [left, top] = [0, 0]
  for (const entry of entries) {
    const room = SWATCH_WIDTH + CHARACTER_WIDTH * entry.name.length
    if (left > 0 && left + room > width) [left, top] = [0, top + ROW_HEIGHT]
    const item = svgElement('g', { transform: `translate(${left + 2},${top + ROW_HEIGHT / 2})` })
    const label = svgElement('text', { x: SWATCH_WIDTH, y: 4 })
    label.textContent = entry.name
    item.append(swatch(entry), label)
    group.append(item)
    left += room + GAP
  }
  return { group, height: top + ROW_HEIGHT }
}

function swatch({ shape, colour }: Entry): SVGElement {
  const paint = `var(--${colour})`
  if (shape === 'bars') {
    const size = { x: 2, y: -6, width: 14, height: 12 }
    return svgElement('rect', { ...size, fill: paint, 'fill-opacity': BAR_OPACITY })
  }
  if (shape === 'dots' || shape === 'stems')
    return svgElement('circle', { cx: 9, r: 4, fill: paint })
  const dashes = shape === 'dashes' ? DASHES : 'none'
  return svgElement('path', {
    d: 'M0,0H18',
    stroke: paint,
    'stroke-width': 2,
    'stroke-dasharray': dashes,
  })
}
