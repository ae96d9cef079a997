// The core-SVP method of Alkim, Ducas, Pöppelmann and Schwabe, "Post-quantum key exchange: a new
// hope": the cost of an attack is that of one call to a sieve in the BKZ block size that it needs.
import { checkInteger, checkOptions } from '../../runtime/arguments.js'
import { checkReal } from './checks.js'
import { noiseDeviation } from './noise.js'
import type { ParameterSetName } from './parameter-sets.js'
import { resolveScheme, type Scheme } from './scheme.js'

export interface LweProblem {
  readonly n: number
  /** Only its size matters, so a number that is rounded will do. */
  readonly q: number | bigint
  /** The deviation of the errors. */
  readonly sigma: number
  /** The deviation of the secret, if it is smaller: sqrt(2/3) for a ternary one. */
  readonly secretSigma?: number
  /** How many equations the attacker has. By default, as many as help. */
  readonly samples?: number
}

export interface AttackEstimate {
  /** The BKZ block size, and the equations used, in the best classical attack. */
  readonly blockSize: number
  readonly samples: number
  readonly classicalBits: number
  readonly quantumBits: number
}

/** An estimate from two attacks, and no proof: others may be cheaper. */
export interface SecurityEstimate {
  readonly model: 'core-SVP estimate'
  /** The cheaper of the two attacks. */
  readonly classicalBits: number
  readonly quantumBits: number
  /** An attack is absent if it works at no block size. */
  readonly primal?: AttackEstimate
  readonly dual?: AttackEstimate
}

/** Logarithms are natural. A secret that is smaller than the errors is stretched to their size. */
interface Instance {
  readonly n: number
  readonly logQ: number
  readonly logSigma: number
  readonly logStretch: number
  readonly mostSamples: number
}

/** `repeatBits` is log2 of how often the attack must run, and infinite if it can't work. */
type Attack = (instance: Instance, blockSize: number) => { samples: number; repeatBits: number }

// A sieve's time, and the number of short vectors that it returns, in bits per dimension.
const CLASSICAL_SIEVE = Math.log2(3 / 2) / 2
const QUANTUM_SIEVE = Math.log2(13 / 9) / 2
const SIEVE_OUTPUT = Math.log2(4 / 3) / 2
/** The formula for BKZ's quality doesn't hold below it. Such attacks take seconds. */
const LEAST_BLOCK_SIZE = 50
/** An attack that must be repeated more often is no better than guessing the secret. */
const MOST_REPEAT_BITS_PER_DIMENSION = 64

export function estimateSecurity(
  problem: LweProblem | Scheme | ParameterSetName,
): SecurityEstimate {
  const instance = instanceOf(isScheme(problem) ? problemOf(resolveScheme(problem)) : problem)
  const primal = cheapest(primalAttack, instance)
  const dual = cheapest(dualAttack, instance)
  const found = [primal, dual].filter((attack) => attack !== undefined)
  return {
    model: 'core-SVP estimate',
    classicalBits: Math.min(...found.map((attack) => attack.classicalBits)),
    quantumBits: Math.min(...found.map((attack) => attack.quantumBits)),
    primal,
    dual,
  }
}

function isScheme(given: unknown): given is Scheme | ParameterSetName {
  return typeof given === 'string' || (given as Scheme | undefined)?.kind !== undefined
}

function problemOf({ n, q, noise }: Scheme): LweProblem {
  return { n, q, sigma: noiseDeviation(noise) }
}

function instanceOf(problem: LweProblem): Instance {
  checkOptions(problem, ['n', 'q', 'sigma', 'secretSigma', 'samples'], 'estimateSecurity')
  const n = checkInteger(problem.n, 'n', 1, 2 ** 17)
  const q = checkInteger(problem.q, 'q', 2, 2 ** 1000)
  const sigma = checkReal(problem.sigma, 'sigma', 0.1, q)
  const secretSigma = checkReal(problem.secretSigma ?? sigma, 'secretSigma', 0.1, sigma)
  return {
    n,
    logQ: Math.log(q),
    logSigma: Math.log(sigma),
    logStretch: Math.log(sigma / secretSigma),
    mostSamples: checkInteger(problem.samples ?? 2 ** 40, 'samples', 1, 2 ** 40),
  }
}

function cheapest(attack: Attack, instance: Instance): AttackEstimate | undefined {
  let best: AttackEstimate | undefined
  let quantumBits = Number.POSITIVE_INFINITY
  // A block larger than the lattice, which rarely has more than 3n dimensions, gains nothing.
  const largest = LEAST_BLOCK_SIZE + instance.n + Math.min(3 * instance.n, instance.mostSamples)
  for (let blockSize = LEAST_BLOCK_SIZE; blockSize <= largest; blockSize++) {
    if (best && CLASSICAL_SIEVE * blockSize >= best.classicalBits) break
    const { samples, repeatBits } = attack(instance, blockSize)
    if (repeatBits > MOST_REPEAT_BITS_PER_DIMENSION * instance.n) continue
    const classicalBits = CLASSICAL_SIEVE * blockSize + repeatBits
    quantumBits = Math.min(quantumBits, QUANTUM_SIEVE * blockSize + repeatBits)
    if (!best || classicalBits < best.classicalBits) {
      best = { blockSize, samples, classicalBits, quantumBits }
    }
  }
  return best && { ...best, quantumBits }
}

/** BKZ finds the error once its projection is shorter than the Gram-Schmidt vector d - β. */
const primalAttack: Attack = (instance, blockSize) => {
  const { n, logQ, logSigma, logStretch } = instance
  const logDelta = logRootHermite(blockSize)
  const deficit = (n + 1) * logQ - n * logStretch
  const samples = clampSamples(Math.sqrt(deficit / logDelta) - n - 1, instance)
  const dimension = n + samples + 1
  const logVector = (2 * blockSize - dimension) * logDelta + logQ - deficit / dimension
  const works = logSigma + Math.log(blockSize) / 2 <= logVector
  return { samples, repeatBits: works ? 0 : Number.POSITIVE_INFINITY }
}

/** A dual vector of length l distinguishes with advantage exp(-2 (π l σ / q)²). */
const dualAttack: Attack = (instance, blockSize) => {
  const { n, logQ, logSigma, logStretch } = instance
  const logDelta = logRootHermite(blockSize)
  const logVolume = n * (logQ - logStretch)
  const samples = clampSamples(Math.sqrt(logVolume / logDelta) - n, instance)
  const logLength = (n + samples) * logDelta + logVolume / (n + samples)
  const advantageBits = (2 * (Math.PI * Math.exp(logLength + logSigma - logQ)) ** 2) / Math.LN2
  return { samples, repeatBits: Math.max(0, 2 * advantageBits - SIEVE_OUTPUT * blockSize) }
}

function clampSamples(ideal: number, { mostSamples }: Instance): number {
  return Math.min(mostSamples, Math.max(1, Math.round(ideal)))
}

/** ln δ, where BKZ's first vector is δ^d times the d-th root of the lattice's volume. */
function logRootHermite(blockSize: number): number {
  const gain = Math.log(blockSize / (2 * Math.PI * Math.E))
  return (Math.log(Math.PI * blockSize) / blockSize + gain) / (2 * (blockSize - 1))
}
