// What the text of a cell can mean as a number. No floating point is involved.

export type DecimalMark = '.' | ','

/** Plain forms such as -1234.5, under each decimal mark for which the text is a number. */
export interface Readings {
  readonly '.'?: string
  readonly ','?: string
  readonly currency?: string
}

const MAX_LENGTH = 100
const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|[A-Z]{3}|[Kk]r\.?|S?Fr\.?|zł|Kč|Ft|Rs\.?|円|元`
const LEADING_CURRENCY = new RegExp(`^([-+(]? ?)(${CURRENCY}) ?`, 'u')
const TRAILING_CURRENCY = new RegExp(` ?(${CURRENCY})( ?[-)]?)$`, 'u')
const CURRENCY_CODES = new Set(Intl.supportedValuesOf('currency'))

const SIGNED = /^(?:\( ?([^()]+?) ?\)|- ?(.+)|(.+?) ?-|\+? ?(.+))$/

/** Groups of three, or of two before the last three as in India, with one separator throughout. */
function unsignedPattern(mark: DecimalMark, separator: DecimalMark): RegExp {
  const grouped = String.raw`[1-9]\d{0,2}([${separator} '])(?:(?:\d{3}\2)*|(?:\d{2}\2)+)\d{3}`
  return new RegExp(
    String.raw`^(?=[${mark}]?\d)(\d*|${grouped})(?:[${mark}](\d*))?(e[-+]?\d{1,3})?$`,
    'i',
  )
}
const UNSIGNED = { '.': unsignedPattern('.', ','), ',': unsignedPattern(',', '.') }

export function readingsOf(cell: string): Readings {
  if (cell.length > MAX_LENGTH) return {}
  if (/^-?\d+$/.test(cell)) return { '.': cell, ',': cell }
  const { text, currency } = withoutCurrency(plainCharacters(cell))
  // Accounting formats show zero as a dash beside the sign.
  if (currency && text === '-') return { '.': '0', ',': '0', currency }
  const [, bracketed, afterMinus, beforeMinus, positive] = SIGNED.exec(text) ?? []
  const unsigned = bracketed ?? afterMinus ?? beforeMinus ?? positive ?? ''
  const read = (mark: DecimalMark) => {
    const match = UNSIGNED[mark].exec(unsigned)
    if (!match) return undefined
    const [, whole, , fraction, exponent = ''] = match
    const sign = positive === undefined ? '-' : ''
    return `${sign}${whole.replace(/\D/g, '') || '0'}${fraction ? `.${fraction}` : ''}${exponent}`
  }
  return { '.': read('.'), ',': read(','), currency }
}

function plainCharacters(cell: string): string {
  return (
    cell
      // Only full-width forms: normalizing everything would turn 10² into 102.
      .replace(/[\uff01-\uff5e]/g, (character) => character.normalize('NFKC'))
      .replace(/\p{Cf}/gu, '')
      .replace(/\s+/g, ' ')
      .replace(/[\u2212\u2013]/g, '-')
      .replace(/\u2019/g, "'")
      // These two keep a spreadsheet from reformatting a number.
      .replace(/^'|^="(.*)"$/, '$1')
  )
}

function withoutCurrency(text: string): { text: string; currency?: string } {
  const leading = LEADING_CURRENCY.exec(text)
  const trailing = TRAILING_CURRENCY.exec(text)
  const currency = leading?.[2] ?? trailing?.[1]
  if (!currency || (/^[A-Z]{3}$/.test(currency) && !CURRENCY_CODES.has(currency))) return { text }
  const rest = leading
    ? text.replace(LEADING_CURRENCY, '$1')
    : text.replace(TRAILING_CURRENCY, '$2')
  return { text: rest, currency }
}
