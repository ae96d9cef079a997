import { InvalidArgumentError } from 'commander'

/** Stricter than Number, which reads '' as 0 and takes hexadecimal. */
function parseDecimal(text: string): number {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : Number.NaN
}

export function parseRange(text: string): [number, number] {
  const bounds = text.split(',').map(parseDecimal)
  const [min = Number.NaN, max = Number.NaN] = bounds
  if (bounds.length === 2 && bounds.every(Number.isFinite) && min < max) return [min, max]
  throw new InvalidArgumentError('Give the least and the greatest input value, as in 0,1 or -1,1.')
}

export function parsePositive(text: string): number {
  const value = parseDecimal(text)
  if (Number.isFinite(value) && value > 0) return value
  throw new InvalidArgumentError('Give a number above 0.')
}

export function parseWholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number.')
}

/** For an option that may be repeated. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value]
}
