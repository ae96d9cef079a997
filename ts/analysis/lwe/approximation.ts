// Lossy encodings of the uniform part of a ciphertext: their errors and their lengths.
import { checkChoice, checkInteger, checkOptions } from '../../runtime/arguments.js'
import { sum } from './numerics.js'
import type { Run } from './runs.js'
import { modulusBits } from './scheme.js'

export interface Approximation {
  /** DRUM keeps the bits that follow the leading one; rounding keeps the top bits. */
  readonly method: 'exact' | 'drum' | 'round'
  /** Dropping none is exact with any method. */
  readonly droppedBits?: number
}

export interface Encoding {
  /** The decoded value less the true one, for a uniform residue. */
  readonly error: readonly Run[]
  /** The mean length of a code. */
  readonly bits: number
}

/** In the order of their numbers, in the core and in stored ciphertexts. */
export const METHODS = ['exact', 'drum', 'round'] as const
export const EXACT: Required<Approximation> = { method: 'exact', droppedBits: 0 }

/** DRUM needs its leading and its trailing one. */
export function droppableBits(q: number): number {
  return modulusBits(q) - 2
}

/** A copy, in which a method that drops nothing is the exact one. */
export function checkApproximation(given: Approximation, q: number): Required<Approximation> {
  checkOptions(given, ['method', 'droppedBits'], 'The approximation')
  const method = checkChoice(given.method, 'method', METHODS)
  const droppedBits =
    method === 'exact'
      ? checkChoice(given.droppedBits ?? 0, 'With the exact method, droppedBits', [0])
      : checkInteger(given.droppedBits, 'droppedBits', 0, droppableBits(q))
  return { method: droppedBits === 0 ? 'exact' : method, droppedBits }
}

export function encodingOf(approximation: Approximation, q: number): Encoding {
  const { method, droppedBits } = checkApproximation(approximation, q)
  if (method === 'exact') return { error: [{ low: 0, high: 0, mass: 1 }], bits: modulusBits(q) }
  return method === 'drum' ? drum(q, droppedBits) : rounding(q, droppedBits)
}

/**
 * Values below 2^kept pass unchanged. A longer one is shifted down to `kept` bits, and its last
 * bit is set. The length goes in unary, which is its Huffman code, and the two ones are implied.
 */
function drum(q: number, dropped: number): Encoding {
  const kept = modulusBits(q) - dropped
  const error: Run[] = [{ low: 0, high: 0, mass: 2 ** kept / q }]
  const lengths = [(2 ** kept / q) * (dropped + kept)]
  for (let shift = 1; shift <= dropped; shift++) {
    const first = 2 ** (kept + shift - 1)
    const count = Math.min(first, q - first)
    error.push(...blocks(count, 2 ** (shift + 1), q))
    lengths.push((count / q) * (dropped - shift + 1 + kept - 2))
  }
  return { error, bits: sum(lengths) }
}

/** To the nearest multiple of 2^dropped, with ties going up; a multiple past q is sent as 0. */
function rounding(q: number, dropped: number): Encoding {
  const step = 2 ** dropped
  const lastMultiple = Math.floor((q - 1) / step) * step
  const roundedToQ = Math.max(0, q - lastMultiple - step / 2)
  const error = [
    { low: 1 - step / 2, high: 0, mass: 1 / q },
    ...blocks(q - step / 2 - roundedToQ, step, q),
  ]
  if (roundedToQ > 0) error.push({ low: 1, high: roundedToQ, mass: 1 / q })
  return { error, bits: modulusBits(q) - dropped }
}

/** The errors of `count` consecutive residues, when each block of `size` decodes to its middle. */
function blocks(count: number, size: number, q: number): Run[] {
  const high = size / 2
  return [
    { low: 1 - high, high, mass: Math.floor(count / size) / q },
    { low: high + 1 - (count % size), high, mass: 1 / q },
  ].filter((run) => run.mass > 0 && run.low <= run.high)
}
