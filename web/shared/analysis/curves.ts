// Turns distributions of up to some 100,000 values into the few hundred points that a plot shows.
import type { Distribution } from 'cipherloom/analysis'
import type { Point } from '../plot/chart.js'

const MOST_POINTS = 500
/** In deviations. A threshold further out would squeeze the histogram into a line. */
const FARTHEST_THRESHOLD = 16
const LEAST_REACH = 5
/** Multiples of the least β that meets the target, to show bounds that miss it and beat it. */
const MARGIN_FACTORS = [0.8, 1, 1.2]

/** How far a plot of the error extends to each side. */
export function reachOf(deviation: number, threshold = 0): number {
  const isNear = threshold <= FARTHEST_THRESHOLD * deviation
  return Math.max(LEAST_REACH * deviation, isNear ? 1.15 * threshold : 0)
}

export function errorCurve(
  distribution: Distribution,
  { deviation, threshold }: { deviation: number; threshold: number },
): Point[] {
  const reach = reachOf(deviation, threshold)
  return thin(pointsOf(distribution).filter(({ x }) => Math.abs(x) <= reach))
}

export function massPoints(distribution: Distribution): Point[] {
  return thin(pointsOf(distribution))
}

/** The probabilities of X², where x and -x fall together. */
export function squaredMasses(distribution: Distribution): Point[] {
  const { least, step, masses } = distribution
  const massAt = (x: number) => masses[Math.round((x - least) / step)] ?? 0
  const reach = Math.max(-least, least + step * (masses.length - 1))
  const stride = step * Math.ceil((reach + 1) / step / MOST_POINTS)
  const points = [{ x: 0, y: massAt(0) }]
  for (let x = stride; x <= reach; x += stride) points.push({ x: x * x, y: massAt(x) + massAt(-x) })
  return points
}

/**
 * log2 of exp(-βt) M(t)^n against t, where M is the centred generating function of X². For each t
 * it bounds the probability that n draws of X² add up to β more than their mean.
 */
export function chernoffCurves(distribution: Distribution, n: number, norm: number) {
  const points = pointsOf(distribution)
  const total = points.reduce((sum, { y }) => sum + y, 0)
  const meanOf = (term: (square: number) => number) =>
    points.reduce((sum, { x, y }) => sum + y * term(x * x), 0) / total
  const mean = meanOf((square) => square)
  const variance = meanOf((square) => (square - mean) ** 2)
  const leastMargin = norm ** 2 - n * mean
  // Twice the best t for a normal sum, which is where its bound comes back up to 1.
  const lastT = (2 * leastMargin) / (n * variance)
  const logMoments = Array.from({ length: 101 }, (_, at) => {
    const t = (lastT * at) / 100
    return { t, log: n * Math.log(meanOf((square) => Math.exp(t * (square - mean)))) }
  })
  return MARGIN_FACTORS.map((factor) => {
    const margin = factor * leastMargin
    const bounds = logMoments.map(({ t, log }) => ({ x: t, y: (log - margin * t) / Math.LN2 }))
    return { margin, points: bounds }
  })
}

function pointsOf({ least, step, masses }: Distribution): Point[] {
  return Array.from(masses, (y, at) => ({ x: least + at * step, y }))
}

/** Averages neighbours, as picking every k-th value would misdraw a jagged distribution. */
function thin(points: readonly Point[]): Point[] {
  const size = Math.ceil(points.length / MOST_POINTS)
  const thinned = []
  for (let first = 0; first < points.length; first += size) {
    const group = points.slice(first, first + size)
    const mean = (key: 'x' | 'y') => group.reduce((sum, each) => sum + each[key], 0) / group.length
    thinned.push({ x: mean('x'), y: mean('y') })
  }
  return thinned
}
