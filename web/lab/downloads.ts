import { element } from '../shared/dom.js'
import type { Place } from './address.js'
import { type Chart, toCsv } from './plot/chart.js'
import { drawChart } from './plot/draw.js'
import { svgElement } from './plot/legend.js'
import { schemeOf } from './settings.js'
import type { Report } from './views/view.js'

/** A file has the same size whatever the screen. */
const [WIDTH, HEIGHT, BORDER] = [800, 480, 16]
const MEDIA_TYPES = { svg: 'image/svg+xml', csv: 'text/csv', json: 'application/json' }

export type Format = keyof typeof MEDIA_TYPES

export function download(format: Format, place: Place, report: Report, chart: Chart): void {
  const writers = {
    svg: () => toSvg(chart, place.view.title),
    csv: () => toCsv(chart),
    json: () => toJson(place, report),
  }
  const href = URL.createObjectURL(new Blob([writers[format]()], { type: MEDIA_TYPES[format] }))
  element('a', { href, download: `${place.view.id}-${place.settings.scheme}.${format}` }).click()
  // Some browsers read the blob only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}

/** Outside the page there is no style sheet, so the theme's colours are written out. */
function toSvg(chart: Chart, title: string): string {
  const svg = drawChart(chart, WIDTH, HEIGHT)
  const frame = { x: -BORDER, y: -BORDER, width: WIDTH + 2 * BORDER, height: HEIGHT + 2 * BORDER }
  const name = Object.assign(svgElement('title', {}), { textContent: title })
  svg.prepend(name, svgElement('rect', { ...frame, fill: 'var(--card)' }))
  svg.setAttribute('viewBox', Object.values(frame).join(' '))
  svg.setAttribute('width', String(frame.width))
  svg.setAttribute('height', String(frame.height))
  svg.removeAttribute('aria-hidden')
  const theme = getComputedStyle(document.documentElement)
  return new XMLSerializer()
    .serializeToString(svg)
    .replaceAll('currentColor', 'var(--muted)')
    .replace(/var\((--[\w-]+)\)/g, (_, colour) => theme.getPropertyValue(colour).trim())
}

function toJson({ view, settings }: Place, { results, chart }: Report): string {
  const data = { view: view.id, settings, scheme: schemeOf(settings), results, chart }
  return JSON.stringify(data, (_, value) => (value instanceof Float64Array ? [...value] : value), 2)
}
