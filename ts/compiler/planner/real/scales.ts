// Gives each group of steps the least scale at which its errors stay within their share, and each
// stage the primes that bring its products' factors down to theirs. docs/planner.md explains it.
import { productOf } from '../../../analysis/primes.js'
import type { SlotNoise } from '../../../analysis/slot-noise.js'
import type { Operation } from '../../executable.js'
import type { Gains } from './gains.js'
import type { RealProgram } from './program.js'

/** The primes that a stage gives up, for a wish to divide by about 2^bits; 0 asks for none. */
export type PrimeSource = (stage: number, bits: number) => readonly number[]

export interface Scales {
  readonly ofGroup: readonly number[]
  /** For each stage but the last, the primes by which factors are divided on leaving it. */
  readonly divisors: readonly (readonly number[])[]
  /** For each 'dropPrimes' step that rescales, the whole number that its source is multiplied by first. */
  readonly lifts: ReadonlyMap<number, number>
  /** A product's scale follows from its factors', and may be too small for its key switches. */
  readonly coversProducts: boolean
}

/** A factor whose scale is less than this many times too large costs less than a prime would. */
const TOLERATED_EXCESS = 2 ** 8

/** The gains are those of `withEffort`. */
export function chooseScales(
  program: RealProgram,
  { power, ofStep, ofWeights }: Gains,
  noise: SlotNoise,
  takePrimes: PrimeSource,
): Scales {
  const { steps, groups } = program
  const join = power === 1 ? (x: number, y: number): number => x + y : Math.hypot
  const ofGroup: number[] = []
  const divisors: (readonly number[])[] = []
  const lifts = new Map<number, number>()
  const sourceScale = (index: number, term: number): number =>
    scaleOf(steps[steps[index].sources[term]].group)

  /** The scale that the step's own errors call for, without its scalar factors. */
  const demandOf = (index: number): number => {
    const { op } = steps[index]
    if (op !== 'dotVectors') return noiseOf(op, noise) * ofStep[index]
    return ofWeights[index].reduce(
      (total, gain, term) => join(total, noise.encoding * gain * sourceScale(index, term)),
      0,
    )
  }

  const totalDemand = (members: readonly number[]): number =>
    members.map(demandOf).reduce((x, y) => join(x, y))
  const excessOf = (index: number): number => sourceScale(index, 0) / demandOf(index)
  const divisorOf = (stage: number): readonly number[] => {
    if (!divisors[stage]) {
      const excess = steps.reduce(
        (most, step, index) =>
          step.op === 'dropPrimes' && step.stage === stage + 1
            ? Math.max(most, excessOf(index))
            : most,
        1,
      )
      divisors[stage] = takePrimes(stage, excess > TOLERATED_EXCESS ? Math.log2(excess) : 0)
    }
    return divisors[stage]
  }

  const rescale = (index: number): number => {
    const divisor = productOf(divisorOf(steps[index].stage - 1))
    if (divisor === 1 || !(excessOf(index) > 1)) return sourceScale(index, 0)
    const lift = Math.max(1, Math.round(divisor / excessOf(index)))
    lifts.set(index, lift)
    return (sourceScale(index, 0) * lift) / divisor
  }

  /** A scale can make one scalar a whole number exactly: the one that is dearest to round. */
  const fitScalars = (members: readonly number[], least: number): number => {
    let [demand, dearest, unit] = [least, 0, 0]
    for (const index of members.filter((each) => steps[each].op === 'dotScalars')) {
      steps[index].arguments.forEach((factor, term) => {
        if (factor === 0) return
        const scale = sourceScale(index, term)
        const own = noise.scalar * ofWeights[index][term] * scale
        demand = join(demand, Math.min(own, dearest))
        if (own > dearest) [dearest, unit] = [own, scale / Math.abs(factor)]
      })
    }
    return unit > 0 ? Math.max(1, Math.ceil(demand / unit)) * unit : demand
  }

  function scaleOf(group: number): number {
    const members = groups[group]
    const [first] = members
    const { op } = steps[first]
    if (op === 'dropPrimes') ofGroup[group] ??= rescale(first)
    if (op === 'multiply') ofGroup[group] ??= sourceScale(first, 0) * sourceScale(first, 1)
    ofGroup[group] ??= fitScalars(members, totalDemand(members))
    return ofGroup[group]
  }

  for (const group of groups.keys()) scaleOf(group)
  const coversProducts = groups.every(
    (members, group) =>
      steps[members[0]].op !== 'multiply' || totalDemand(members) <= ofGroup[group],
  )
  return { ofGroup, divisors, lifts, coversProducts }
}

/** What a step adds to the phase at a root, whatever the values. */
export function noiseOf(op: Operation, noise: SlotNoise): number {
  switch (op) {
    case 'input':
      return noise.encryption + noise.encoding
    case 'rotate':
    case 'multiply':
      return noise.keySwitch
    case 'addVector':
      return noise.encoding
    case 'addScalar':
      return noise.scalar
    case 'dropPrimes':
    case 'output':
      return noise.rescaling
    default:
      return 0
  }
}
