import { checkArray, checkInteger, checkOptions, invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { formatKeyId } from '../keys/key-id.js'
import { Ciphertext, type Parts } from './ciphertext.js'
import { Extent, SINGLE, slotCapacity } from './extent.js'
import type { Group } from './group.js'
import { bitLength, largestMagnitude, packSlots, toInteger, toLittleEndian } from './integers.js'

/** With no size stated, a ciphertext shows its value's length rounded up to a multiple of this. */
const DEFAULT_BITS_STEP = 256
const DEFAULT_SLOT_VALUE_BITS = 32
const DEFAULT_SPARE_SLOT_BITS = 32

export type Integer = bigint | number
/** An array goes with a ciphertext of as many slots. */
export type Operand = Ciphertext | Integer | ArrayLike<Integer>

export interface SizeOptions {
  /** No value's magnitude passes 2^bits. The ciphertext shows this in the clear. */
  readonly bits?: number
}

export interface SlotOptions extends SizeOptions {
  /** The width of a slot, with its sign. By default, 32 more than `bits`, which is 32. */
  readonly slotBits?: number
}

/** Encrypts and computes. An operation whose result could wrap around throws OVERFLOW. */
export class PublicKey {
  readonly #group: Group

  /** @internal */
  constructor(group: Group) {
    this.#group = group
  }

  get keyId(): string {
    return formatKeyId(this.#group.id)
  }

  /** The length of n. */
  get bits(): number {
    return this.#group.bits
  }

  /** Values run from minus this to this: (n - 1) / 2. */
  get maxValue(): bigint {
    return this.#group.maxValue
  }

  encrypt(value: Integer, options: SizeOptions = {}): Ciphertext {
    checkOptions(options, ['bits'], 'encrypt')
    const integer = toInteger(value, 'The value')
    const steps = Math.max(1, Math.ceil(bitLength(integer) / DEFAULT_BITS_STEP))
    const { bits = Math.min(steps * DEFAULT_BITS_STEP, this.bits) } = options
    return this.#encrypt([integer], Extent.declare(this.#group, SINGLE, bits))
  }

  /** Packs several values into one ciphertext. Operations then act on each. */
  encryptSlots(values: ArrayLike<Integer>, options: SlotOptions = {}): Ciphertext {
    checkOptions(options, ['bits', 'slotBits'], 'encryptSlots')
    const integers = toIntegers(values)
    const bits = checkInteger(options.bits ?? DEFAULT_SLOT_VALUE_BITS, 'bits', 0, this.bits - 3)
    const width = options.slotBits ?? Math.min(bits + DEFAULT_SPARE_SLOT_BITS, this.bits - 1)
    const slotBits = checkInteger(width, `With bits: ${bits}, slotBits`, bits + 1, this.bits - 1)
    const capacity = slotCapacity(this.#group, slotBits)
    if (integers.length < 1 || integers.length > capacity) {
      throw invalidArgument(
        `This key packs 1 to ${capacity} slots of ${slotBits} bits, not ${integers.length}. Narrow the slots or split the values.`,
      )
    }
    const layout = { count: integers.length, slotBits }
    return this.#encrypt(integers, Extent.declare(this.#group, layout, bits))
  }

  add(x: Ciphertext, y: Operand): Ciphertext {
    return this.#combine(x, y, 1n)
  }

  subtract(x: Ciphertext, y: Operand): Ciphertext {
    return this.#combine(x, y, -1n)
  }

  /** By a constant: Paillier can't multiply two ciphertexts. */
  multiply(x: Ciphertext, factor: Integer): Ciphertext {
    const parts = Ciphertext.partsOf(x, this.#group)
    if ((factor as unknown) instanceof Ciphertext) {
      throw invalidArgument("Paillier can't multiply two ciphertexts. Use cipherloom/bfv.")
    }
    const integer = toInteger(factor, 'The factor')
    const extent = parts.extent.times(integer)
    const residue = this.#group.multiply(parts.residue, integer)
    return new Ciphertext({ residue, extent }, 'computed')
  }

  /** An unlinkable ciphertext of the same values. `bits` sets the bound that it shows. */
  rerandomize(x: Ciphertext, options: SizeOptions = {}): Ciphertext {
    checkOptions(options, ['bits'], 'rerandomize')
    const parts = Ciphertext.partsOf(x, this.#group)
    const { bits = parts.extent.coarsened().bits } = options
    checkInteger(bits, 'For this ciphertext, bits', parts.extent.bits, this.bits)
    const extent = Extent.declare(this.#group, parts.extent.layout, bits)
    return new Ciphertext({ residue: this.#group.rerandomize(parts.residue), extent }, 'randomized')
  }

  load(bytes: Uint8Array): Ciphertext {
    return Ciphertext.load(this.#group, bytes)
  }

  /** Another library's ciphertext. Without `bits` its value may be any, so it can't grow. */
  fromInteger(ciphertext: bigint, options: SizeOptions = {}): Ciphertext {
    checkOptions(options, ['bits'], 'fromInteger')
    const integer = toInteger(ciphertext, 'The ciphertext')
    if (integer <= 0n || integer >= this.#group.square) {
      throw new CipherloomError(
        'OUT_OF_RANGE',
        'A ciphertext is above 0 and below n^2. Check that this one belongs to this key.',
      )
    }
    const extent = Extent.declare(this.#group, SINGLE, options.bits ?? this.bits)
    const residue = toLittleEndian(integer, this.#group.ciphertextBytes)
    return new Ciphertext({ residue, extent }, 'randomized')
  }

  toBytes(): Uint8Array {
    return this.#group.toBytes()
  }

  toIntegers(): { n: bigint; g: bigint } {
    return { n: this.#group.n, g: this.#group.g }
  }

  #encrypt(values: readonly bigint[], extent: Extent): Ciphertext {
    const { slotBits } = extent.layout
    const at = values.findIndex((value) => !extent.holds(value))
    if (at >= 0) {
      const place = slotBits === 0 ? 'The value' : `The value at index ${at}`
      const problem =
        extent.bound === this.maxValue
          ? 'passes publicKey.maxValue in magnitude. Use a longer key'
          : `doesn't fit ${extent.bits} bits. Raise the option bits`
      throw new CipherloomError('OUT_OF_RANGE', `${place} ${problem}.`)
    }
    const residue = this.#group.encrypt(packSlots(values, slotBits))
    return new Ciphertext({ residue, extent }, 'randomized')
  }

  #combine(x: Ciphertext, y: Operand, sign: bigint): Ciphertext {
    const left = Ciphertext.partsOf(x, this.#group)
    const right = y instanceof Ciphertext ? this.#term(left, y, sign) : this.#plain(left, y, sign)
    const residue = this.#group.add(left.residue, right.residue)
    return new Ciphertext({ residue, extent: right.extent }, 'computed')
  }

  /** This and the next give what to add to `left`, with the extent of the sum. */
  #term(left: Parts, y: Ciphertext, sign: bigint): Parts {
    const { residue, extent } = Ciphertext.partsOf(y, this.#group)
    left.extent.checkSameLayout(extent.layout)
    return {
      extent: left.extent.plus(extent.bound),
      residue: sign < 0n ? this.#group.negate(residue) : residue,
    }
  }

  #plain({ extent }: Parts, y: unknown, sign: bigint): Parts {
    const { slotBits } = extent.layout
    const values = slotBits === 0 ? [toInteger(y, 'The second operand')] : toIntegers(y)
    extent.checkSameLayout({ count: values.length, slotBits })
    return {
      extent: extent.plus(largestMagnitude(values)),
      residue: this.#group.embed(sign * packSlots(values, slotBits)),
    }
  }
}

function toIntegers(values: unknown): bigint[] {
  return Array.from(checkArray(values, 'The values of slots'), (value, at) =>
    toInteger(value, `The value at index ${at}`),
  )
}
