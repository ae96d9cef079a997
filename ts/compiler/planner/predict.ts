import { BfvNoiseModel, type Noise } from '../../analysis/bfv-noise.js'
import type { RingParameters } from '../../analysis/ring-parameters.js'
import type { Executable, Instruction } from '../executable.js'

/**
 * The least noise budget among the outputs, when all of them together may fail with probability
 * 2^-failureBits. Noise grows with the plaintext modulus, so the largest speaks for all.
 */
export function predictBudget(
  { instructions }: Executable,
  ring: RingParameters,
  plainModuli: readonly number[],
  failureBits: number,
): number {
  const plainModulus = Math.max(...plainModuli)
  const outputs = instructions.filter(({ op }) => op === 'output')
  const replies = outputs.length * plainModuli.length
  const model = new BfvNoiseModel(ring, plainModulus, failureBits + Math.ceil(Math.log2(replies)))
  const noises: Noise[] = []
  for (const instruction of instructions) {
    const sources: Noise[] = []
    for (const source of instruction.sources) sources.push(noises[source])
    noises.push(noiseAfter(instruction, sources, model, plainModulus))
  }
  const budget = outputs.reduce(
    (least, { sources }) => Math.min(least, model.budget(noises[sources[0]])),
    Number.POSITIVE_INFINITY,
  )
  return Number.isNaN(budget) ? Number.NEGATIVE_INFINITY : budget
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
