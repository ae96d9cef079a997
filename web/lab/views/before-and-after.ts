// Figure 4.5: the decryption error without the approximation and with it.
import type { Simulation } from 'cipherloom/analysis'
import {
  errorChart,
  histogramPoints,
  methodName,
  normalDensity,
} from '../../shared/analysis/error-chart.js'
import type { Analysis } from '../../shared/analysis/worker.js'
import { formatNumber, formatRate } from '../../shared/format.js'
import type { Colour, Series } from '../../shared/plot/chart.js'
import { approximationOf, DEFAULTS, type Settings } from '../settings.js'
import { analyzeAll } from '../work/analyses.js'
import { progressOf, simulateAll } from '../work/simulations.js'
import { simulatedRate } from './explore.js'
import { besideThesis, type View } from './view.js'

/** The deviations in the thesis are those of a rounded Gaussian, not of a discrete one. */
export const THESIS_SIMULATION: Settings = {
  ...DEFAULTS,
  noise: 'rounded-gaussian',
  method: 'drum',
  droppedBits: 3,
  mode: 'fast',
  trials: 10_000_000,
}

const CASES = [
  { name: 'Plain', colour: 'remote', deviation: '252', rate: '0.00597%' },
  { name: 'Approximated', colour: 'accent', deviation: '314', rate: '0.124%' },
] as const

export const beforeAndAfter: View = {
  id: 'figure-4.5',
  name: 'Fig. 4.5 Errors',
  title: 'Figure 4.5: the decryption error, plain and approximated',
  caption:
    'Approximating the ciphertext widens its error. The logarithmic scale shows that the true ' +
    'tails are heavier than those of the fitted normal curves.',
  preset: THESIS_SIMULATION,
  ignores: [],
  start(settings, job) {
    const approximations = [{ method: 'exact' } as const, approximationOf(settings)]
    const simulations = simulateAll(job, settings, approximations)
    const analyses = analyzeAll(job, settings, approximations)
    return (isLog) => {
      const series = CASES.flatMap(({ name, colour }, at) =>
        seriesOf(name, colour, simulations[at], analyses[at]),
      )
      const rows = CASES.flatMap(({ name, deviation, rate }, at) => [
        [`${name}: simulated deviation`, deviation, formatNumber(simulations[at]?.deviation, 4)],
        [`${name}: simulated failure`, rate, simulatedRate(simulations[at])],
        [
          `${name}: ${methodName(analyses[at]).toLowerCase()}`,
          '',
          formatRate(analyses[at]?.failureRate),
        ],
      ])
      const note =
        "The preset uses a rounded Gaussian, which is what the thesis's deviations match. Its " +
        'approximated failure rate is about 4% above the exact one.'
      return {
        chart: errorChart(series, analyses[1] ?? simulations[1] ?? simulations[0], isLog),
        tables: [besideThesis(this, settings, rows, note)],
        progress: progressOf(simulations, settings),
        results: { approximations, analyses, simulations },
      }
    }
  },
}

function seriesOf(name: string, colour: Colour, simulation?: Simulation, analysis?: Analysis) {
  const series: Series[] = [{ name, shape: 'bars', colour, points: histogramPoints(simulation) }]
  if (!analysis) return series
  series.push({
    name: methodName(analysis),
    group: name,
    shape: 'line',
    colour,
    points: analysis.curve,
  })
  if (!simulation?.deviation) return series
  const points = analysis.curve.map(({ x }) => ({
    x,
    y: normalDensity(x, 0, simulation.deviation),
  }))
  series.push({ name: 'Fitted normal', group: name, shape: 'dashes', colour, points })
  return series
}
