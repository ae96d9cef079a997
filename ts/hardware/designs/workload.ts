// What every design's workload has in common.
import type { Core, Frame } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import type { Circuit } from '../simulator/circuit.js'

/** The circuit's numbers beside those of the software. */
export interface Check {
  readonly name: string
  readonly compared: number
  readonly mismatches: number
  readonly firstMismatch?: {
    readonly index: number
    readonly circuit: string
    readonly expected: string
  }
}

export interface Outcome {
  /** Spent computing, which leaves out resets and the loading of memories. */
  readonly cycles: number
  /** The circuit's last result, such as the exchanged key, in hexadecimal. */
  readonly result: string
  readonly checks: readonly Check[]
}

export interface Bench {
  readonly circuit: Circuit
  readonly parameters: Readonly<Record<string, number>>
  readonly core: Core
  /** The same purpose gives the same seed. These seeds are public, so they protect nothing. */
  seedFor(purpose: string): Uint8Array
}

export type Workload = (bench: Bench) => Outcome

type Integers = ArrayLike<number | bigint>

export function compare(name: string, circuit: Integers, expected: Integers): Check {
  const wrong = Array.from(expected, (_, at) => at).filter(
    (at) => String(circuit[at]) !== String(expected[at]),
  )
  const [index] = wrong
  const firstMismatch = {
    index,
    circuit: String(circuit[index] ?? 'nothing'),
    expected: String(expected[index]),
  }
  return {
    name,
    compared: expected.length,
    mismatches: wrong.length,
    ...(wrong.length > 0 && { firstMismatch }),
  }
}

export function toHex(values: Integers, digits: number): string {
  return Array.from(values, (value) => value.toString(16).padStart(digits, '0')).join('')
}

/** Fields packed from the least significant bit up. */
export function unpack(bytes: Uint8Array, count: number, bits: number): number[] {
  return Array.from({ length: count }, (_, field) => {
    let value = 0
    for (let at = (field + 1) * bits - 1; at >= field * bits; at--)
      value = 2 * value + ((bytes[at >> 3] >> (at & 7)) & 1)
    return value
  })
}

export function signAndMagnitude(value: number, magnitudeBits: number): number {
  return value < 0 ? 2 ** magnitudeBits - value : value
}

/** What a function of the core writes. */
export function bytesFrom(
  frame: Frame,
  length: number,
  write: (out: Pointer) => unknown,
): Uint8Array {
  const out = frame.allocate(length)
  write(out)
  return frame.bytes(out, length).slice()
}

export function wordsFrom(
  frame: Frame,
  count: number,
  write: (out: Pointer) => unknown,
): Int32Array {
  return new Int32Array(bytesFrom(frame, 4 * count, write).buffer)
}
