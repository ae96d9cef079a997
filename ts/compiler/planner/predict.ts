import { BfvNoiseModel, type Noise } from '../../analysis/bfv-noise.js'
import type { KeptBits, RingParameters } from '../../analysis/ring-parameters.js'
import type { Executable, Instruction } from '../executable.js'

export interface Prediction {
  /** The least among the outputs, before they are cut. */
  readonly noiseBudget: number
  readonly replyBits: KeptBits
}

/**
 * Undefined unless all outputs together fail with probability at most 2^-failureBits. Noise grows
 * with the plaintext modulus, so the largest speaks for all.
 */
export function predict(
  { instructions }: Executable,
  ring: RingParameters,
  plainModuli: readonly number[],
  failureBits: number,
): Prediction | undefined {
  const plainModulus = Math.max(...plainModuli)
  const outputs = instructions.filter(({ op }) => op === 'output')
  const replies = outputs.length * plainModuli.length
  // Half of the probability is for cutting the replies.
  const model = new BfvNoiseModel(
    ring,
    plainModulus,
    failureBits + 1 + Math.ceil(Math.log2(replies)),
  )
  const noises: Noise[] = []
  for (const instruction of instructions) {
    const sources: Noise[] = []
    for (const source of instruction.sources) sources.push(noises[source])
    noises.push(noiseAfter(instruction, sources, model, plainModulus))
  }
  const [worst] = outputs
    .map(({ sources, level }) => ({ noise: noises[sources[0]], level }))
    .map((output) => ({
      ...output,
      budget: model.budget(output.noise) || Number.NEGATIVE_INFINITY,
    }))
    .sort((x, y) => x.budget - y.budget)
  const replyBits = model.fewestBits(worst.noise, worst.level)
  return replyBits && { noiseBudget: worst.budget, replyBits }
}

function noiseAfter(
  { op, level, arguments: given }: Instruction,
  sources: readonly Noise[],
  model: BfvNoiseModel,
  plainModulus: number,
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
        given.map((factor) => Math.min(Math.abs(factor), plainModulus / 2)),
      )
    case 'addVector':
    case 'addScalar':
    case 'mask':
      return model.addPlain(x, level)
    case 'dropPrimes':
      return model.switchModulus(x, level)
    case 'output':
      return x
  }
}
