// The server's side of a step. It is made from the traffic alone, never from a key or a result.
import { drawBytes, hexOf } from '../shared/bytes-view.js'
import { element, numbersTable, tableRow } from '../shared/dom.js'
import { formatCount } from '../shared/format.js'
import type { Exchange } from '../shared/wire.js'

/** A step's first request that the server computed on. */
export interface Query extends Exchange {
  readonly step: number
}

const QUERY_PATH = /\/(requests|searches)$/
/** Sessions, collections and documents have ids of 32 characters or more. Commas join several. */
const IDS = /[\w,-]{32,}/g
const PICTURE = { width: 48, height: 16 }
const HEX_BYTES = 12

export function queryOf(step: number, exchanges: readonly Exchange[]): Query | undefined {
  const found = exchanges.find(({ path, status }) => QUERY_PATH.test(path) && status === 200)
  return found && { ...found, step }
}

/** `earlier` is newest first. */
export function serverSide(
  service: string,
  exchanges: readonly Exchange[],
  query: Query | undefined,
  earlier: readonly Query[],
): HTMLElement[] {
  const rows = exchanges.map((exchange) => rowOf(service, exchange))
  const table = numbersTable('Requests', ['Request', 'Bytes in', 'Out'], rows)
  if (!query) return [table]
  const pictures = [pictureOf('Query', query.request), pictureOf('Reply', query.response)]
  return [
    table,
    element('div', { className: 'pictures' }, ...pictures),
    ...comparisonOf(query, earlier),
  ]
}

function rowOf(service: string, { method, path, status, request, response }: Exchange) {
  const { pathname } = new URL(`${service}/${path}`)
  const route = `${method} ${pathname.replace(IDS, shorten)}${status < 400 ? '' : ` (error ${status})`}`
  // A narrow table then breaks a route between its parts.
  const parts = route.split(/(?<=\w\/|…\/)/).flatMap((part) => [part, element('wbr')])
  const heading = element('code', { title: pathname }, ...parts)
  return tableRow(heading, formatCount(request.length), formatCount(response.length))
}

function shorten(ids: string): string {
  const others = ids.split(',').length - 1
  return `${ids.slice(0, 4)}…${others > 0 ? ` and ${others} more` : ''}`
}

/** The hexadecimal is of the end, since every message of a kind starts with the same header. */
function pictureOf(name: string, bytes: Uint8Array): HTMLElement {
  const ariaLabel = `The ${name.toLowerCase()}'s first bytes, drawn as coloured pixels`
  const canvas = element('canvas', { ...PICTURE, role: 'img', ariaLabel })
  drawBytes(canvas, bytes)
  return element(
    'figure',
    {},
    element('figcaption', {}, element('strong', {}, name), ` ${formatCount(bytes.length)} bytes`),
    element('div', { className: 'screen' }, canvas),
    element('p', { className: 'hex' }, `… ${hexOf(bytes.subarray(-HEX_BYTES))}`),
  )
}

function comparisonOf({ request, response }: Query, earlier: readonly Query[]): HTMLElement[] {
  const alike = earlier
    .filter((other) => other.request.length === request.length)
    .filter((other) => other.response.length === response.length)
    .map(({ step, request: other }) => ({ step, changed: countChanged(request, other) }))
  const twin = alike.find(({ changed }) => changed === 0)
  if (twin) {
    const text = `The very same query as in step ${twin.step}. The server sees that you asked again.`
    return [element('p', { className: 'comparison repeated' }, text)]
  }
  return alike.slice(0, 1).map(({ step, changed }) => {
    const share = ((100 * changed) / request.length).toFixed(1)
    const text = `The same sizes as in step ${step}, and ${share}% of the query's bytes differ.`
    return element('p', { className: 'comparison' }, text)
  })
}

function countChanged(bytes: Uint8Array, other: Uint8Array): number {
  return bytes.reduce((count, byte, at) => count + Number(byte !== other[at]), 0)
}
