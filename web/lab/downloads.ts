import { svgElement } from '../shared/dom.js'
import { type Chart, toCsv } from '../shared/plot/chart.js'
import { drawChart } from '../shared/plot/draw.js'
import { saveFile } from '../shared/save-file.js'
import type { Place } from './address.js'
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
  const file = new Blob([writers[format]()], { type: MEDIA_TYPES[format] })
  const { view, settings } = place
  saveFile(`${view.id}-${hasScheme(place) ? settings.scheme : settings.set}.${format}`, file)
}

const hasScheme = ({ view }: Place) => !view.ignores.includes('scheme')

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

function toJson(place: Place, { results, chart }: Report): string {
  const scheme = hasScheme(place) ? schemeOf(place.settings) : undefined
  const data = { view: place.view.id, settings: place.settings, scheme, results, chart }
  return JSON.stringify(data, (_, value) => (value instanceof Float64Array ? [...value] : value), 2)
}
