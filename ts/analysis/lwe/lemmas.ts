// Lemmas 2.1 and 2.2 of Lindner and Peikert, "Better key sizes (and attacks) for LWE-based
// encryption", with the deviation sigma in place of their width s.
import { checkInteger, checkOptions } from '../../runtime/arguments.js'
import { checkReal } from './checks.js'

const [TINY, HUGE] = [1e-100, 1e100]

/** Bounds the probability that a vector of discrete Gaussians is at least `norm` long. */
export function normTail(options: { dimension: number; sigma: number; norm: number }): number {
  checkOptions(options, ['dimension', 'sigma', 'norm'], 'normTail')
  const dimension = checkInteger(options.dimension, 'dimension', 1, 2 ** 40)
  const typical = checkReal(options.sigma, 'sigma', TINY, HUGE) * Math.sqrt(dimension)
  const c = checkReal(options.norm, 'norm', 0, HUGE) / typical
  return c <= 1 ? 1 : Math.exp(dimension * (Math.log(c) + (1 - c * c) / 2))
}

/**
 * Bounds the probability that the inner product of discrete Gaussians with a fixed vector, `norm`
 * long, reaches `threshold` in magnitude.
 */
export function innerProductTail(options: {
  sigma: number
  norm: number
  threshold: number
}): number {
  checkOptions(options, ['sigma', 'norm', 'threshold'], 'innerProductTail')
  const sigma = checkReal(options.sigma, 'sigma', TINY, HUGE)
  const norm = checkReal(options.norm, 'norm', TINY, HUGE)
  const deviations = checkReal(options.threshold, 'threshold', 0, HUGE) / (sigma * norm)
  return Math.min(1, 2 * Math.exp(-(deviations ** 2) / 2))
}
