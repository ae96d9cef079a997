// Between BigInt and the core's little-endian bytes. BigInt arithmetic is not constant-time.
import { describeType } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'

/** For a value in [0, 256^length). */
export function toLittleEndian(value: bigint, length: number): Uint8Array {
  const digits = value.toString(16).padStart(2 * length, '0')
  const bytes = new Uint8Array(length)
  for (let at = 0; at < length; at++) {
    bytes[length - 1 - at] = Number.parseInt(digits.slice(2 * at, 2 * at + 2), 16)
  }
  return bytes
}

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'))

export function fromLittleEndian(bytes: Uint8Array): bigint {
  return BigInt(bytes.reduceRight((digits, byte) => digits + HEX[byte], '0x0'))
}

export function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value
}

export function largestMagnitude(values: readonly bigint[]): bigint {
  let largest = 0n
  for (const value of values) if (magnitude(value) > largest) largest = magnitude(value)
  return largest
}

export function bitLength(value: bigint): number {
  return value === 0n ? 0 : magnitude(value).toString(2).length
}

export function toInteger(value: unknown, name: string): bigint {
  if (typeof value === 'bigint') return value
  if (Number.isSafeInteger(value)) return BigInt(value as number)
  const given = Number.isInteger(value) ? 'a number past 2^53' : describeType(value)
  throw new CipherloomError(
    'NOT_A_NUMBER',
    `${name} must be a bigint or a safe integer, not ${given}.`,
  )
}

/** The sum of values[i] * 2^(i * slotBits). A negative value borrows from the slots above it. */
export function packSlots(values: readonly bigint[], slotBits: number): bigint {
  return values.reduceRight((packed, value) => (packed << BigInt(slotBits)) + value, 0n)
}

/** Undoes `packSlots` for values below 2^(slotBits - 1) in magnitude. The last takes the rest. */
export function unpackSlots(packed: bigint, slotBits: number, count: number): bigint[] {
  const values: bigint[] = []
  let rest = packed
  while (values.length < count - 1) {
    const value = BigInt.asIntN(slotBits, rest)
    values.push(value)
    rest = (rest - value) >> BigInt(slotBits)
  }
  return [...values, rest]
}
