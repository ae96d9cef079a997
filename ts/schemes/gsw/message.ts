// Checks what users pass in the clear.
import { LIMB_BITS } from '../../analysis/primes.js'
import { checkArray, checkInteger, checkOptions, invalidArgument } from '../../runtime/arguments.js'
import { checkInRange, coarseBound } from '../rlwe/operands.js'
import type { Extent, Form } from './extent.js'
import type { Setting } from './setting.js'

export interface EncryptOptions {
  /** The least and the greatest value allowed, which anyone can read. By default [0, 1]. */
  readonly range?: readonly [number, number]
}

export interface Message {
  /** The coefficients. */
  readonly values: ArrayLike<unknown>
  readonly extent: Extent
}

/** The range is declared and never taken from the values, because it travels in the clear. */
export function declaredMessage(
  setting: Setting,
  given: unknown,
  form: Form,
  options: EncryptOptions,
): Message {
  checkOptions(options, ['range'], form === 'vector' ? 'encryptVector' : 'encrypt')
  const values = coefficientsOf(setting, given, form)
  const range = checkArray(options.range ?? [0, 1], 'range')
  if (range.length !== 2) throw invalidArgument('range must be [least, greatest].')
  const { maxValue } = setting.layout(form)
  const limit = form === 'vector' ? ', limited by maxVectorValue,' : ''
  const least = checkInteger(range[0], `The start of range${limit}`, -maxValue, maxValue)
  const most = checkInteger(range[1], `The end of range${limit}`, least, maxValue)
  const extent = { form, length: values.length, least, most }
  checkValues({ values, extent }, 'Pass a range that holds it, as in { range: [-100, 100] }')
  return { values, extent }
}

/** A clear operand. Its extent shows only its length, and its magnitude to a power of two. */
export function operandMessage(setting: Setting, given: unknown, form: Form): Message {
  const values = coefficientsOf(setting, given, form)
  const { maxValue } = setting.layout(form)
  const widest = { form, length: values.length, least: -maxValue, most: maxValue }
  checkValues({ values, extent: widest }, 'Scale it down')
  const numbers = Array.from(values, Number)
  const most = Math.min(maxValue, coarseBound(Math.max(1, ...numbers.map(Math.abs))))
  const areBits = numbers.every((value) => value === 0 || value === 1)
  return { values, extent: { ...widest, least: areBits ? 0 : -most, most } }
}

/** Lends `use` checked values as two rows of limbs, and wipes that copy afterwards. */
export function withLimbs<Result>(
  degree: number,
  values: ArrayLike<unknown>,
  use: (limbs: Int32Array) => Result,
): Result {
  const limbs = new Int32Array(2 * degree)
  try {
    for (let i = 0; i < values.length; i++) {
      limbs[i] = Number(values[i]) % 2 ** LIMB_BITS
      limbs[degree + i] = Math.trunc(Number(values[i]) / 2 ** LIMB_BITS)
    }
    return use(limbs)
  } finally {
    limbs.fill(0)
  }
}

/** An array is a polynomial. Anything else is taken for an integer, and refused if it isn't one. */
export function matrixFormOf(given: unknown): Form {
  return Array.isArray(given) || ArrayBuffer.isView(given) ? 'polynomial' : 'integer'
}

function coefficientsOf({ ring }: Setting, given: unknown, form: Form): ArrayLike<unknown> {
  if (form === 'integer') return [given]
  const values = checkArray(given, 'The values')
  checkInteger(values.length, 'The number of values', 1, ring.degree)
  return values
}

function checkValues({ values, extent: { form, least, most } }: Message, advice: string): void {
  const range = [least, most] as const
  for (let at = 0; at < values.length; at++) {
    checkInRange(values[at], range, advice, form === 'integer' ? undefined : at)
  }
}
