// What is known in the clear of a ciphertext's values: their layout, and a bound on their size.
import { checkInteger, invalidArgument } from '../../runtime/arguments.js'
import type { ByteReader, ByteWriter } from '../../runtime/bytes.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { Group } from './group.js'
import { bitLength, magnitude } from './integers.js'

/** A bound that leaves this process is rounded up to a multiple of this many bits. */
const SHOWN_BITS_STEP = 64

export interface Layout {
  readonly count: number
  /** 0 for a single value, which has the whole plaintext. */
  readonly slotBits: number
}

export const SINGLE: Layout = { count: 1, slotBits: 0 }

/** Packed values stay below 2^(bits - 2) in magnitude, which is less than n / 2. */
export function slotCapacity(group: Group, slotBits: number): number {
  return Math.floor((group.bits - 1) / slotBits)
}

export class Extent {
  readonly #limit: bigint

  private constructor(
    readonly group: Group,
    readonly layout: Layout,
    /** No value's magnitude is greater. */
    readonly bound: bigint,
  ) {
    this.#limit = limitOf(group, layout)
  }

  /** Values of up to 2^bits in magnitude, or all that the layout holds if that is less. */
  static declare(group: Group, layout: Layout, bits: unknown): Extent {
    const bound = 1n << BigInt(checkInteger(bits, 'bits', 0, group.bits))
    const limit = limitOf(group, layout)
    return new Extent(group, layout, bound < limit ? bound : limit)
  }

  static read(group: Group, body: ByteReader): Extent {
    const [count, slotBits, bits] = [body.u16(), body.u16(), body.u16()]
    const capacity = slotBits === 0 ? 1 : slotCapacity(group, slotBits)
    body.expect(count >= 1 && count <= capacity && bits <= group.bits, 'its layout is impossible')
    return Extent.declare(group, { count, slotBits }, bits)
  }

  /** For an extent that was declared, and so is a power of two or the layout's limit. */
  write(body: ByteWriter): void {
    const { count, slotBits } = this.layout
    body.u16(count).u16(slotBits).u16(this.bits)
  }

  /** The least for which the bound is at most 2^bits. */
  get bits(): number {
    return bitLength(this.bound - 1n)
  }

  /** Rounds strictly up, so that products with 0, 1 and any other word show the same bound. */
  coarsened(): Extent {
    const bits = SHOWN_BITS_STEP * Math.ceil(bitLength(this.bound) / SHOWN_BITS_STEP)
    return Extent.declare(this.group, this.layout, bits)
  }

  holds(value: bigint): boolean {
    return magnitude(value) <= this.bound
  }

  plus(bound: bigint): Extent {
    return this.#grown(this.bound + bound)
  }

  /** A product with 0 keeps the bound, which would otherwise give it away. */
  times(factor: bigint): Extent {
    return factor === 0n ? this : this.#grown(this.bound * magnitude(factor))
  }

  checkSameLayout(other: Layout): void {
    if (other.count === this.layout.count && other.slotBits === this.layout.slotBits) return
    throw invalidArgument(
      `The operands must be laid out alike, but hold ${describe(this.layout)} and ${describe(other)}.`,
    )
  }

  #grown(bound: bigint): Extent {
    if (bound <= this.#limit) return new Extent(this.group, this.layout, bound)
    const more = this.layout.slotBits === 0 ? 'a longer key' : 'a greater slotBits'
    throw new CipherloomError(
      'OVERFLOW',
      `The result could need ${bitLength(bound)} bits and pass the largest value, of ${bitLength(this.#limit)} bits. State the inputs' size with the option { bits } where they are encrypted or imported, or use ${more}.`,
    )
  }
}

function limitOf(group: Group, { slotBits }: Layout): bigint {
  return slotBits === 0 ? group.maxValue : (1n << BigInt(slotBits - 1)) - 1n
}

function describe({ count, slotBits }: Layout): string {
  return slotBits === 0 ? 'a single value' : `${count} slots of ${slotBits} bits`
}
