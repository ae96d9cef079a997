import type { Inspection, Plan } from 'cipherloom/program'
import { byId, element, tableRow } from '../shared/dom.js'
import { formatSmall } from '../shared/format.js'

const MEANING: Record<Plan['scheme'], string> = {
  bfv: 'Here noise is a share of the gap between two integers. While it stays under the limit, decryption removes all of it.',
  ckks: 'Here noise is the error of a value, at the size that the value has in that step. The limit is the tolerance, and binds only the last step.',
}

let shown: Inspection | undefined
let drawnWidth = 0

new ResizeObserver(() => {
  if (byId('chart').clientWidth !== drawnWidth) draw()
}).observe(byId('chart'))

export function showNoise({ scheme }: Plan, inspection: Inspection): void {
  shown = inspection
  byId('noise-meaning').textContent = MEANING[scheme]
  byId('noise-limit').textContent = `The limit is ${formatSmall(inspection.limit)}.`
  byId('noise-steps').replaceChildren(
    ...inspection.steps.map(({ name, predicted, measured, modulusBits }) =>
      tableRow(
        breakable(name),
        formatSmall(predicted),
        formatSmall(measured),
        String(Math.ceil(modulusBits)),
      ),
    ),
  )
  byId('noise').hidden = false
  draw()
}

export function clearNoise(): void {
  shown = undefined
  byId('noise').hidden = true
  byId('chart').replaceChildren()
}

/** Lets a chain of methods wrap before each of them. */
function breakable(name: string): HTMLElement {
  return element('span', {}, ...name.split(/(?=\.[a-z])/).flatMap((part) => [part, element('wbr')]))
}

async function draw(): Promise<void> {
  const chart = byId('chart')
  drawnWidth = chart.clientWidth
  if (!shown) return
  // The plotting library is large, and not needed before the first run.
  const { noiseChart } = await import('./noise-chart.js')
  if (shown) chart.replaceChildren(noiseChart(shown, drawnWidth))
}
