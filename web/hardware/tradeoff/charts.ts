import { errorChart } from '../../shared/analysis/error-chart.js'
import type { Chart, Series } from '../../shared/plot/chart.js'
import type { Layers } from './layers.js'
import { type Choice, EXACT, MOST_DROPPED } from './sweep.js'

const COSTS = [
  { key: 'gates', name: 'Gate count', colour: 'accent' },
  { key: 'energy', name: 'Energy', colour: 'remote' },
  { key: 'bytes', name: 'Ciphertext', colour: 'muted' },
] as const

export function errorsChart({ analyses }: Layers, choice: Choice): Chart | undefined {
  const [exact, chosen] = [analyses.at(EXACT), analyses.at(choice)]
  const series: Series[] = [
    { name: 'Exact', shape: 'line', colour: 'muted', points: exact?.curve ?? [] },
    { name: 'With bits dropped', shape: 'line', colour: 'accent', points: chosen?.curve ?? [] },
  ]
  return errorChart(series, chosen, false)
}

export function costsChart(layers: Layers, { method, droppedBits }: Choice): Chart {
  const exact = layers.costsAt(EXACT)
  const series = COSTS.map(({ key, name, colour }): Series => {
    const points = Array.from({ length: MOST_DROPPED + 1 }, (_, x) => {
      const [cost, whole] = [layers.costsAt({ method, droppedBits: x })[key], exact[key]]
      return cost && whole ? [{ x, y: (100 * cost) / whole }] : []
    })
    return { name, colour, shape: 'line', points: points.flat() }
  })
  return {
    x: { label: 'Dropped bits', domain: [0, MOST_DROPPED], isWhole: true },
    y: { label: 'Per cent of exact' },
    series,
    rules: [{ name: 'Your choice', axis: 'x', values: [droppedBits] }],
  }
}
