import { BfvNoiseModel, NOISE_LIMIT, type Noise } from '../../../analysis/bfv-noise.js'
import { floodBitsFor, floodNoise } from '../../../analysis/flooding.js'
import { productOf } from '../../../analysis/primes.js'
import type { KeptBits, RingParameters } from '../../../analysis/ring-parameters.js'
import { type Executable, type Instruction, uses } from '../../executable.js'

export interface Prediction {
  /** The least among the outputs, before they are cut. */
  readonly noiseBudget: number
  /** Undefined unless all outputs together fail with probability at most 2^-failureBits. */
  readonly replyBits: KeptBits | undefined
  /** With the width of each flood filled in. */
  readonly executable: Executable
  /** A bound on the invariant noise of an instruction's result. */
  boundAt(instruction: number): number
}

/** Noise grows with the plaintext modulus, so the largest speaks for all. */
export function predict(
  executable: Executable,
  ring: RingParameters,
  plainModuli: readonly number[],
  failureBits: number,
): Prediction {
  const plainModulus = Math.max(...plainModuli)
  const outputs = executable.instructions.filter(({ op }) => op === 'output')
  const replies = outputs.length * plainModuli.length
  // Half of the probability is for cutting the replies.
  const model = new BfvNoiseModel(
    ring,
    plainModulus,
    failureBits + 1 + Math.ceil(Math.log2(replies)),
  )
  const budgetOf = (noise: Noise): number => model.budget(noise) || Number.NEGATIVE_INFINITY
  const boundOf = (noise: Noise): number => NOISE_LIMIT * 2 ** -budgetOf(noise)
  // The plan of a program that floods must not follow from its constants.
  const leastFactor = uses(executable, 'flood') ? plainModulus / 2 : 0
  const noises: Noise[] = []
  const instructions = executable.instructions.map((instruction) => {
    const sources: Noise[] = []
    for (const source of instruction.sources) sources.push(noises[source])
    if (instruction.op !== 'flood') {
      noises.push(noiseAfter(instruction, sources, model, plainModulus, leastFactor))
      return instruction
    }
    const { level } = instruction
    const unit = plainModulus / productOf(ring.primes.slice(0, level))
    const hidden = model.add(sources[0], model.publicEncryption(level))
    const bits = floodBitsFor(boundOf(hidden) / unit, replies * ring.degree)
    noises.push(model.add(hidden, floodNoise(bits, unit)))
    return { ...instruction, arguments: Float64Array.of(bits) }
  })
  const [worst] = outputs
    .map(({ sources: [source], level }) => ({ source, level, budget: budgetOf(noises[source]) }))
    .sort((x, y) => x.budget - y.budget)
  return {
    noiseBudget: worst.budget,
    replyBits: worst.budget > 0 ? model.fewestBits(noises[worst.source], worst.level) : undefined,
    executable: { instructions, vectors: executable.vectors },
    boundAt: (instruction) => boundOf(noises[instruction]),
  }
}

function noiseAfter(
  { op, level, arguments: given }: Instruction,
  sources: readonly Noise[],
  model: BfvNoiseModel,
  plainModulus: number,
  leastFactor: number,
): Noise {
  const [x, y] = sources
  switch (op) {
    case 'input':
      return model.secretEncryption(level)
    case 'rotate':
      return model.rotate(x, level)
    case 'add':
      return model.add(x, y)
    case 'multiply':
      return model.multiply(x, y, level)
    case 'dotVectors':
      return model.randomlyWeightedSum(sources)
    case 'dotScalars':
      return model.weightedSum(
        sources,
        given.map((factor) => Math.min(Math.max(Math.abs(factor), leastFactor), plainModulus / 2)),
      )
    case 'dotCoefficients':
      return model.weightedSum(
        sources,
        given.map(() => plainModulus / 2),
      )
    case 'addVector':
    case 'addScalar':
    case 'addCoefficient':
    case 'mask':
      return model.addPlain(x, level)
    case 'dropPrimes':
      return model.switchModulus(x, level)
    default:
      return x
  }
}
