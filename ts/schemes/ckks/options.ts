import { type CkksParameters, chooseCkksParameters } from '../../analysis/ckks-parameters.js'
import { checkSecurityOptions, DEGREES, type SecurityBits } from '../../analysis/security.js'
import { checkInteger, checkOptions, invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'

export interface ContextOptions {
  /** The longest chain of products to come, other than by a single integer. */
  readonly depth: number
  /** Up to 40. Values within 1 keep an error below 2^-precisionBits through `depth` products. */
  readonly precisionBits: number
  /** The greatest magnitude of a value that is encrypted. */
  readonly maxValue: number
  /** The greatest magnitude that a result may reach. By default there is room for usual growth. */
  readonly maxResult?: number
  /** The least number of values in a ciphertext, up to 16384. */
  readonly slots?: number
  /** 128 by default. */
  readonly securityBits?: SecurityBits
  /** An error passes its prediction with probability at most 2^-failureBits; 128 by default. */
  readonly failureBits?: number
}

export interface Parameters extends CkksParameters {
  readonly precisionBits: number
  readonly maxValue: number
  readonly failureBits: number
}

const OPTIONS = [
  'depth',
  'precisionBits',
  'maxValue',
  'maxResult',
  'slots',
  'securityBits',
  'failureBits',
]
const MOST_PRECISION_BITS = 40
/** Room for a sum of 16 terms. */
const SUM_BITS = 4
/** Repeated squaring outgrows any modulus, so the default room ends this far above maxValue^2. */
const GROWTH_BITS = 40

export function chooseParameters(options: ContextOptions): Parameters {
  checkOptions(options, OPTIONS, 'createContext')
  const depth = checkInteger(options.depth, 'depth', 0, 1000)
  const precisionBits = checkInteger(options.precisionBits, 'precisionBits', 1, MOST_PRECISION_BITS)
  const maxValue = checkBound(options.maxValue, 'maxValue')
  const { securityBits, failureBits } = checkSecurityOptions(options)
  const resultBits =
    options.maxResult === undefined
      ? usualGrowth(Math.log2(Math.max(1, maxValue)), depth)
      : Math.log2(Math.max(1, maxValue, checkBound(options.maxResult, 'maxResult')))
  const parameters = chooseCkksParameters({
    depth,
    precisionBits,
    // One more bit holds the error on top of the largest result.
    resultBits: resultBits + 1,
    leastDegree: 2 * checkInteger(options.slots ?? 1, 'slots', 1, DEGREES[DEGREES.length - 1] / 2),
    securityBits,
    failureBits,
  })
  if (parameters) return { ...parameters, precisionBits, maxValue, failureBits }
  throw new CipherloomError(
    'NOISE_BUDGET_EXCEEDED',
    `No secure parameters keep ${precisionBits} bits through depth ${depth}, with results up to 2^${Math.ceil(resultBits)}. Lower depth, precisionBits or maxResult.`,
  )
}

export function checkBound(value: unknown, name: string): number {
  if (typeof value === 'number' && value > 0 && Number.isFinite(value)) return value
  throw invalidArgument(`${name} must be a positive number.`)
}

/** The bits of a value that is squared at every depth, with a sum after each product. */
function usualGrowth(valueBits: number, depth: number): number {
  let bits = valueBits + (depth === 0 ? 2 * SUM_BITS : 1)
  for (let done = 0; done < depth; done++) bits = 2 * bits + SUM_BITS
  return Math.min(bits, 2 * valueBits + GROWTH_BITS)
}
