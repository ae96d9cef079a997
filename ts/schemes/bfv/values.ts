import { checkArray, invalidArgument } from '../../runtime/arguments.js'
import { checkInRange } from '../rlwe/operands.js'
import { LIMB, type Scheme } from './scheme.js'

/** The integer as a number, if it is a centred residue. `index` is its place, for errors. */
export function checkValue(value: unknown, plainModulus: number, index?: number): number {
  const advice = 'Scale it down, or use a larger plainModulus'
  return checkInRange(value, centredRange(plainModulus), advice, index)
}

/** Lends `use` the checked values as limbs, and wipes that copy afterwards. */
export function withWords<Result>(
  scheme: Scheme,
  values: unknown,
  use: (words: Int32Array) => Result,
): Result {
  const { degree } = scheme.ring
  const given = checkArray(values, 'The values')
  if (given.length > degree) {
    throw invalidArgument(
      `A ciphertext of degree ${degree} holds ${degree} values, not ${given.length}. Split them, or use a higher degree.`,
    )
  }
  const [least, most] = centredRange(scheme.plainModulus)
  const words = new Int32Array(scheme.limbCount * degree)
  try {
    for (let i = 0; i < given.length; i++) {
      const value = given[i]
      const isPlain =
        typeof value === 'number' && (value | 0) === value && value >= least && value <= most
      const integer = isPlain ? value : checkValue(value, scheme.plainModulus, i)
      if (scheme.limbCount === 1) {
        words[i] = integer
      } else {
        words[i] = integer % LIMB
        words[degree + i] = Math.trunc(integer / LIMB)
      }
    }
    return use(words)
  } finally {
    words.fill(0)
  }
}

/** The values of the constant polynomial: the same in every slot, or the first coefficient. */
export function constantValues(scheme: Scheme, value: number): number[] {
  return new Array(scheme.encoding === 'slots' ? scheme.ring.degree : 1).fill(value)
}

function centredRange(modulus: number): [number, number] {
  return [-Math.floor(modulus / 2), Math.floor((modulus - 1) / 2)]
}
