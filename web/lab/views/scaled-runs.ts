// Figure 6.5: how the estimates of sigma-scaled sampling scatter around the true failure rate.

import { methodName } from '../../shared/analysis/error-chart.js'
import type { Analysis } from '../../shared/analysis/worker.js'
import { formatNumber, formatPowerOfTwo, formatRate } from '../../shared/format.js'
import type { Chart, Point } from '../../shared/plot/chart.js'
import { approximationOf, DEFAULTS, publishedSettings, schemeOf } from '../settings.js'
import { analyzeAll } from '../work/analyses.js'
import { besideThesis, type View } from './view.js'

const RUNS = 240
const MOST_BINS = 40
/** In bits. The axis is at least this long, so that the first few runs don't fill it. */
const LEAST_SPAN = 16
/** The upper end of a normal 95% interval, in deviations. */
const Z_95 = 1.96

export const scaledRuns: View = {
  id: 'figure-6.5',
  name: 'Fig. 6.5 Scaling',
  title: `Figure 6.5: ${RUNS} runs of sigma-scaled sampling`,
  caption:
    'A failure this rare never shows in a simulation. Each run counts failures with the noise ' +
    'enlarged, making the set number of trials at each of 21 scales, and extrapolates to the true ' +
    'noise, which tends to read a bit or two low. A run takes seconds, so the plot fills slowly.',
  // A quarter of n halves the error, so half of q keeps the margin, and runs are four times faster.
  preset: { ...DEFAULTS, ...publishedSettings('BFV'), n: 512, q: 2 ** 36, trials: 50_000 },
  ignores: ['mode', 'axis'],
  start(settings, job) {
    const [scheme, approximation] = [schemeOf(settings), approximationOf(settings)]
    const analyses = analyzeAll(job, settings, [approximation])
    const log2Rates: number[] = []
    job.sample(async (ask, worker, workers) => {
      for (let run = worker; run < RUNS; run += workers) {
        const options = { trials: settings.trials, workers: 1 }
        const { failureRate } = await ask((tasks) =>
          tasks.simulateScaled(scheme, approximation, options),
        )
        log2Rates.push(Math.log2(Math.max(failureRate, Number.MIN_VALUE)))
      }
    })
    return () => {
      const [analysis] = analyses
      const { mean, deviation, upper } = summarize(log2Rates)
      const rows = [
        ['Upper end of the 95% interval', '2^-60.89', formatPowerOfTwo(upper)],
        ['Mean of the runs', 'Not stated', formatPowerOfTwo(mean)],
        ['Deviation in bits', 'Not stated', formatNumber(deviation, 2)],
        [methodName(analysis), 'Not stated', formatRate(analysis?.failureRate)],
      ]
      const note =
        'The thesis uses trained weights that it does not list, so the rates need not agree. The ' +
        "preset has uniform weights and its Table 6.2's first set, with n and q scaled down for speed."

      return {
        chart: runsChart(log2Rates, analysis),
        tables: [besideThesis(this, settings, rows, note)],
        progress: { done: log2Rates.length, target: RUNS, unit: 'runs' },
        results: { log2Rates, mean, deviation, upper, computedRate: analysis?.failureRate },
      }
    }
  },
}

export function summarize(values: readonly number[]) {
  if (values.length === 0) return {}
  const mean = values.reduce((sum, value) => sum + value) / values.length
  if (values.length === 1) return { mean }
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  const deviation = Math.sqrt(squares / (values.length - 1))
  return { mean, deviation, upper: mean + Z_95 * deviation }
}

export function binRuns(values: readonly number[], width: number): Point[] {
  const counts = new Map<number, number>()
  for (const value of values) {
    const bin = Math.floor(value / width)
    counts.set(bin, (counts.get(bin) ?? 0) + 1)
  }
  return [...counts]
    .sort(([a], [b]) => a - b)
    .map(([bin, count]) => ({ x: (bin + 0.5) * width, y: count, width, count }))
}

function runsChart(log2Rates: readonly number[], analysis?: Analysis): Chart | undefined {
  const computed = analysis?.failureRate ? [Math.log2(analysis.failureRate)] : []
  const all = [...log2Rates, ...computed]
  if (all.length === 0) return undefined
  const [least, most] = [Math.floor(Math.min(...all)), Math.ceil(Math.max(...all))]
  const span = Math.max(LEAST_SPAN, 1.25 * (most - least))
  const points = binRuns(log2Rates, 2 ** Math.ceil(Math.log2(span / MOST_BINS)))
  const tallest = Math.max(4, ...points.map(({ y }) => y))
  return {
    x: {
      label: 'log₂ of the estimated failure rate',
      domain: [(least + most - span) / 2, (least + most + span) / 2],
    },
    y: { label: 'Runs', domain: [0, 1.1 * tallest], isWhole: true },
    series: [{ name: 'Sigma-scaled sampling', shape: 'bars', colour: 'accent', points }],
    rules: computed.map((value) => ({ name: methodName(analysis), axis: 'x', values: [value] })),
  }
}
