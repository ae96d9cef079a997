// One slider that moves the error, the failure rate, the ciphertext and the circuit together.

import { methodName } from '../../shared/analysis/error-chart.js'
import { byId, element, setText } from '../../shared/dom.js'
import { formatNumber, formatRate, PENDING } from '../../shared/format.js'
import { showChart } from '../../shared/plot/draw.js'
import { throttle } from '../../shared/throttle.js'
import { formatChange } from '../report.js'
import { costsChart, errorsChart } from './charts.js'
import { type Costs, Layers } from './layers.js'
import { type Choice, EXACT, type Method, MOST_DROPPED } from './sweep.js'

const REDRAW_REST_MS = 50
const TILES = [
  { key: 'failureRate', name: 'Failure rate', unit: 'of bits' },
  { key: 'bytes', name: 'Ciphertext', unit: 'bytes' },
  { key: 'gates', name: 'Gate count', unit: 'NAND2' },
  { key: 'energy', name: 'Energy', unit: 'toggles a cycle' },
] as const

const slider = byId<HTMLInputElement>('dropped')
const methods = byId<HTMLSelectElement>('method')
const redraw = throttle(draw, REDRAW_REST_MS)
const layers = new Layers(redraw)

slider.max = String(MOST_DROPPED)
slider.addEventListener('input', refreshTradeoff)
methods.addEventListener('change', refreshTradeoff)
new ResizeObserver(redraw).observe(byId('errors-chart'))

/** Measuring goes on only while the view is on show. */
export function refreshTradeoff(): void {
  layers.focus(byId('tradeoff').hidden ? undefined : currentChoice())
  redraw()
}

function currentChoice(): Choice {
  return { method: methods.value as Method, droppedBits: slider.valueAsNumber }
}

function draw(): void {
  if (byId('tradeoff').hidden) return
  const choice = currentChoice()
  const [costs, exact] = [layers.costsAt(choice), layers.costsAt(EXACT)]
  const { done, target } = layers.syntheses.progress
  const analysis = layers.analyses.at(choice)
  setText('errors-method', analysis ? `${methodName(analysis)}.` : 'Computing…')
  setText('dropped-count', slider.value)
  setText('verdict', verdictOf(choice, costs, exact))
  setText('sweep-progress', `${done} of ${target} circuits are synthesized.`)
  setText('tradeoff-error', layers.analyses.problem || layers.syntheses.problem)
  byId('layers').replaceChildren(...TILES.map((tile) => drawTile(tile, costs, exact)))
  showChart(byId('errors-chart'), errorsChart(layers, choice))
  showChart(byId('costs-chart'), costsChart(layers, choice))
}

function drawTile({ key, name, unit }: (typeof TILES)[number], costs: Costs, exact: Costs) {
  const [cost, whole] = [costs[key], exact[key]]
  const isRate = key === 'failureRate'
  const format = (value?: number) => (isRate ? formatRate(value) : formatNumber(value, 4))
  let comparison = PENDING
  if (cost && whole) {
    const change = isRate ? `${formatNumber(cost / whole, 3)}×` : formatChange(cost, whole)
    comparison = cost === whole ? 'As exact' : `${change}, from ${format(whole)}`
  }
  return element(
    'div',
    {},
    element('dt', {}, name),
    element('dd', {}, element('strong', {}, format(cost)), ` ${unit}`),
    element('dd', { className: 'note' }, comparison),
  )
}

/** The words follow the measurements, whichever way they fall. */
function verdictOf({ method, droppedBits }: Choice, { gates }: Costs, exact: Costs): string {
  if (droppedBits === 0) return 'Nothing is dropped: this is exact decryption.'
  if (!gates || !exact.gates) return 'Synthesizing the decryption unit…'
  const name = method === 'drum' ? 'DRUM' : 'Rounding'
  if (gates < exact.gates) return `${name} shrinks both the ciphertext and the circuit here.`
  const extra = method === 'drum' ? 'leading-one detector and shifter cost' : 'incrementer costs'
  return (
    `${name} shrinks the ciphertext here, but not the circuit: with a 5-bit secret, its ${extra} ` +
    'more than the narrower multiplier saves.'
  )
}
