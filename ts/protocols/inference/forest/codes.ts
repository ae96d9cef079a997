// A feature travels as a whole number that keeps the order of its values, from 0 at its least.
import type { FloatBits } from '../../../formats/onnx/trees/forest.js'

/**
 * 'key' numbers every float. The last three count steps of 2^exponent: 'up' tells x <= g from
 * x > g at each grid point g, 'down' tells x < g from x >= g, and 'both' does both.
 */
export const CODE_KINDS = ['unused', 'key', 'up', 'down', 'both'] as const

export interface Coding {
  readonly kind: (typeof CODE_KINDS)[number]
  readonly exponent: number
  readonly floatBits: FloatBits
  /** As the user gave it. Its ends may lie between two floats. */
  readonly range: readonly [number, number]
}

const scratch = new DataView(new ArrayBuffer(8))

export const roundTo = (bits: FloatBits, x: number): number => (bits === 32 ? Math.fround(x) : x)

/** How many floats lie between 0 and x, with x's sign. Both zeros get 0. */
export function keyOf(bits: FloatBits, x: number): bigint {
  if (bits === 32) scratch.setFloat32(0, Math.abs(x))
  else scratch.setFloat64(0, Math.abs(x))
  const magnitude = scratch.getBigUint64(0) >> BigInt(64 - bits)
  return x < 0 ? -magnitude : magnitude
}

export function floatOf(bits: FloatBits, key: bigint): number {
  scratch.setBigUint64(0, (key < 0n ? -key : key) << BigInt(64 - bits))
  const magnitude = bits === 32 ? scratch.getFloat32(0) : scratch.getFloat64(0)
  return key < 0n ? -magnitude : magnitude
}

/** Whether the range's ends have codes at all. */
export function isCodable({ range, floatBits, exponent }: Coding): boolean {
  const fits = (end: number): boolean => Number.isFinite(roundTo(floatBits, end) / 2 ** exponent)
  return range[0] <= range[1] && Math.abs(exponent) <= 1000 && range.every(fits)
}

/** x is within the range. */
export function codeOf(coding: Coding, x: number): bigint {
  return placeOf(coding, x) - placeOf(coding, coding.range[0])
}

export function codeBits(coding: Coding): number {
  const greatest = codeOf(coding, coding.range[1])
  return greatest === 0n ? 0 : greatest.toString(2).length
}

export const totalBits = (codings: readonly Coding[]): number =>
  codings.reduce((total, coding) => total + codeBits(coding), 0)

/** The codes of all features in turn, each from its lowest bit. */
export function bitsOf(codings: readonly Coding[], input: Float64Array): Uint8Array {
  return Uint8Array.from(
    codings.flatMap((coding, feature) => {
      const code = codeOf(coding, input[feature])
      return Array.from({ length: codeBits(coding) }, (_, bit) =>
        Number((code >> BigInt(bit)) & 1n),
      )
    }),
  )
}

/** The place of a positive code's lowest 1. No bit below it decides a comparison with the code. */
export const lowestBit = (code: bigint): number => (code & -code).toString(2).length - 1

function placeOf({ kind, exponent, floatBits }: Coding, given: number): bigint {
  if (kind === 'unused') return 0n
  const x = roundTo(floatBits, given)
  if (kind === 'key') return keyOf(floatBits, x)
  const step = 2 ** exponent
  const nearby = Math.floor(x / step)
  // The quotient of a tiny negative x may have been rounded to zero.
  const down = BigInt(nearby) - BigInt(nearby * step > x)
  const up = down + BigInt(nearby * step !== x)
  return kind === 'both' ? down + up : kind === 'up' ? up : down
}
