/** Stands for a number that a worker hasn't delivered. */
export const PENDING = '…'

const counts = new Intl.NumberFormat('en', { maximumFractionDigits: 0 })
const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 })
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹'
/** The library's distributions lose less than this much of their mass. */
const LEAST_RATE = 2 ** -160

export function formatCount(count: number): string {
  return counts.format(count)
}

export function formatNumber(value: number | undefined, digits = 5): string {
  if (value === undefined) return PENDING
  if (Math.abs(value) >= 10 ** digits) return formatCount(value)
  return String(Number(value.toPrecision(digits)))
}

export function formatPowerOfTwo(exponent: number | undefined): string {
  return exponent === undefined ? PENDING : `2^${exponent.toFixed(1)}`
}

export function formatRate(rate: number | undefined): string {
  if (rate === undefined) return PENDING
  if (rate < LEAST_RATE) return `below 2^${Math.log2(LEAST_RATE)}`
  return rate < 1e-6 ? formatPowerOfTwo(Math.log2(rate)) : `${formatNumber(100 * rate, 3)}%`
}

/** Short enough for an axis at any magnitude. */
export function formatTick(value: number): string {
  const size = Math.abs(value)
  if (size === 0 || (size >= 1e-4 && size < 1e5)) return formatNumber(value).replace('-', '−')
  const [lead, exponent] = value.toExponential(2).split('e')
  const raised = String(Number(exponent))
    .replace('-', '⁻')
    .replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)])
  return `${Number(lead)}×10${raised}`.replace(/^(-?)1×/, '$1').replace('-', '−')
}

export function formatBytes(bytes: number): string {
  if (bytes < 999_500) return `${threeDigits.format(bytes / 1e3)} kB`
  return `${threeDigits.format(bytes / 1e6)} MB`
}

export function formatMs(ms: number): string {
  return ms < 999.5 ? `${Math.round(ms)} ms` : `${threeDigits.format(ms / 1e3)} s`
}

/** Two significant digits, for errors and noise. */
export function formatSmall(value: number): string {
  const isPlain = value === 0 || (value >= 1e-3 && value < 1e4)
  return isPlain ? String(Number(value.toPrecision(2))) : value.toExponential(1)
}
