// Amounts are whole numbers of units, where a unit is 10^-decimals, so that money stays exact.

const PLAIN = /^(-?)(\d{1,400})(?:\.(\d{1,400}))?(?:e([-+]?\d{1,3}))?$/i

export function isDecimal(text: string): boolean {
  return PLAIN.test(text)
}

/** Takes text such as -12.5 or 1e21. Undefined if it is no whole number of units. */
export function toUnits(text: string, decimals: number): bigint | undefined {
  const match = PLAIN.exec(text)
  if (!match) return undefined
  const [, sign, whole, fraction = '', exponent = '0'] = match
  const digits = BigInt(sign + whole + fraction)
  const shift = decimals + Number(exponent) - fraction.length
  if (shift >= 0) return shift === 0 ? digits : digits * powerOfTen(shift)
  const divisor = powerOfTen(-shift)
  return digits % divisor === 0n ? digits / divisor : undefined
}

export function formatUnits(units: bigint, decimals: number): string {
  const digits = String(magnitude(units)).padStart(decimals + 1, '0')
  const point = digits.length - decimals
  const fraction = decimals > 0 ? `.${digits.slice(point)}` : ''
  return `${units < 0n ? '-' : ''}${digits.slice(0, point)}${fraction}`
}

export function powerOfTen(exponent: number): bigint {
  return 10n ** BigInt(exponent)
}

export function bitLength(value: bigint): number {
  return magnitude(value).toString(2).length
}

/** The nearest double to a fraction whose parts may be far too large for doubles; null for x/0. */
export function ratio(numerator: bigint, denominator: bigint): number | null {
  if (denominator === 0n) return null
  if (numerator === 0n) return 0
  const shift = 64 + bitLength(denominator) - bitLength(numerator)
  const top = magnitude(numerator) << BigInt(Math.max(shift, 0))
  const bottom = magnitude(denominator) << BigInt(Math.max(-shift, 0))
  // A remainder sets the lowest bit, so that a value just above a tie is not rounded as the tie.
  const value = Number((top / bottom) | (top % bottom === 0n ? 0n : 1n)) * 2 ** -shift
  return numerator < 0n === denominator < 0n ? value : -value
}

function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value
}
