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
  // A joint decryption's advantage is shared among all the replies.
  const sharedBits = ring.parties ? Math.log2(replies) : 0
  const budgetOf = (noise: Noise): number =>
    (model.budget(noise) || Number.NEGATIVE_INFINITY) - sharedBits
  const boundOf = (noise: Noise): number => NOISE_LIMIT * 2 ** -budgetOf(noise)
  const rules = {
    model,
    plainModulus,
    degree: ring.degree,
    parties: ring.parties,
    isHidden: uses(executable, 'flood'),
  }
  // For each instruction, the one that it is a rotated or lowered copy of.
  const roots: number[] = []
  const noises: Noise[] = []
  const instructions = executable.instructions.map((instruction, index) => {
    const isCopy = instruction.op === 'rotate' || instruction.op === 'dropPrimes'
    roots.push(isCopy ? roots[instruction.sources[0]] : index)
    const sources: Noise[] = []
    for (const source of instruction.sources) sources.push(noises[source])
    if (instruction.op !== 'flood') {
      noises.push(noiseAfter(instruction, sources, roots, rules))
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

interface Rules {
  readonly model: BfvNoiseModel
  readonly plainModulus: number
  readonly degree: number
  readonly parties: number | undefined
  /** The bound must then hold for any weights, and follow from none. */
  readonly isHidden: boolean
}

function noiseAfter(
  instruction: Instruction,
  sources: readonly Noise[],
  roots: readonly number[],
  { model, plainModulus, degree, parties, isHidden }: Rules,
): Noise {
  const { op, level, arguments: given } = instruction
  const [x, y] = sources
  const eachTimes = (norm: number): Noise =>
    model.weightedSum(
      sources,
      given.map(() => norm),
    )
  switch (op) {
    case 'input':
      // Under a joint key, an input is the sum of an encryption from each party.
      return parties
        ? model.weightedSum([model.publicEncryption(level)], [parties])
        : model.secretEncryption(level)
    case 'rotate':
      return model.rotate(x, level)
    case 'add':
      return model.add(x, y)
    case 'multiply':
      return model.multiply(x, y, level)
    case 'dotVectors':
      // Coefficients within t/2 add up to at most this at a root, as its powers lie evenly spaced.
      if (isHidden || parties) return eachTimes(plainModulus / 2 / Math.sin(Math.PI / 2 / degree))
      return sumOverRoots(
        model,
        sources,
        instruction.sources.map((source) => roots[source]),
      )
    case 'dotScalars':
      if (isHidden) return eachTimes(plainModulus / 2)
      return model.weightedSum(
        sources,
        given.map((factor) => Math.min(Math.abs(factor), plainModulus / 2)),
      )
    case 'dotCoefficients':
      return eachTimes(plainModulus / 2)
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

/**
 * Rotations of one ciphertext bring the noise of different roots together, which is independent.
 * Two ciphertexts may hold the same noise, and meet the same weights.
 */
function sumOverRoots(model: BfvNoiseModel, sources: readonly Noise[], roots: Int32Array): Noise {
  const rotationsOf = new Map<number, Noise[]>()
  roots.forEach((root, term) => {
    const known = rotationsOf.get(root) ?? []
    rotationsOf.set(root, known)
    known.push(sources[term])
  })
  const sums = Array.from(rotationsOf.values(), (each) => model.randomlyWeightedSum(each))
  return model.weightedSum(
    sums,
    sums.map(() => 1),
  )
}
