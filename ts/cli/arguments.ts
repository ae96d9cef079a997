import { InvalidArgumentError, Option } from 'commander'
import { quote } from '../formats/wording.js'

/** Stricter than Number, which reads '' as 0 and takes hexadecimal. */
function parseDecimal(text: string): number {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : Number.NaN
}

/** One range, or several with spaces or line breaks between them. */
export function parseRanges(text: string): [number, number][] {
  const pairs = text
    .split(',')
    .map((part) => part.trim())
    .join(',')
  return pairs.split(/\s+/).map(parseRange)
}

function parseRange(text: string): [number, number] {
  const bounds = text.split(',').map(parseDecimal)
  const [min = Number.NaN, max = Number.NaN] = bounds
  if (bounds.length === 2 && bounds.every(Number.isFinite) && min < max) return [min, max]
  if (/\.(csv|txt)$/i.test(text))
    throw new InvalidArgumentError(`Give the file's text, as in --range "$(cat ${text})".`)
  throw new InvalidArgumentError(
    `In place of ${quote(text)}, give the least and the greatest input value, as in 0,1 or -1,1.`,
  )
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

/** A decimal, or a power of two such as 2^-40. */
function parseMagnitude(text: string): number {
  return text.startsWith('2^') ? 2 ** parseDecimal(text.slice(2)) : parseDecimal(text)
}

/** For numbers that papers print as 1e6, 2^15 or 0x7ffe0001. */
export function parseLargeWholeNumber(text: string): number {
  const value = /^0x[\da-f]+$/i.test(text) ? Number(text) : parseMagnitude(text)
  if (Number.isSafeInteger(value) && value >= 0) return value
  throw new InvalidArgumentError('Give a whole number below 2^53, as in 4096, 1e6, 2^15 or 0x3001.')
}

export function parseProbability(text: string): number {
  const value = parseMagnitude(text)
  if (value > 0 && value < 1) return value
  throw new InvalidArgumentError('Give a probability between 0 and 1, as in 2^-40 or 1e-12.')
}

export function parseConfidence(text: string): number {
  const value = parseDecimal(text)
  if (value >= 0.5 && value < 1) return value
  throw new InvalidArgumentError('Give a level of at least 0.5 and below 1, as in 0.99.')
}

export function parsePositiveList(text: string): number[] {
  const values = text.split(',').map(parseDecimal)
  if (values.every((value) => Number.isFinite(value) && value > 0)) return values
  throw new InvalidArgumentError('Give numbers above 0 with commas between them, as in 2,2.5,3.')
}

/** For an option that may be repeated. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value]
}

export interface TokenOptions {
  readonly token?: string
}

/** Other users of a machine can see a command's arguments, but not its environment. */
export function tokenOption(): Option {
  return new Option('--token <token>', "the server's bearer token").env('CIPHERLOOM_TOKEN')
}
