// Figures 4.2 to 4.4: from the error of one approximated coefficient to a bound on n of them.

import { normalDensity } from '../../shared/analysis/error-chart.js'
import type { Analysis, ChernoffSearch } from '../../shared/analysis/worker.js'
import { formatNumber, PENDING } from '../../shared/format.js'
import type { Chart, Colour, Series } from '../../shared/plot/chart.js'
import { approximationOf, DEFAULTS, type Settings, schemeOf } from '../settings.js'
import { analyzeAll } from '../work/analyses.js'
import type { Job } from '../work/job.js'
import { besideThesis, type View } from './view.js'

const preset: Settings = { ...DEFAULTS, method: 'drum', droppedBits: 3 }
const UNUSED = [
  'sigma',
  'noise',
  'multiplications',
  'plainModulus',
  'weightBound',
  'mode',
  'trials',
] as const
const TARGET_BITS = 40
const CURVE_COLOURS: Colour[] = ['remote', 'accent', 'muted']

/** Without an approximation these figures have nothing to show. */
export function dropsBits(settings: Settings, job: Job): boolean {
  if (settings.droppedBits === 0) job.problems.add('Drop at least one bit to draw this figure.')
  return settings.droppedBits > 0
}

function analyzeIfDropping(settings: Settings, job: Job) {
  return analyzeAll(job, settings, dropsBits(settings, job) ? [approximationOf(settings)] : [])
}

export const approximationErrors: View = {
  id: 'figure-4.2',
  name: 'Fig. 4.2 DRUM',
  title: 'Figure 4.2: the error of one approximated coefficient',
  caption:
    'DRUM keeps the bits after the leading one, and sets the last of them. This is the error X ' +
    'that it adds to a uniform residue, with a normal curve of the same mean and variance.',
  preset,
  ignores: [...UNUSED, 'n'],
  start(settings, job) {
    const analyses = analyzeIfDropping(settings, job)
    return (isLog) => {
      const encoding = analyses[0]?.encoding
      const rows = [
        ['Mean error', '0 (unbiased)', formatNumber(encoding?.bias)],
        ['Mean length in bits', '8.75', formatNumber(encoding?.bits)],
        ['Saving', '27.1%', encoding ? `${(100 * encoding.saving).toFixed(1)}%` : PENDING],
      ]
      const note =
        'The error reaches one further up than down, which biases it. Small values pass ' +
        'unchanged, and need two bits more than the thesis counts.'
      const tables = [besideThesis(this, settings, rows, note)]
      return { chart: encoding && massChart(encoding, isLog), tables, results: { encoding } }
    }
  },
}

function massChart({ masses, bias, meanSquare }: Analysis['encoding'], isLog: boolean): Chart {
  const deviation = Math.sqrt(meanSquare - bias ** 2)
  const normal = Array.from({ length: 121 }, (_, at) => {
    const x = bias + (deviation * (at - 60)) / 20
    return { x, y: normalDensity(x, bias, deviation) }
  })
  return {
    x: { label: 'Approximation error X', isWhole: true },
    y: { label: 'Probability', isLog },
    series: [
      { name: 'Exact distribution', shape: 'stems', colour: 'accent', points: masses },
      { name: 'Normal curve', shape: 'line', colour: 'remote', points: normal },
    ],
    rules: [],
  }
}

export const squaredErrors: View = {
  id: 'figure-4.3',
  name: 'Fig. 4.3 Squares',
  title: 'Figure 4.3: the square of that error',
  caption:
    'The squared length of the errors of a whole ciphertext is a sum of n draws of Y = X². An ' +
    'error and its negative have the same square, so their probabilities add up.',
  preset,
  ignores: [...UNUSED, 'n'],
  start(settings, job) {
    const analyses = analyzeIfDropping(settings, job)
    return (isLog) => {
      const encoding = analyses[0]?.encoding
      const massOf = (square: number) => encoding?.squares.find(({ x }) => x === square)?.y
      const one = encoding && massOf(1) === undefined ? 'not plotted' : formatNumber(massOf(1), 3)
      const rows = [
        ['Probability of Y = 0', 'Below that of 1', formatNumber(massOf(0), 3)],
        ['Probability of Y = 1', 'Above that of 0', one],
        ['Mean of Y', 'Not stated', formatNumber(encoding?.meanSquare, 6)],
      ]
      const chart: Chart | undefined = encoding && {
        x: { label: 'Squared error Y', isWhole: true },
        y: { label: 'Probability', isLog },
        series: [
          {
            name: 'Exact distribution',
            shape: 'stems',
            colour: 'accent',
            points: encoding.squares,
          },
        ],
        rules: [],
      }
      const note =
        'The thesis takes errors of 0 and 1 to be equally likely. Small values pass through DRUM ' +
        'unchanged, which makes 0 likelier.'
      return { chart, tables: [besideThesis(this, settings, rows, note)], results: { encoding } }
    }
  },
}

export const chernoffSearch: View = {
  id: 'figure-4.4',
  name: 'Fig. 4.4 Chernoff',
  title: 'Figure 4.4: the search for a Chernoff-Cramér bound',
  caption:
    'Every t gives a bound on the chance that n draws of Y add up to β more than their mean nμ. ' +
    'The least β whose curve touches the target bounds the length of the approximation errors.',
  preset,
  ignores: [...UNUSED, 'axis'],
  start(settings, job) {
    const results: { search?: ChernoffSearch } = {}
    if (dropsBits(settings, job)) {
      job.compute(
        (tasks) => tasks.searchChernoff(schemeOf(settings), approximationOf(settings)),
        (search) => Object.assign(results, { search }),
      )
    }
    return () => {
      const { search } = results
      const rows = [
        ['Bound on the sum, nμ + β', '5610', formatNumber(search && search.norm ** 2, 4)],
        ['Bound on the length', '75', formatNumber(search?.norm, 4)],
      ]
      const note = 'Both bounds hold. Ours is tighter because it solves for the best t and β.'
      const tables = [besideThesis(this, settings, rows, note)]
      return { chart: search && searchChart(search), tables, results }
    }
  },
}

function searchChart({ curves }: ChernoffSearch): Chart {
  const series = curves.map(
    ({ margin, points }, at): Series => ({
      name: `β = ${formatNumber(margin, 4)}`,
      shape: 'line',
      colour: CURVE_COLOURS[at],
      points,
    }),
  )
  return {
    x: { label: 'Parameter t', domain: [0, Math.max(...curves[0].points.map(({ x }) => x))] },
    y: { label: 'log₂ of the bound', domain: [-1.75 * TARGET_BITS, 0] },
    series,
    rules: [{ name: `Target 2^-${TARGET_BITS}`, axis: 'y', values: [-TARGET_BITS] }],
  }
}
