import { CipherloomError } from '../../runtime/errors.js'
import { type Approximation, EXACT, encodingOf } from './approximation.js'
import { canConvolve, convolveError } from './convolution.js'
import { decodingOf, deviationOf, type ErrorModel, errorModel } from './error-model.js'
import { sum } from './numerics.js'
import type { ParameterSetName } from './parameter-sets.js'
import { type Distribution, sampleRuns } from './runs.js'
import { LEAST_SADDLEPOINT_DIMENSION, saddlepointMasses } from './saddlepoint.js'
import { modulusBits, resolveScheme, type Scheme } from './scheme.js'
import { tiltRuns } from './tilting.js'

export interface ErrorAnalysis {
  /** Convolution is exact. The saddlepoint approximation stands in for very wide errors. */
  readonly method: 'convolution' | 'saddlepoint'
  readonly deviation: number
  /** Errors of a larger magnitude can be decoded wrongly. */
  readonly threshold: number
  /** The probability that the error's magnitude is above the threshold. */
  readonly beyondThreshold: number
  /** For one bit, entry or coefficient. Frodo survives some errors beyond the threshold. */
  readonly failureRate: number
  /** For a whole key of Frodo or NewHope or a whole BFV plaintext, by the union bound. LP and GSW carry one bit. */
  readonly messageFailureRate: number
  readonly distribution: Distribution
  /** Of one coefficient of the ciphertext's uniform part. */
  readonly encoding: {
    /** The mean length, and the fraction of the exact length that it saves. */
    readonly bits: number
    readonly saving: number
    /** The mean and the mean square of the decoded value less the true one. */
    readonly bias: number
    readonly meanSquare: number
    readonly distribution: Distribution
  }
  /** The mean size of what decryption reads, without headers. */
  readonly ciphertextBytes: { readonly exact: number; readonly approximate: number }
}

/** NewHope's exchange sends this many hint bits a coefficient. Its KEM sends one more. */
const NEWHOPE_HINT_BITS = 2

/** The distribution of a scheme's decryption error, over random keys and ciphertexts. */
export function analyzeError(
  scheme: Scheme | ParameterSetName,
  approximation: Approximation = EXACT,
): ErrorAnalysis {
  const resolved = resolveScheme(scheme)
  const encoding = encodingOf(approximation, resolved.q)
  const model = errorModel(resolved, encoding)
  const deviation = deviationOf(model)
  const { threshold, ramp, symbols } = decodingOf(resolved)
  const method = chooseMethod(model, deviation, resolved.n)
  // Deep tails cost time, so they are kept only when the threshold may lie among them.
  const floor = threshold > 13 * deviation ? 2 ** -320 : 2 ** -200
  const distribution = distributionOf(model, method, floor)
  const failureRate = rampedTail(distribution, threshold, ramp)
  const { mean, variance } = tiltRuns(encoding.error, 0)
  return {
    method,
    deviation,
    threshold,
    beyondThreshold: rampedTail(distribution, threshold, 1),
    failureRate,
    messageFailureRate: Math.min(1, symbols * failureRate),
    distribution,
    encoding: {
      bits: encoding.bits,
      saving: 1 - encoding.bits / modulusBits(resolved.q),
      bias: mean,
      meanSquare: variance + mean * mean,
      distribution: sampleRuns(encoding.error),
    },
    ciphertextBytes: {
      exact: ciphertextBytes(resolved, modulusBits(resolved.q)),
      approximate: ciphertextBytes(resolved, encoding.bits),
    },
  }
}

function chooseMethod(model: ErrorModel, deviation: number, n: number): ErrorAnalysis['method'] {
  if (canConvolve(model, deviation)) return 'convolution'
  if (n >= LEAST_SADDLEPOINT_DIMENSION) return 'saddlepoint'
  throw new CipherloomError(
    'LIMIT_EXCEEDED',
    'This error is too wide to convolve, and has too few terms to approximate. Use less noise, ' +
      `drop fewer bits, or raise n to ${LEAST_SADDLEPOINT_DIMENSION}.`,
  )
}

function distributionOf(
  model: ErrorModel,
  method: ErrorAnalysis['method'],
  floor: number,
): Distribution {
  if (method === 'convolution') return { ...convolveError(model, floor), step: 1 }
  const { step, masses } = saddlepointMasses(model, floor)
  return { least: (-step * (masses.length - 1)) / 2, step, masses }
}

/** The mean of a weight that rises from 0 at |error| = threshold to 1 at threshold + ramp. */
function rampedTail({ least, step, masses }: Distribution, threshold: number, ramp: number) {
  const weighted = masses.map((mass, at) => {
    const excess = Math.abs(least + at * step) - threshold
    return excess > 0 ? mass * Math.min(1, excess / ramp) : 0
  })
  return Math.min(1, step * sum(weighted))
}

/** What decryption reads, if a uniform coefficient takes `maskBits`. For GSW that is one row. */
function ciphertextBytes(scheme: Scheme, maskBits: number): number {
  const { n, q } = scheme
  const bits = modulusBits(q)
  if (scheme.kind === 'frodo') {
    const { entries, columns = 1, reconciliation } = scheme
    return (Math.ceil(entries / columns) * n * maskBits + entries * (reconciliation ? 1 : bits)) / 8
  }
  if (scheme.kind === 'newhope') return (n * (maskBits + NEWHOPE_HINT_BITS)) / 8
  return (n * maskBits + (scheme.kind === 'bfv' ? n : 1) * bits) / 8
}
