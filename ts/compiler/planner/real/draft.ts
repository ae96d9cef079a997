// One way to run a program in CKKS: scales, moduli and reply sizes for an effort, not yet checked.
import { productOf } from '../../../analysis/primes.js'
import { MOST_KEPT_BITS } from '../../../analysis/ring-parameters.js'
import type { SlotNoise } from '../../../analysis/slot-noise.js'
import type { Analysis } from './analysis.js'
import type { Precision } from './errors.js'
import type { Gains } from './gains.js'
import { PrimeSupply } from './moduli.js'
import { chooseScales } from './scales.js'

/** Moduli by stage. */
export interface Chain {
  /** What is left for the outputs. */
  readonly base: readonly number[]
  readonly divisors: readonly (readonly number[])[]
}

export interface Draft extends Precision, Chain {
  /** The whole number that makes each output fill the base; 0 if the base can't hold it. */
  readonly outputLifts: readonly number[]
}

export interface DraftRequest {
  readonly degree: number
  readonly noise: SlotNoise
  /** With the effort in them. */
  readonly gains: Gains
  /** For each output, a bound on its coefficients at a scale of 1. */
  readonly reaches: readonly number[]
  /** Moduli that are already chosen. */
  readonly chain?: Chain | undefined
}

export function draft({ program }: Analysis, request: DraftRequest): Draft {
  const { noise, gains, reaches, chain } = request
  const supply = new PrimeSupply(request.degree)
  const scales = chooseScales(program, gains, noise, (stage, bits) =>
    chain ? (chain.divisors[stage] ?? []) : supply.near(bits),
  )
  const outputScales = program.outputs.map((step) => scales.ofGroup[program.steps[step].group])
  const needs = outputScales.map((scale, output) => 2 * scale * reaches[output])
  const base = chain?.base ?? supply.above(Math.log2(needs.reduce((x, y) => Math.max(x, y))))
  const modulus = productOf(base)
  const outputLifts = needs.map((need) => Math.floor(modulus / need))
  const spans = outputScales.map((scale, output) => modulus / scale / (outputLifts[output] || 1))
  const bitsFor = (unit: number): number => {
    const steps = program.outputs.reduce(
      (most, step, output) => Math.max(most, spans[output] * unit * gains.ofStep[step]),
      2,
    )
    return Math.min(MOST_KEPT_BITS, Math.ceil(Math.log2(steps)))
  }
  const replyBits = [bitsFor(noise.cutting), bitsFor(noise.rescaling)] as const
  return {
    scales,
    spans,
    replyBits,
    base,
    divisors: chain?.divisors ?? scales.divisors,
    outputLifts,
  }
}

/** A ciphertext loses its last primes first. */
export function primesOf({ base, divisors }: Chain): number[] {
  return [...base, ...divisors.toReversed().flat()]
}

/** The level of each stage. */
export function levelsOf({ base, divisors }: Chain): number[] {
  return [...divisors, []].map((_, stage) => base.length + divisors.slice(stage).flat().length)
}
