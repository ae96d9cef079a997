// The report of `noise`, for people.

import type { Noise, Scheme } from '../../analysis/index.js'
import { counted } from '../../formats/wording.js'
import { formatBytes, formatNumber, type Row, table } from '../output.js'
import type { NoiseReport } from './study.js'

const KINDS: Record<Scheme['kind'], { name: string; symbol: string }> = {
  lp: { name: 'LP', symbol: 'bit' },
  gsw: { name: 'GSW', symbol: 'bit' },
  frodo: { name: 'Frodo', symbol: 'entry' },
  newhope: { name: 'NewHope', symbol: 'coefficient' },
  bfv: { name: 'BFV', symbol: 'coefficient' },
}

export const METHOD_NAMES = { convolution: 'Convolution', saddlepoint: 'Saddlepoint approximation' }

/** The analysis leaves out tails that are smaller. */
const LEAST_RATE_BITS = -150

export function describeReport(report: NoiseReport): string[] {
  const { scheme, exact, simulated, scaled } = report
  const method = METHOD_NAMES[exact.method]
  const deviations: Row[] = [[method, formatDeviation(exact.deviation)]]
  if (simulated) {
    const interval = describeInterval(report, simulated.deviationInterval, formatDeviation)
    deviations.push(['Simulation', `${formatDeviation(simulated.deviation)}; ${interval}`])
  }
  return [
    describeScheme(scheme),
    ...table([
      ['Encoding', describeEncoding(report)],
      ['Ciphertext', describeSize(report)],
      ['Security', describeSecurity(report)],
      ['Threshold', `errors beyond ±${exact.threshold} can be decoded wrongly`],
      ...(simulated || scaled ? [['Sampling', describeSampling(report)] as Row] : []),
    ]),
    '',
    'Deviation of the error',
    ...table(deviations),
    '',
    `Failure rate of one ${KINDS[scheme.kind].symbol}`,
    ...table([
      ...theoryRows(report),
      [method, formatRate(exact.failureRate)],
      ...sampledRows(report),
    ]),
    ...describeWholeMessage(report),
  ]
}

export function describeScheme(scheme: Scheme): string {
  const parts = [`n = ${scheme.n}`, `q = ${scheme.q}`, describeNoise(scheme.noise)]
  if (scheme.kind === 'gsw') parts.push(counted(scheme.multiplications, 'multiplication'))
  if (scheme.kind === 'frodo') parts.push(`${counted(scheme.bitsPerEntry, 'bit')} an entry`)
  if (scheme.kind === 'bfv') {
    parts.push(`t = ${scheme.plainModulus}`, `weights up to ${scheme.weightBound}`)
  }
  return `${KINDS[scheme.kind].name}: ${parts.join(', ')}`
}

function describeNoise(noise: Noise): string {
  if (noise.kind === 'table') return 'noise from a table'
  if (noise.kind === 'binomial') return `binomial noise with k = ${noise.k}`
  const kind = noise.kind === 'rounded-gaussian' ? 'rounded' : 'discrete'
  return `${kind} Gaussian with σ = ${noise.sigma}`
}

export function describeApproximation({
  method,
  droppedBits,
}: NoiseReport['approximation']): string {
  if (method === 'exact') return 'no bits dropped'
  return `${counted(droppedBits, 'bit')} dropped by ${method === 'drum' ? 'DRUM' : 'rounding'}`
}

function describeEncoding({ approximation, search }: NoiseReport): string {
  const reason = search ? `, the most within a rate of ${formatRate(search.failureRate)}` : ''
  return describeApproximation(approximation) + reason
}

function describeSize({ ciphertextBytes: { exact, approximate }, encoding }: NoiseReport): string {
  const size = `${formatBytes(Math.ceil(approximate))}, at ${formatNumber(encoding.bits, 4)} bits a coefficient`
  return encoding.saving > 0 ? `${size}; ${formatBytes(Math.ceil(exact))} with none dropped` : size
}

function describeSecurity({ security: { classicalBits, quantumBits } }: NoiseReport): string {
  if (classicalBits === null || quantumBits === null) {
    return 'no core-SVP estimate, as neither of its attacks works'
  }
  return `${Math.floor(classicalBits)} bits classical, ${Math.floor(quantumBits)} quantum (core-SVP estimate)`
}

function describeSampling({ simulated, seed }: NoiseReport): string {
  if (!simulated) return `seed ${seed}`
  const work = simulated.mode === 'real' ? 'keys, encryption and decryption' : 'error terms alone'
  return `${counted(simulated.trials, 'trial')} in ${simulated.mode} mode (${work}), seed ${seed}`
}

function theoryRows({ theory, exact }: NoiseReport): Row[] {
  const { lindnerPeikert, chernoff, normal } = theory
  // Frodo survives some of the errors that these count.
  const counted = exact.beyondThreshold > exact.failureRate ? ' beyond the threshold' : ''
  const row = (name: string, rate: number): Row => [`Theory: ${name}`, formatRate(rate) + counted]
  return [
    ...(lindnerPeikert ? [row('Lindner-Peikert bound', lindnerPeikert.probability)] : []),
    row('Chernoff bound', chernoff),
    row('normal tail', normal),
  ]
}

function sampledRows(report: NoiseReport): Row[] {
  const { simulated, scaled } = report
  const rows: Row[] = []
  if (simulated) {
    const { failures, failureRate, failureInterval, wrongDecryptions } = simulated
    const seen =
      failures > 0 ? `${formatShare(failureRate)} (${counted(failures, 'failure')})` : 'no failures'
    rows.push(['Simulation', `${seen}; ${describeInterval(report, failureInterval, formatShare)}`])
    if (wrongDecryptions !== undefined) rows.push(['Wrong decryptions', String(wrongDecryptions)])
  }
  if (scaled) {
    const interval = describeInterval(report, scaled.failureInterval, formatPower)
    rows.push(['Sigma-scaled sampling', `${formatRate(scaled.failureRate)}; ${interval}`])
  }
  return rows
}

function describeWholeMessage({ scheme, exact }: NoiseReport): string[] {
  if (scheme.kind === 'lp' || scheme.kind === 'gsw') return []
  const whole = scheme.kind === 'bfv' ? 'ciphertext' : 'key'
  const lines = ['', `Failure rate of a whole ${whole}`]
  lines.push(...table([['Union bound', formatRate(exact.messageFailureRate)]]))
  if (!exact.isUpperBound) return lines
  return [
    ...lines,
    '',
    "NewHope's rates are only upper bounds, from single coefficients: it spreads each bit over several.",
  ]
}

function describeInterval(
  { confidence }: NoiseReport,
  [low, high]: readonly [number, number],
  format: (value: number) => string,
): string {
  return `${formatNumber(100 * confidence, 12)}% interval ${format(low)} to ${format(high)}`
}

export function formatRate(rate: number): string {
  if (rate < 2 ** LEAST_RATE_BITS) return `below 2^${LEAST_RATE_BITS}`
  return `${formatShare(rate)} (${formatPower(rate)})`
}

function formatShare(rate: number): string {
  return rate > 0 && rate < 1e-8 ? rate.toExponential(2) : `${formatNumber(100 * rate, 4)}%`
}

function formatPower(rate: number): string {
  return rate > 0 ? `2^${Number(Math.log2(rate).toFixed(2))}` : '0'
}

function formatDeviation(deviation: number): string {
  return deviation < 1e5 ? formatNumber(deviation, 5) : deviation.toExponential(4)
}
