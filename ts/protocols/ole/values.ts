// Users' values: their checks, and their way into and out of plaintexts.
import { MOST_VALUES, OLE_DEGREE } from '../../analysis/ole-parameters.js'
import { LIMB_BITS } from '../../analysis/primes.js'
import { checkArray, describeType, invalidArgument } from '../../runtime/arguments.js'
import type { Frame, Resident } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import { CipherloomError } from '../../runtime/errors.js'

export const ROW_BYTES = 4 * OLE_DEGREE

/** One value, as opposed to an array of them. */
export function isSingle(x: unknown): boolean {
  return typeof x !== 'object' || x === null
}

export function checkValue(value: unknown, modulus: number, name: string): number {
  if (typeof value !== 'bigint' && !Number.isInteger(value)) {
    const message = `${name} must be an integer, not ${describeType(value)}.`
    throw new CipherloomError('NOT_A_NUMBER', message)
  }
  const number = Number(value)
  if (number >= 0 && number < modulus) return number
  const message = `${name} is outside the range 0 to ${modulus - 1}. Reduce it by the modulus first.`
  throw new CipherloomError('OUT_OF_RANGE', message)
}

/** Like `checkValue`, but it builds the element's name only for an error. */
export function checkElement(
  values: ArrayLike<unknown>,
  index: number,
  modulus: number,
  name: string,
): number {
  const value = values[index]
  const number = typeof value === 'bigint' ? Number(value) : (value as number)
  const isValid = Number.isInteger(number) && number >= 0 && number < modulus
  return isValid ? number : checkValue(value, modulus, `${name}[${index}]`)
}

export function checkNotEmpty(values: unknown, name: string): ArrayLike<unknown> {
  const given = checkArray(values, name)
  if (given.length > 0) return given
  throw invalidArgument(`${name} is empty. Give at least one value, or skip this OLE.`)
}

/** Lends `use` a checked copy of the values, and wipes it afterwards. */
export function withValues<Result>(
  values: unknown,
  modulus: number,
  name: string,
  use: (checked: Float64Array) => Result,
): Result {
  const given = checkNotEmpty(values, name)
  if (given.length > MOST_VALUES) {
    throw invalidArgument(
      `${name} must hold 1 to ${MOST_VALUES} values, not ${given.length}. Split a longer OLE over several requests.`,
    )
  }
  const checked = new Float64Array(given.length)
  try {
    for (let i = 0; i < given.length; i++) checked[i] = checkElement(given, i, modulus, name)
    return use(checked)
  } finally {
    checked.fill(0)
  }
}

/** One block of values in the core, and the room for its plaintext. */
export class Block {
  readonly #frame: Frame
  readonly #modulus: number
  readonly #values: Pointer
  readonly #plaintext: Pointer
  #mask: Pointer = 0
  #maskLimbs = 0

  /** Takes the block with this index, and fills it up with zeros. */
  constructor(frame: Frame, modulus: number, values: Float64Array, index: number) {
    this.#frame = frame
    this.#modulus = modulus
    this.#values = frame.allocate(8 * OLE_DEGREE, 'secret')
    this.#plaintext = frame.allocate(2 * ROW_BYTES, 'secret')
    const part = values.subarray(index * OLE_DEGREE, (index + 1) * OLE_DEGREE)
    frame.doubles(this.#values, OLE_DEGREE).fill(0, part.length).set(part)
  }

  /** Adds a random multiple of the modulus to each value, the same one in every lane. */
  addMask(bits: number): void {
    const frame = this.#frame
    this.#maskLimbs = Math.floor(bits / LIMB_BITS) + 1
    this.#mask = frame.allocate(this.#maskLimbs * ROW_BYTES, 'secret')
    frame.wasm.ole_sample_mask(this.#mask, OLE_DEGREE, bits, frame.freshSeed())
  }

  /** The plaintext in one lane, valid until the next call. */
  encode(space: Resident): Pointer {
    this.#frame.wasm.ole_encode(
      this.#plaintext,
      this.#frame.use(space),
      this.#values,
      OLE_DEGREE,
      this.#modulus,
      this.#mask,
      this.#maskLimbs,
    )
    return this.#plaintext
  }
}

/** The values in the lanes' decrypted rows, which it overwrites. They are a view of the module. */
export function joinLanes(
  frame: Frame,
  rows: Pointer,
  plainModuli: readonly number[],
  modulus: number,
): Float64Array {
  const isWide = plainModuli[0] >= 2 ** LIMB_BITS
  // A wide lane is alone, and its two limbs are digits already.
  const radices = isWide ? [2 ** LIMB_BITS, 2 ** LIMB_BITS] : plainModuli
  const pointer = frame.copyIn(Int32Array.from(radices))
  if (!isWide) frame.wasm.ole_mixed_radix(rows, OLE_DEGREE, pointer, radices.length)
  const out = frame.allocate(8 * OLE_DEGREE, 'secret')
  frame.wasm.ole_join(out, rows, OLE_DEGREE, pointer, radices.length, modulus)
  return frame.doubles(out, OLE_DEGREE)
}
