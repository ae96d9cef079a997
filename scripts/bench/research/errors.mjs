import { analyzeError, simulateError } from 'cipherloom/analysis'
import { median, printTable } from '../report.mjs'
import { timeUnit } from '../seal.mjs'

const TRIALS = 1e7
const ENCODINGS = /** @type {const} */ ([
  ['Exact', { method: 'exact' }],
  ['DRUM, 3 bits', { method: 'drum', droppedBits: 3 }],
  ['DRUM, 4 bits', { method: 'drum', droppedBits: 4 }],
  ['Rounding, 3 bits', { method: 'round', droppedBits: 3 }],
  ['Rounding, 4 bits', { method: 'round', droppedBits: 4 }],
])

/** @param {number} rate */
const percent = (rate) => `${(100 * rate).toPrecision(4)}%`

/** @typedef {import('../settings.mjs').Settings} Settings */

/** @param {Settings} settings */
export const benchmarkErrors = ({ isQuick }) => simulate('fast', isQuick ? 1e4 : TRIALS)

/**
 * Real trials are far slower, so they run a tenth as many.
 * @param {Settings} settings
 */
export const benchmarkDecryptions = ({ isQuick }) => simulate('real', isQuick ? 1e3 : TRIALS / 10)

/** @type {(mode: 'fast' | 'real', trials: number) => Promise<void>} */
async function simulate(mode, trials) {
  const rows = []
  for (const [seed, [Encoding, approximation]] of ENCODINGS.entries()) {
    const exact = analyzeError('LP', approximation)
    /** @type {number[]} */
    const unitMs = []
    let batches = 0
    const onProgress = () => {
      if (batches++ % 20 === 0) unitMs.push(timeUnit())
    }
    const started = performance.now()
    const run = await simulateError('LP', approximation, { trials, mode, seed, onProgress })
    const ms = performance.now() - started - unitMs.reduce((x, y) => x + y)
    rows.push({
      Encoding,
      Deviation: run.deviationInterval.map((x) => x.toFixed(2)).join(' to '),
      'Exact deviation': exact.deviation.toFixed(2),
      'Failure rate': run.failureInterval.map(percent).join(' to '),
      'Exact rate': percent(exact.failureRate),
      'Time (R)': Math.round(ms / median(unitMs)),
    })
  }
  printTable(`${trials.toLocaleString('en')} ${mode} trials:`, rows)
}
