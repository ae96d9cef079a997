// The distributions from which secrets and errors are drawn. All are symmetric about zero.
import {
  checkArray,
  checkChoice,
  checkInteger,
  checkOptions,
  invalidArgument,
} from '../../runtime/arguments.js'
import { checkObject, checkReal } from './checks.js'
import { normalTail, sum } from './numerics.js'
import type { Pmf } from './pmf.js'

export type Noise =
  /** Proportional to exp(-x² / 2σ²) on the integers, or a real Gaussian rounded to an integer. */
  | { readonly kind: 'discrete-gaussian' | 'rounded-gaussian'; readonly sigma: number }
  /** The difference of two sums of `k` fair bits. */
  | { readonly kind: 'binomial'; readonly k: number }
  /** `weights[i]` is proportional to the probability of i, and to that of -i. */
  | { readonly kind: 'table'; readonly weights: readonly number[] }

const KINDS = ['discrete-gaussian', 'rounded-gaussian', 'binomial', 'table'] as const
const LEAST_DEVIATION = 0.5
/** The work grows with its square. */
const MOST_DEVIATION = 20
const LONGEST_TABLE = 256
/** A Gaussian has less than 2^-320 of its mass beyond this many deviations. */
const GAUSSIAN_REACH = 21

export function checkNoise(noise: Noise): Noise {
  checkObject(noise, 'noise')
  checkChoice(noise.kind, 'noise.kind', KINDS)
  if (noise.kind === 'table') {
    checkOptions(noise, ['kind', 'weights'], 'noise')
    return checkTable(checkArray(noise.weights, 'noise.weights'))
  }
  if (noise.kind === 'binomial') {
    checkOptions(noise, ['kind', 'k'], 'noise')
    return { kind: noise.kind, k: checkInteger(noise.k, 'noise.k', 1, LONGEST_TABLE - 1) }
  }
  checkOptions(noise, ['kind', 'sigma'], 'noise')
  const sigma = checkReal(noise.sigma, 'noise.sigma', LEAST_DEVIATION, MOST_DEVIATION)
  return { kind: noise.kind, sigma }
}

function checkTable(given: ArrayLike<unknown>): Noise {
  checkInteger(given.length, 'The length of noise.weights', 2, LONGEST_TABLE)
  const weights = Array.from(given, (weight, at) =>
    checkReal(weight, `noise.weights[${at}]`, 0, 2 ** 64),
  )
  if (weights.some((weight, at) => at > 0 && weight > weights[at - 1])) {
    throw invalidArgument('noise.weights are those of 0, ±1, ±2 and so on, and must not increase.')
  }
  const noise = { kind: 'table', weights } as const
  const deviation = noiseDeviation(noise)
  checkReal(deviation, 'The deviation of noise.weights', LEAST_DEVIATION, MOST_DEVIATION)
  return noise
}

export function noisePmf(noise: Noise): Pmf {
  const half = weightsFromZero(noise)
  const weights = [...half.slice(1).reverse(), ...half]
  const total = sum(weights)
  return { least: 1 - half.length, masses: Float64Array.from(weights, (weight) => weight / total) }
}

export function noiseDeviation(noise: Noise): number {
  const { least, masses } = noisePmf(noise)
  return Math.sqrt(sum(masses.map((mass, at) => mass * (least + at) ** 2)))
}

function weightsFromZero(noise: Noise): readonly number[] {
  if (noise.kind === 'table') return noise.weights
  if (noise.kind === 'binomial') {
    const weights = [1]
    for (let x = 0; x < noise.k; x++) weights.push((weights[x] * (noise.k - x)) / (noise.k + x + 1))
    return weights
  }
  const { kind, sigma } = noise
  return Array.from({ length: Math.ceil(GAUSSIAN_REACH * sigma) + 1 }, (_, x) => {
    if (kind === 'discrete-gaussian') return Math.exp(-((x / sigma) ** 2) / 2)
    const beyond = normalTail((x + 0.5) / sigma)
    return x === 0 ? 1 - 2 * beyond : normalTail((x - 0.5) / sigma) - beyond
  })
}
