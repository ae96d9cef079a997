// Arithmetic on constants. Whole numbers stay exact, so that 2 ** 64 - 1 means what it says.
import { Refusal } from './refusal.js'
import type { Constant, Place, Scalar } from './types.js'

/** No program can hold a larger value. */
const MAX_BITS = 400

export type Arithmetic = '+' | '-' | '*' | '/' | '**'

export const isList = (value: Constant): value is readonly Constant[] => Array.isArray(value)

/** Element by element; a single value stands for every element. */
export function calculate(sign: Arithmetic, x: Constant, y: Constant, place: Place): Constant {
  if (!isList(x) && !isList(y)) return calculateOne(sign, x, y, place)
  if (isList(x) && isList(y) && x.length !== y.length) {
    throw new Refusal(`A list of ${x.length} can't be combined with one of ${y.length}.`, place)
  }
  const pick = (side: Constant, index: number): Scalar => {
    const value = isList(side) ? side[index] : side
    if (!isList(value)) return value
    throw new Refusal('A matrix works only as in transform(x, matrix).', place)
  }
  const { length } = [x, y].filter(isList)[0]
  return Array.from({ length }, (_, i) => calculateOne(sign, pick(x, i), pick(y, i), place))
}

export function checkSize(value: Scalar, place: Place): Scalar {
  const rough = Number(value)
  if (Math.abs(rough) < 2 ** MAX_BITS) return Number.isSafeInteger(rough) ? rough + 0 : value
  throw new Refusal(`This must be a number within 2 ** ${MAX_BITS}.`, place)
}

function calculateOne(sign: Arithmetic, x: Scalar, y: Scalar, place: Place): Scalar {
  if (sign === '/' && y === 0) throw new Refusal('This divides by zero.', place)
  // Doubles go first: they show cheaply that an exact power would be huge.
  const rough = checkSize(inDoubles(sign, Number(x), Number(y)), place)
  const exact = isWhole(x) && isWhole(y) ? inIntegers(sign, BigInt(x), BigInt(y)) : undefined
  return exact === undefined ? rough : checkSize(exact, place)
}

const isWhole = (value: Scalar) => typeof value === 'bigint' || Number.isSafeInteger(value)

function inDoubles(sign: Arithmetic, x: number, y: number): number {
  return { '+': x + y, '-': x - y, '*': x * y, '/': x / y, '**': x ** y }[sign]
}

/** Undefined where the result may be a fraction. */
function inIntegers(sign: Arithmetic, x: bigint, y: bigint): bigint | undefined {
  if (sign === '/') return x % y === 0n ? x / y : undefined
  if (sign === '**') return y >= 0n && y <= MAX_BITS ? x ** y : undefined
  return { '+': x + y, '-': x - y, '*': x * y }[sign]
}
