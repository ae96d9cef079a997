// The main view: one scheme's simulated errors over its exact curve, and what they come to.
import type { ErrorBounds, SecurityEstimate, Simulation } from 'cipherloom/analysis'
import { errorChart, histogramPoints, methodName } from '../../shared/analysis/error-chart.js'
import type { Analysis } from '../../shared/analysis/worker.js'
import { formatCount, formatNumber, formatRate, PENDING } from '../../shared/format.js'
import type { Series } from '../../shared/plot/chart.js'
import { approximationOf, DEFAULTS, kindOf, type Settings, schemeOf } from '../settings.js'
import { progressOf, simulateAll } from '../work/simulations.js'
import type { Table, View } from './view.js'

interface Theory {
  security?: SecurityEstimate
  analysis?: Analysis
  bounds?: ErrorBounds
}

const FAILURE_NOTES = {
  lp: 'Rates are for one bit, averaged over keys.',
  gsw: 'Rates are for one bit, averaged over keys.',
  bfv: 'Rates are for one coefficient, averaged over keys and weights.',
  frodo:
    'Rates are for one entry. Theory counts every error beyond the threshold, though Frodo ' +
    'decodes some of those correctly.',
  newhope:
    'NewHope spreads each bit over several coefficients. These rates are for single ' +
    'coefficients, so they are only upper bounds on its failure rate.',
}

export const explore: View = {
  id: 'explore',
  name: 'Explore',
  title: 'The decryption error',
  caption:
    'The bars count the errors of simulated decryptions, and the curve is their computed ' +
    'distribution. Decryption can fail beyond the threshold; the logarithmic scale shows that tail.',
  preset: DEFAULTS,
  ignores: [],
  start(settings, job) {
    const [scheme, approximation] = [schemeOf(settings), approximationOf(settings)]
    const simulations = simulateAll(job, settings, [approximation])
    const theory: Theory = {}
    job.compute(
      (tasks) => tasks.estimateSecurity(scheme),
      (security) => Object.assign(theory, { security }),
    )
    job.compute(
      (tasks) => tasks.analyze(scheme, approximation),
      (analysis) => Object.assign(theory, { analysis }),
    )
    job.compute(
      (tasks) => tasks.boundError(scheme, approximation),
      (bounds) => Object.assign(theory, { bounds }),
    )
    return (isLog) => {
      const [simulation] = simulations
      const { analysis } = theory
      const series: Series[] = [
        {
          name: 'Simulation',
          shape: 'bars',
          colour: 'accent',
          points: histogramPoints(simulation),
        },
      ]
      if (analysis) {
        series.push({
          name: methodName(analysis),
          shape: 'line',
          colour: 'text',
          points: analysis.curve,
        })
      }
      return {
        chart: errorChart(series, analysis ?? simulation, isLog),
        tables: [
          failureTable(settings, theory, simulation),
          sizeTable(settings, theory),
          securityTable(theory),
        ],
        progress: progressOf(simulations, settings),
        results: { ...theory, simulation },
      }
    }
  },
}

function failureTable(settings: Settings, theory: Theory, simulation?: Simulation): Table {
  const { analysis, bounds } = theory
  const kind = kindOf(settings)
  const method = methodName(analysis)
  const deviation = formatNumber(analysis?.deviation)
  const rows = [['Theory: Chernoff bound', formatRate(bounds?.chernoff), '']]
  if (bounds?.lindnerPeikert) {
    rows.push(['Theory: Lindner-Peikert bound', formatRate(bounds.lindnerPeikert.probability), ''])
  }
  rows.push(
    ['Theory: normal tail, not a bound', formatRate(bounds?.normal), ''],
    [method, formatRate(analysis?.failureRate), deviation],
    ['Simulation', simulatedRate(simulation), formatNumber(simulation?.deviation)],
    ['Simulation: 95% interval', simulatedInterval(simulation), ''],
  )
  if (simulation?.wrongDecryptions !== undefined) {
    rows.push(['Simulation: wrong decryptions', formatCount(simulation.wrongDecryptions), ''])
  }
  if (kind === 'frodo')
    rows.push(['Beyond the threshold', formatRate(analysis?.beyondThreshold), ''])
  if (kind !== 'lp' && kind !== 'gsw') {
    rows.push(['A whole message fails, at most', formatRate(analysis?.messageFailureRate), ''])
  }
  const columns = ['Method', 'Failure rate', 'Deviation']
  return { title: 'Failure', columns, rows, note: FAILURE_NOTES[kind] }
}

export function simulatedRate(simulation: Simulation | undefined): string {
  if (!simulation) return PENDING
  const { failures, failureRate } = simulation
  return failures === 0 ? 'none seen' : `${formatRate(failureRate)} (${formatCount(failures)} seen)`
}

function simulatedInterval(simulation: Simulation | undefined): string {
  if (!simulation) return PENDING
  const [low, high] = simulation.failureInterval
  return `${low === 0 ? 0 : formatRate(low)} to ${formatRate(high)}`
}

function sizeTable({ method }: Settings, { analysis }: Theory): Table {
  const { exact, approximate } = analysis?.ciphertextBytes ?? {}
  const bytes = (size?: number) => (size === undefined ? PENDING : `${formatCount(size)} bytes`)
  const saving = exact && approximate ? `${(100 * (1 - approximate / exact)).toFixed(1)}%` : PENDING
  const caveat = method === 'drum' ? " DRUM's length varies, so this is its mean." : ''
  return {
    title: 'Ciphertext',
    columns: ['Encoding', 'Size'],
    rows: [
      ['Exact', bytes(exact)],
      ['Approximated', bytes(approximate)],
      ['Saving', saving],
    ],
    note: `The part that decryption needs.${caveat}`,
  }
}

function securityTable({ security }: Theory): Table {
  const bits = (cost?: number) => {
    if (cost === undefined) return PENDING
    return Number.isFinite(cost) ? `${Math.floor(cost)} bits` : 'no attack found'
  }
  return {
    title: 'Security',
    columns: ['Attacker', 'Core-SVP estimate'],
    rows: [
      ['Classical', bits(security?.classicalBits)],
      ['Quantum', bits(security?.quantumBits)],
    ],
    note: 'The cheaper of the primal and dual attacks. It is no proof: others may cost less.',
  }
}
