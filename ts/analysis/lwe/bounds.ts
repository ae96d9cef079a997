import { checkOptions } from '../../runtime/arguments.js'
import { type Approximation, EXACT, encodingOf } from './approximation.js'
import { checkReal } from './checks.js'
import { chernoffNorm, chernoffTail } from './chernoff.js'
import { decodingOf, deviationOf, errorModel } from './error-model.js'
import { innerProductTail, normTail } from './lemmas.js'
import { bisect, normalTail } from './numerics.js'
import type { ParameterSetName } from './parameter-sets.js'
import { resolveScheme, type Scheme } from './scheme.js'

/** Each probability is that of an error beyond the scheme's threshold. */
export interface ErrorBounds {
  /** A proved upper bound, from the error's exact generating function. */
  readonly chernoff: number
  /** For a normal error of the same deviation. It is no bound, and is too low in deep tails. */
  readonly normal: number
  /** The length of the approximation's n errors is below this, except for 2^-failureBits. */
  readonly approximationNorm: number
  /** By the two lemmas, adding the lengths in quadrature. For LP with a discrete Gaussian only. */
  readonly lindnerPeikert?: {
    /** The length of the scheme's own 2n errors is below this, except for 2^-failureBits. */
    readonly noiseNorm: number
    readonly probability: number
  }
}

/** What theory says about a scheme's error, without computing its distribution. */
export function boundError(
  scheme: Scheme | ParameterSetName,
  approximation: Approximation = EXACT,
  options: { failureBits?: number } = {},
): ErrorBounds {
  checkOptions(options, ['failureBits'], 'boundError')
  const failureBits = checkReal(options.failureBits ?? 40, 'failureBits', 1, 256)
  const resolved = resolveScheme(scheme)
  const { kind, n, q, noise } = resolved
  const encoding = encodingOf(approximation, q)
  const model = errorModel(resolved, encoding)
  const { threshold } = decodingOf(resolved)
  const bounds = {
    chernoff: chernoffTail(model, threshold),
    normal: 2 * normalTail(threshold / deviationOf(model)),
    approximationNorm: chernoffNorm(encoding.error, n, failureBits),
  }
  if (kind !== 'lp' || noise.kind !== 'discrete-gaussian') return bounds

  const { sigma } = noise
  const isRare = (norm: number) => normTail({ dimension: 2 * n, sigma, norm }) <= 2 ** -failureBits
  // By Gaussian concentration, no length needs to be further above the typical one.
  const longest = sigma * (Math.sqrt(2 * n) + Math.sqrt(2 * failureBits))
  const noiseNorm = bisect(0, longest, isRare)
  const norm = Math.hypot(noiseNorm, bounds.approximationNorm)
  const probability = innerProductTail({ sigma, norm, threshold })
  return { ...bounds, lindnerPeikert: { noiseNorm, probability } }
}
