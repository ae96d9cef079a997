// The table of an interactive run, which shows the plan until each layer has been measured.
import type { LayerCost, LayerPlan } from 'cipherloom/inference'
import { bar, byId, tableRow } from '../shared/dom.js'
import { formatBytes, formatCount, formatMs } from '../shared/format.js'

type State = 'waiting' | 'running' | 'stopped'

export function showLayers(
  planned: readonly LayerPlan[],
  measured: readonly LayerCost[],
  state: State,
): void {
  const longest = Math.max(1, ...measured.map(({ ms }) => ms))
  const rows = planned.map((layer, at) => {
    const cost = measured[at]
    if (cost) return row(cost, formatMs(cost.ms), bar(0, cost.ms / longest))
    if (at > measured.length || state === 'waiting') return row(layer, '–', '', 'planned')
    if (state === 'stopped') return row(layer, 'stopped', '', 'planned failed')
    return Object.assign(row(layer, '…', '', 'planned'), { ariaCurrent: 'step' })
  })
  byId('layer-rows').replaceChildren(...rows)
  const [soFar, inAll] = [total('Measured', measured), total('Planned', planned)]
  const ms = measured.reduce((sum, layer) => sum + layer.ms, 0)
  byId('layer-totals').replaceChildren(
    row(soFar, formatMs(ms), bar(0, soFar.downloadBytes / inAll.downloadBytes)),
    row(inAll, '–', '', 'planned'),
  )
  byId('layers').hidden = false
}

export function clearLayers(): void {
  byId('layers').hidden = true
}

export function describeTraffic(planned: readonly LayerPlan[]): string {
  const { downloadBytes, uploadBytes } = total('', planned)
  return `Each run downloads ${formatBytes(downloadBytes)} and uploads ${formatBytes(uploadBytes)}.`
}

/** One line, for a screen on which the table is out of sight. */
export function describeProgress(
  planned: readonly LayerPlan[],
  measured: readonly LayerCost[],
): string {
  const [soFar, inAll] = [measured, planned].map((layers) =>
    formatBytes(total('', layers).downloadBytes),
  )
  return `${measured.length} of ${planned.length} layers, ${soFar} of ${inAll}…`
}

function total(name: string, layers: readonly LayerPlan[]): LayerPlan {
  const sum = (field: 'uploadBytes' | 'downloadBytes' | 'rounds') =>
    layers.reduce((count, layer) => count + layer[field], 0)
  return {
    name,
    uploadBytes: sum('uploadBytes'),
    downloadBytes: sum('downloadBytes'),
    rounds: sum('rounds'),
  }
}

function row(layer: LayerPlan, time: string, picture: Node | string, className = ''): HTMLElement {
  const bytes = [layer.uploadBytes, layer.downloadBytes].map(formatBytes)
  const made = tableRow(layer.name, ...bytes, formatCount(layer.rounds), time, picture)
  return Object.assign(made, { className })
}
