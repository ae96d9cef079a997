// The computed and the simulated error, gathered into the same bins.
import type { Distribution, ErrorAnalysis, Histogram } from '../../analysis/index.js'

/** The integer errors from `least` to `greatest`, inclusive. */
export interface Bin {
  readonly least: number
  readonly greatest: number
  /** By the analysis. */
  readonly probability: number
  /** The trials that fell here; null without a simulation. */
  readonly count: number | null
}

const BINS_A_SIDE = 200
/** In deviations. Further out, the analysis has no mass left to show. */
const FURTHEST_THRESHOLD = 16

/** The simulation's bins if there was one, and otherwise bins for the analysis alone. */
export function tabulate(analysis: ErrorAnalysis, histogram?: Histogram): Bin[] {
  if (!histogram) return exactBins(analysis.distribution, reachOfInterest(analysis))
  const { least, width, counts } = histogram
  return Array.from(counts, (count, at) => ({
    ...binOf(analysis.distribution, least + at * width, width),
    count,
  }))
}

/** The bulk of the error, and the threshold too unless the bulk would shrink to a line. */
export function reachOfInterest({ deviation, threshold }: ErrorAnalysis): number {
  const isNear = threshold <= FURTHEST_THRESHOLD * deviation
  return Math.ceil(Math.max(5 * deviation, isNear ? 1.15 * threshold : 0))
}

/** Bins that cover the errors within `reach` of zero, one of them centred on it. */
export function exactBins(distribution: Distribution, reach: number): Bin[] {
  const half = Math.floor(reach / BINS_A_SIDE / 2)
  const width = 2 * half + 1
  const side = Math.ceil(reach / width)
  return Array.from({ length: 2 * side + 1 }, (_, at) =>
    binOf(distribution, (at - side) * width - half, width),
  )
}

/** Each mass stands for the `step` integers around it, of which a bin may hold only some. */
function binOf({ least: origin, step, masses }: Distribution, least: number, width: number): Bin {
  const start = (least - 0.5 - origin) / step + 0.5
  const end = start + width / step
  let probability = 0
  for (let at = Math.max(0, Math.floor(start)); at < Math.min(end, masses.length); at++) {
    probability += masses[at] * step * (Math.min(end, at + 1) - Math.max(start, at))
  }
  return { least, greatest: least + width - 1, probability, count: null }
}
