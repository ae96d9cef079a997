// Figures 4.6 and 4.7: what each further dropped bit costs.
import type { Approximation } from 'cipherloom/analysis'
import { methodName } from '../../shared/analysis/error-chart.js'
import { formatNumber, PENDING } from '../../shared/format.js'
import type { Chart, Point } from '../../shared/plot/chart.js'
import { DEFAULTS, publishedSettings, type Settings, schemeOf } from '../settings.js'
import { analyzeAll } from '../work/analyses.js'
import { progressOf, simulateAll } from '../work/simulations.js'
import { dropsBits } from './approximation.js'
import { THESIS_SIMULATION } from './before-and-after.js'
import { besideThesis, type View } from './view.js'

/** The thesis lets its upper bound miss with probability 2e-13, and an interval has two ends. */
const CONFIDENCE = 1 - 2 * 2e-13
/** The T at which the inner product's tail bound, 2 exp(-T²/2), is 2^-40. */
const TAIL_FACTOR = Math.sqrt(2 * 41 * Math.LN2)

/** Indexed by the number of dropped bits. */
function sweepOf({ method, droppedBits }: Settings): Approximation[] {
  return Array.from({ length: droppedBits + 1 }, (_, bits) => ({ method, droppedBits: bits }))
}

function pointsOf(values: readonly (number | undefined)[]): Point[] {
  return values.flatMap((y, x) => (y === undefined ? [] : [{ x, y }]))
}

function bitsAxis({ droppedBits }: Settings): Chart['x'] {
  return { label: 'Dropped bits α', domain: [-0.5, droppedBits + 0.5], isWhole: true }
}

/** The value at a number of dropped bits that the sweep may not reach. */
function valueAt(values: readonly (number | undefined)[], bits: number): string {
  return bits < values.length ? formatNumber(values[bits], 4) : 'not in the sweep'
}

export const failureSweep: View = {
  id: 'figure-4.6',
  name: 'Fig. 4.6 Failures',
  title: 'Figure 4.6: failures against dropped bits',
  caption:
    'U is an upper bound on the failure rate, from simulation, which misses with probability ' +
    '2×10⁻¹³. It falls towards the computed rate as trials come in. The sweep ends at the α you set.',
  preset: { ...THESIS_SIMULATION, droppedBits: 4 },
  ignores: [],
  start(settings, job) {
    const approximations = sweepOf(settings)
    const simulations = simulateAll(job, settings, approximations, CONFIDENCE)
    const analyses = analyzeAll(job, settings, approximations)
    return (isLog) => {
      const bounds = simulations.map((each) => each && 1000 * each.failureInterval[1])
      const simulated = simulations.map((each) => each && 1000 * each.failureRate)
      const computed = analyses.map((each) => each && 1000 * each.failureRate)
      const roughest = analyses.find((each) => each?.method === 'saddlepoint')
      const chart: Chart = {
        x: bitsAxis(settings),
        y: { label: 'Failures in 1000 decryptions', isLog },
        series: [
          { name: methodName(roughest), shape: 'line', colour: 'text', points: pointsOf(computed) },
          { name: 'Upper bound U', shape: 'dots', colour: 'accent', points: pointsOf(bounds) },
        ],
        rules: [],
      }
      const rows = [
        ['Failures in 1000, α = 0', '0.0597', valueAt(simulated, 0)],
        ['Failures in 1000, α = 3', '1.243', valueAt(simulated, 3)],
        ['U in 1000, α = 4', '23.85', valueAt(bounds, 4)],
        [
          'Deviation, α = 4',
          '451',
          valueAt(
            simulations.map((each) => each?.deviation),
            4,
          ),
        ],
      ]
      const note =
        "Our U is Clopper and Pearson's bound, which holds for any count. The thesis adds 7.2 " +
        'standard errors to the mean.'
      return {
        chart: simulations[0] && chart,
        tables: [besideThesis(this, settings, rows, note)],
        progress: progressOf(simulations, settings),
        results: { approximations, analyses, simulations },
      }
    }
  },
}

export const normSweep: View = {
  id: 'figure-4.7',
  name: 'Fig. 4.7 GSW',
  title: 'Figure 4.7: the Chernoff-Cramér bound against dropped bits',
  caption:
    "The bound on ‖a‖, the length of the approximation's errors, doubles with each bit. While " +
    'σ‖a‖ is within the budget, that error alone passes the threshold with a probability of at most ' +
    'about 2^-40. The sweep ends at the α you set.',
  preset: {
    ...DEFAULTS,
    ...publishedSettings('GSW'),
    method: 'drum',
    droppedBits: 22,
    axis: 'log',
  },
  ignores: ['noise', 'multiplications', 'weightBound', 'mode', 'trials'],
  start(settings, job) {
    const approximations = dropsBits(settings, job) ? sweepOf(settings) : []
    const analyses = analyzeAll(job, settings, approximations.slice(0, 1))
    const bounds: (number | undefined)[] = approximations.map(() => undefined)
    approximations.forEach((approximation, bits) => {
      job.compute(
        (tasks) => tasks.boundError(schemeOf(settings), approximation),
        ({ approximationNorm }) => {
          bounds[bits] = settings.sigma * approximationNorm
        },
      )
    })
    return (isLog) => {
      const budget = analyses[0] && analyses[0].threshold / TAIL_FACTOR
      const fitting = budget && bounds.findLastIndex((bound = Infinity) => bound <= budget)
      const rows = [
        ['σ‖a‖ at α = 19', '3,626,289', valueAt(bounds, 19)],
        ['Budget', '54,025,843', formatNumber(budget)],
        ['Largest α within it', '20 in its Table 4.1', bounds.at(-1) ? `${fitting}` : PENDING],
      ]
      const note =
        "The thesis's bound is below even the typical value of σ‖a‖, and its budget comes from a " +
        'decimal logarithm in place of the natural one.'
      const points = pointsOf(bounds)
      const chart: Chart = {
        x: bitsAxis(settings),
        y: { label: 'Bound on σ‖a‖', isLog },
        series: [{ name: 'Chernoff-Cramér bound', shape: 'stems', colour: 'accent', points }],
        rules: budget ? [{ name: 'Budget for 2^-40', axis: 'y', values: [budget] }] : [],
      }
      const tables = [besideThesis(this, settings, rows, note)]
      return { chart: points.length > 0 ? chart : undefined, tables, results: { bounds, budget } }
    }
  },
}
