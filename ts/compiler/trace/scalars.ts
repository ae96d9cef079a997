// Arithmetic on the values of a program: exact on integers of any size, and in doubles on reals.

/** A bigint only where an integer is too wide for a number. */
export type Scalar = number | bigint

export interface Arithmetic {
  add(x: Scalar, y: Scalar): Scalar
  multiply(x: Scalar, y: Scalar): Scalar
}

export function narrowed(value: bigint): Scalar {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value
}

const INTEGERS: Arithmetic = {
  add: (x, y) => {
    const sum = typeof x === 'number' && typeof y === 'number' ? x + y : Number.NaN
    return Number.isSafeInteger(sum) ? sum : narrowed(BigInt(x) + BigInt(y))
  },
  multiply: (x, y) => {
    const product = typeof x === 'number' && typeof y === 'number' ? x * y : Number.NaN
    return Number.isSafeInteger(product) ? product + 0 : narrowed(BigInt(x) * BigInt(y))
  },
}

const REALS: Arithmetic = {
  add: (x, y) => Number(x) + Number(y),
  multiply: (x, y) => Number(x) * Number(y) + 0,
}

export function arithmeticOf({ isInteger }: { readonly isInteger: boolean }): Arithmetic {
  return isInteger ? INTEGERS : REALS
}

export const isWhole = (value: Scalar): boolean =>
  typeof value === 'bigint' || Number.isInteger(value)
export const lesser = (x: Scalar, y: Scalar): Scalar => (y < x ? y : x)
export const greater = (x: Scalar, y: Scalar): Scalar => (y > x ? y : x)

export function largestOf(values: readonly Scalar[]): number {
  return values.reduce<number>((most, value) => Math.max(most, Math.abs(Number(value))), 0)
}

/** The largest sum of magnitudes in a row. */
export function rowNormOf(rows: readonly (readonly Scalar[])[]): number {
  return largestOf(rows.map((row) => row.reduce<number>((sum, x) => sum + Math.abs(Number(x)), 0)))
}
