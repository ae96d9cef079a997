// Mixtures of uniform ranges: dropping 20 bits gives two million errors, but only 21 ranges.
import type { Pmf } from './pmf.js'

/** Adds `mass` to the probability of each integer from `low` to `high`. Runs may overlap. */
export interface Run {
  readonly low: number
  readonly high: number
  readonly mass: number
}

/** `masses[i]` is the probability of the single value `least + i * step`. */
export interface Distribution {
  readonly least: number
  readonly step: number
  readonly masses: Float64Array
}

const MOST_SAMPLES = 4096

/** Every value's probability, or those of evenly spaced ones if there are too many. */
export function sampleRuns(runs: readonly Run[], mostSamples = MOST_SAMPLES): Distribution {
  const least = Math.min(...runs.map((run) => run.low))
  const width = Math.max(...runs.map((run) => run.high)) - least + 1
  const step = Math.ceil(width / mostSamples)
  const masses = new Float64Array(Math.ceil(width / step))
  for (const { low, high, mass } of runs) {
    for (let at = Math.ceil((low - least) / step); least + at * step <= high; at++)
      masses[at] += mass
  }
  return { least, step, masses }
}

export function toRuns({ least, masses }: Pmf): Run[] {
  const runs = Array.from(masses, (mass, at) => ({ low: least + at, high: least + at, mass }))
  return runs.filter((run) => run.mass > 0)
}

export function toPmf(runs: readonly Run[]): Pmf {
  return sampleRuns(runs, Number.MAX_SAFE_INTEGER)
}

export function reachOf(runs: readonly Run[]): number {
  return Math.max(...runs.map((run) => Math.max(-run.low, run.high)))
}
