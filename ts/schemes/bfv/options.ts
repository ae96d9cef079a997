// From a user's options to secure parameters.
import { BfvNoiseModel, type Noise } from '../../analysis/bfv-noise.js'
import { nttPrimesAbove, splitsRing, takePrimes } from '../../analysis/primes.js'
import {
  balancedShape,
  chooseRing,
  primeCountFor,
  type RingParameters,
} from '../../analysis/ring-parameters.js'
import {
  checkSecurityOptions,
  DEGREES,
  largestModulusBits,
  type SecurityBits,
} from '../../analysis/security.js'
import {
  checkChoice,
  checkFlag,
  checkInteger,
  checkOptions,
  invalidArgument,
} from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { ENCODINGS, type Encoding } from './scheme.js'

/** Give `degree` or `depth`, and `plainModulus` or `plainBits`. */
export interface ContextOptions {
  /** A power of two from 2048 to 32768, and the number of values in a ciphertext. */
  readonly degree?: number
  /** The longest chain of products to come. The smallest parameters that allow it are chosen. */
  readonly depth?: number
  /** Arithmetic is modulo this, below 2^53. Slots need a prime that is 1 modulo 2 * degree. */
  readonly plainModulus?: number | bigint
  /** Picks a plaintext modulus that holds every signed integer of this many bits, up to 52. */
  readonly plainBits?: number
  /** 'slots', the default, multiplies value by value; 'coefficients' multiplies polynomials. */
  readonly encoding?: Encoding
  /** 128 by default. */
  readonly securityBits?: SecurityBits
  /** Decryption is predicted to fail with probability at most 2^-failureBits; 128 by default. */
  readonly failureBits?: number
  /** A limit on the whole modulus; by default the largest that is secure at the degree. */
  readonly modulusBits?: number
  /** Allows a `modulusBits` above the secure limit, for experiments. */
  readonly insecure?: boolean
}

export interface Parameters {
  readonly ring: RingParameters
  readonly plainModulus: number
  readonly encoding: Encoding
  readonly failureBits: number
}

/** All but those that allow weak parameters. */
export const SECURE_OPTIONS = [
  'degree',
  'depth',
  'plainModulus',
  'plainBits',
  'encoding',
  'securityBits',
  'failureBits',
]

/** A longer modulus would pass the range of the doubles that noise is predicted in. */
const MAX_MODULUS_BITS = 960

/** Below this, every value is a safe integer. */
const PLAIN_LIMIT = 2 ** 53

/** `depth` leaves room, around every product, for a rotation and a sum of this many terms. */
const SPARE_TERMS = 16

/** With `parties`, they are for a joint key. */
export function chooseParameters(options: ContextOptions, parties?: number): Parameters {
  checkOptions(options, [...SECURE_OPTIONS, 'modulusBits', 'insecure'], 'createContext')
  if (
    options.degree === undefined &&
    (options.depth === undefined || options.modulusBits !== undefined)
  ) {
    throw invalidArgument('createContext needs a degree, or else a depth and no modulusBits.')
  }
  if ((options.plainModulus === undefined) === (options.plainBits === undefined)) {
    throw invalidArgument('createContext needs either plainModulus or plainBits.')
  }
  const encoding = checkChoice(options.encoding ?? 'slots', 'encoding', ENCODINGS)
  const { securityBits, failureBits } = checkSecurityOptions(options)
  const depth =
    options.depth === undefined ? undefined : checkInteger(options.depth, 'depth', 0, 1000)
  const degrees =
    options.degree === undefined ? DEGREES : [checkChoice(options.degree, 'degree', DEGREES)]

  for (const degree of degrees) {
    const plainModulus = choosePlainModulus(options, degree, encoding)
    const modulusBits = chooseModulusBits(options, degree, securityBits)
    const most = primeCountFor(modulusBits)
    for (let count = depth === undefined ? most : 1; count <= most; count++) {
      const ring = chooseRing({ ...balancedShape(degree, modulusBits, count), parties }, [
        plainModulus,
      ])
      const parameters = { ring, plainModulus, encoding, failureBits }
      if (allows(parameters, depth)) return parameters
    }
  }
  const need = depth === undefined ? 'to encrypt' : `for depth ${depth}`
  throw new CipherloomError(
    'NOISE_BUDGET_EXCEEDED',
    `Degree ${degrees.at(-1)} leaves no room ${need} with this plaintext modulus. Use a smaller plaintext modulus, less depth or a higher degree.`,
  )
}

function choosePlainModulus(options: ContextOptions, degree: number, encoding: Encoding): number {
  if (options.plainModulus === undefined) {
    const bits = checkInteger(options.plainBits, 'plainBits', 1, 52)
    return encoding === 'slots'
      ? takePrimes(nttPrimesAbove(2 ** bits, degree, PLAIN_LIMIT), 1)[0]
      : 2 ** bits
  }
  const modulus = checkInteger(options.plainModulus, 'plainModulus', 2, PLAIN_LIMIT - 1)
  if (encoding === 'coefficients' || splitsRing(modulus, degree)) return modulus
  const [example] = takePrimes(nttPrimesAbove(Math.min(modulus, 2 ** 52), degree, PLAIN_LIMIT), 1)
  throw invalidArgument(
    `Slots at degree ${degree} need a plainModulus that is a prime and 1 modulo ${2 * degree}, such as ${example}. Use one, or plainBits, or encoding: 'coefficients'.`,
  )
}

function chooseModulusBits(
  options: ContextOptions,
  degree: number,
  securityBits: SecurityBits,
): number {
  const secure = largestModulusBits(degree, securityBits)
  const bits = checkInteger(options.modulusBits ?? secure, 'modulusBits', 27, MAX_MODULUS_BITS)
  const insecure = checkFlag(options.insecure, 'insecure')
  if (bits <= secure || insecure) return bits
  throw new CipherloomError(
    'INSECURE_PARAMETERS',
    `At degree ${degree}, ${securityBits}-bit security allows a modulus of ${secure} bits, not ${bits}. Raise the degree, or pass insecure: true for an experiment.`,
  )
}

function allows(
  { ring, plainModulus, failureBits }: Parameters,
  depth: number | undefined,
): boolean {
  const model = new BfvNoiseModel(ring, plainModulus, failureBits)
  const level = ring.primes.length
  const fresh = model.publicEncryption(level)
  if (depth === undefined) return model.budget(fresh) >= 0
  const withRoom = (noise: Noise): Noise =>
    model.weightedSum([model.rotate(noise, level)], [SPARE_TERMS])
  // Squaring is the worst at first, and later multiplying by one operand again and again. The
  // evaluator measures that operand, and then predicts less noise than this.
  return [true, false].every((squares) => {
    let noise = withRoom(fresh)
    for (let done = 0; done < depth && model.budget(noise) >= 0; done++) {
      noise = withRoom(model.multiply(noise, squares ? noise : fresh, level))
    }
    return model.budget(noise) >= 0
  })
}
