import type { Gadget } from '../../analysis/gadget.js'
import type { Noise } from '../../analysis/lwe/noise.js'
import { productOf } from '../../analysis/primes.js'
import { bareRing, modulusBitsOf, type RingParameters } from '../../analysis/ring-parameters.js'
import { checkSecurityOptions, securityBitsOf } from '../../analysis/security.js'
import {
  checkChoice,
  checkFlag,
  checkInteger,
  checkOptions,
  invalidArgument,
} from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'

export interface ContextOptions {
  /** `'SHIELD'` is the paper's set, and needs `insecure: true`. */
  readonly parameters?: 'default' | 'SHIELD'
  /** The gadget's base, a power of two. A larger one is faster, but adds more noise. */
  readonly base?: number
  /** The largest magnitude in a vector. A smaller one leaves more room for noise. */
  readonly maxVectorValue?: number
  /** Decryption fails with a predicted probability of at most 2^-failureBits. */
  readonly failureBits?: number
  readonly insecure?: boolean
}

export interface Parameters {
  readonly ring: RingParameters
  /** Of secrets and errors. Without it they are ternary and binomial. */
  readonly gaussian?: Noise
  readonly gadget: Gadget
  readonly maxVectorValue: number
  readonly failureBits: number
}

interface ParameterSet {
  readonly degree: number
  /** Their product is below 2^53, so it and every message are exact as numbers. */
  readonly primes: readonly [number, number]
  readonly gaussian?: Noise
  readonly base: number
  readonly maxVectorValue: number
}

const SETS: Readonly<Record<NonNullable<ContextOptions['parameters']>, ParameterSet>> = {
  default: { degree: 2048, primes: [94904321, 94887937], base: 16, maxVectorValue: 2 ** 15 - 1 },
  // The paper's 31-bit prime doesn't fit a lane. These two make 0.98 * 2^31.
  SHIELD: {
    degree: 1024,
    primes: [114689, 18433],
    gaussian: { kind: 'discrete-gaussian', sigma: 10 },
    base: 2,
    maxVectorValue: 1,
  },
}

/** The core needs half the base to be at most each prime. Noise rules out more in any case. */
const LARGEST_BASE = 2 ** 15

export function chooseParameters(options: ContextOptions): Parameters {
  const known = ['parameters', 'base', 'maxVectorValue', 'failureBits', 'insecure']
  checkOptions(options, known, 'createContext')
  const name = checkChoice(options.parameters ?? 'default', 'parameters', [
    'default',
    'SHIELD',
  ] as const)
  const { degree, primes, gaussian, ...defaults } = SETS[name]
  const ring = bareRing(degree, primes)
  const modulusBits = modulusBitsOf(ring)
  const insecure = checkFlag(options.insecure, 'insecure')
  if (!insecure && securityBitsOf(degree, modulusBits) === 0) {
    throw new CipherloomError(
      'INSECURE_PARAMETERS',
      `The ${name} set has less than 128 bits of security. Leave out parameters for a secure one, or pass insecure: true for experiments.`,
    )
  }
  const base = checkInteger(options.base ?? defaults.base, 'base', 2, LARGEST_BASE)
  if ((base & (base - 1)) !== 0) throw invalidArgument(`base must be a power of two, not ${base}.`)
  const baseBits = 31 - Math.clz32(base)
  return {
    ring,
    gaussian,
    gadget: { baseBits, digits: Math.ceil(modulusBits / baseBits), skippedBits: 0 },
    maxVectorValue: checkInteger(
      options.maxVectorValue ?? defaults.maxVectorValue,
      'maxVectorValue',
      1,
      Math.floor(productOf(primes) / 4),
    ),
    failureBits: checkSecurityOptions({ failureBits: options.failureBits }).failureBits,
  }
}
