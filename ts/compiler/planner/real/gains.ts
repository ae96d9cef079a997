// How much an error at each step matters to the outputs, by going backwards through the program.
import { addMultiple, dot, sum } from '../../vectors.js'
import type { RealProgram } from './program.js'
import { rotated, type Trace } from './propagate.js'

/** 1 adds up bounds on errors; 2 adds up the variances of independent ones. */
export type Power = 1 | 2

export interface Gains {
  readonly power: Power
  /** For each step, the outputs' error, in tolerances, from an error of 1 in all its slots. */
  readonly ofStep: readonly number[]
  /** For each term of a step with weights, the same from an error of 1 in all its weights. */
  readonly ofWeights: readonly (readonly number[])[]
}

/** An error that no output feels must still stay this far below the step's values. */
const LEAST_PRECISION = 2 ** 10

/**
 * The gains as the scales must meet them: each group may add 1 / effort of the tolerance. `peaks`
 * bound each step's magnitude.
 */
export function withEffort(
  { steps, groups }: RealProgram,
  gains: Gains,
  peaks: readonly number[],
  effort: number,
): Gains {
  // Gains miss the products of two errors. If those matter, a growing effort shrinks them here.
  const precision = LEAST_PRECISION * Math.max(1, effort / groups.length)
  // A step that is always zero still holds errors, which later weights multiply.
  const sizeOf = (index: number): number => peaks[index] || 1
  return {
    power: gains.power,
    ofStep: gains.ofStep.map((gain, index) => Math.max(gain * effort, precision / sizeOf(index))),
    ofWeights: gains.ofWeights.map((terms, index) =>
      terms.map((gain, term) =>
        Math.max(gain * effort, (precision * sizeOf(steps[index].sources[term])) / sizeOf(index)),
      ),
    ),
  }
}

/**
 * `sizes` are the slots' magnitudes to the power, and `strictness` is 1 / tolerance for each slot of
 * each output.
 */
export function findGains(
  program: RealProgram,
  sizes: Trace,
  strictness: Trace,
  power: Power,
): Gains {
  const { steps, vectors, slots } = program
  const raise = (value: number): number => (power === 1 ? Math.abs(value) : value * value)
  const root = (value: number): number => (power === 1 ? value : Math.sqrt(value))
  const pending = new Map<number, Float64Array>()
  const at = (index: number): Float64Array => {
    const gains = pending.get(index) ?? new Float64Array(slots)
    pending.set(index, gains)
    return gains
  }
  const ofStep: number[] = []
  const ofWeights: number[][] = []
  for (let index = steps.length - 1; index >= 0; index--) {
    const { op, sources, arguments: given } = steps[index]
    const own = op === 'output' ? strictness[given[0]].map(raise) : at(index)
    pending.delete(index)
    ofStep[index] = root(sum(own))
    const weighted = op === 'dotVectors' || op === 'dotScalars' ? sources : []
    ofWeights[index] = Array.from(weighted, (source) => root(dot(own, sizes[source])))
    if (op === 'input') continue
    sources.forEach((source, term) => {
      const target = at(source)
      if (op === 'multiply') {
        // Both errors of a square are the same one.
        const twice = power === 2 && sources[0] === sources[1] ? 2 : 1
        const other = sizes[sources[1 - term]]
        for (let slot = 0; slot < slots; slot++) target[slot] += twice * own[slot] * other[slot]
      } else if (op === 'dotVectors') {
        const vector = vectors[given[term]]
        vector.slots.forEach((slot, i) => {
          target[slot] += raise(vector.values[i]) * own[slot]
        })
      } else {
        const moved = op === 'rotate' ? rotated(own, slots - given[0]) : own
        addMultiple(target, 0, moved, op === 'dotScalars' ? raise(given[term]) : 1)
      }
    })
  }
  return { power, ofStep, ofWeights }
}
