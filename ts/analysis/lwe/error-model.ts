// Each scheme's decryption error as a sum of independent products, and when that error is fatal.
import type { Encoding } from './approximation.js'
import { noisePmf } from './noise.js'
import { type Run, toRuns } from './runs.js'
import { modulusBits, type Scheme } from './scheme.js'
import { Mixture, type Tilted, tiltRuns } from './tilting.js'

/** `count` independent copies of: one draw of the scheme's noise, times the sum of `addends`. */
interface Term {
  readonly count: number
  readonly addends: readonly (readonly Run[])[]
}

/** The noise is symmetric about zero, so every term is too, even under DRUM's bias. */
export interface ErrorModel {
  readonly noise: readonly Run[]
  readonly terms: readonly Term[]
}

export interface Decoding {
  /** Errors of a larger magnitude can be decoded wrongly. */
  readonly threshold: number
  /** The chance of failure rises evenly from 0 at `threshold` to 1 this much further on. */
  readonly ramp: number
  /** How many errors must all be small for one message or key. */
  readonly symbols: number
}

const ONE = [{ low: 1, high: 1, mass: 1 }]
const BIT = [{ low: 0, high: 1, mass: 0.5 }]

export function errorModel(scheme: Scheme, encoding: Encoding): ErrorModel {
  const { n, q } = scheme
  const noise = toRuns(noisePmf(scheme.noise))
  const terms: Term[] = [{ count: 1, addends: [ONE] }]
  if (scheme.kind === 'gsw') {
    // Each product adds the fresh operand's errors, selected by the bits of one accumulator row.
    const count = scheme.multiplications * (n + 1) * modulusBits(q)
    terms.push({ count, addends: [BIT] }, { count: n, addends: [encoding.error] })
  } else if (scheme.kind === 'bfv') {
    const { weightBound: bound } = scheme
    const weights = [{ low: -bound, high: bound, mass: 1 / (2 * bound + 1) }]
    if (bound > 0) terms[0] = { count: n, addends: [weights] }
    terms.push({ count: n, addends: [encoding.error] })
  } else {
    // The encoding's error meets the same secret as the ciphertext's, so the two form one term.
    terms.push({ count: n, addends: [noise] }, { count: n, addends: [noise, encoding.error] })
  }
  return { noise, terms: terms.filter((term) => term.count > 0) }
}

export function decodingOf(scheme: Scheme): Decoding {
  const { n, q } = scheme
  if (scheme.kind === 'frodo') {
    const cell = q / 2 ** scheme.bitsPerEntry
    const symbols = scheme.entries
    // A hint places the shared value only within half a cell, where it is uniform. Without hints
    // it is at the centre, and an error of just half a cell fails in one direction.
    return scheme.reconciliation
      ? { threshold: cell / 4, ramp: cell / 2, symbols }
      : { threshold: cell / 2 - 1, ramp: 2, symbols }
  }
  if (scheme.kind === 'bfv') {
    return { threshold: Math.floor((q - 1) / (2 * scheme.plainModulus)), ramp: 1, symbols: n }
  }
  // NewHope's hints, or its 3-bit second polynomial, use up q/16 of the margin of q/4.
  if (scheme.kind === 'newhope') {
    return { threshold: Math.floor((3 * q) / 16) - 1, ramp: 1, symbols: n }
  }
  return { threshold: Math.floor(q / (scheme.kind === 'lp' ? 4 : 8)), ramp: 1, symbols: 1 }
}

export function tiltError({ noise, terms }: ErrorModel, theta: number): Tilted {
  const total = { log: 0, mean: 0, variance: 0 }
  for (const { count, addends } of terms) {
    const mixture = new Mixture()
    for (const { low: factor, mass } of noise) {
      let [log, mean, variance] = [Math.log(mass), 0, 0]
      for (const addend of addends) {
        const part = tiltRuns(addend, theta * factor)
        log += part.log
        mean += factor * part.mean
        variance += factor * factor * part.variance
      }
      mixture.add(log, mean, variance)
    }
    const term = mixture.total()
    total.log += count * term.log
    total.mean += count * term.mean
    total.variance += count * term.variance
  }
  return total
}

export function deviationOf(model: ErrorModel): number {
  return Math.sqrt(tiltError(model, 0).variance)
}
