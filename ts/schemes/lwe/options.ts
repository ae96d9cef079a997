import { checkReal } from '../../analysis/lwe/checks.js'
import { estimateSecurity } from '../../analysis/lwe/core-svp.js'
import { PARAMETER_SETS } from '../../analysis/lwe/parameter-sets.js'
import { modulusBits } from '../../analysis/lwe/scheme.js'
import {
  DEFAULT_FAILURE_BITS,
  LEAST_FAILURE_BITS,
  MOST_FAILURE_BITS,
} from '../../analysis/security.js'
import { checkChoice, checkFlag, checkInteger, checkOptions } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'

/** Secrets and errors are discrete Gaussians of deviation `sigma`. */
export interface LatticeOptions {
  readonly n: number
  readonly q: number
  readonly sigma: number
}

interface CommonOptions {
  /** Allows parameters below 128 bits of security, and any `failureBits` down to 0. */
  readonly insecure?: boolean
  /** What could fail more often than 2^-failureBits is refused. With 0, nothing is. */
  readonly failureBits?: number
}

export interface LpOptions extends CommonOptions {
  readonly scheme: 'lp'
  /** A secure set by default. */
  readonly parameters?: 'LP' | LatticeOptions
  /** The most bits in one ciphertext; 256 by default. */
  readonly messageBits?: number
}

export interface GswOptions extends CommonOptions {
  readonly scheme: 'gsw'
  /** A secure set by default. */
  readonly parameters?: 'GSW' | 'GSW-DWE' | LatticeOptions
  /** The largest sum or product to allow for. Each doubling halves the room for noise. */
  readonly maxValue?: number
}

export interface Parameters extends LatticeOptions {
  readonly scheme: 'lp' | 'gsw'
  /** Of the secret: one for each value in a ciphertext. */
  readonly columns: number
  /** Between the phases of neighbouring values. */
  readonly step: number
  readonly maxValue: number
  readonly failureBits: number
}

const SECURE_SETS = {
  lp: { n: 640, q: 2 ** 15, sigma: 2.8 },
  gsw: { n: 1024, q: 2 ** 26, sigma: 3.2 },
}
/** Each with the failure rate that its paper allows. Lindner and Peikert's 1% a bit is no limit. */
const PAPER_FAILURE_BITS = { LP: 0, GSW: 40, 'GSW-DWE': 40 }
const PAPER_SETS = { lp: ['LP'], gsw: ['GSW', 'GSW-DWE'] } as const
const SECURE_BITS = 128

export function chooseParameters(options: LpOptions | GswOptions): Parameters {
  const known = ['scheme', 'parameters', 'insecure', 'failureBits']
  checkOptions(
    options,
    [...known, options?.scheme === 'gsw' ? 'maxValue' : 'messageBits'],
    'createContext',
  )
  const scheme = checkChoice(options.scheme, 'scheme', ['lp', 'gsw'] as const)
  const insecure = checkFlag(options.insecure, 'insecure')
  const { failureBits, ...lattice } = chooseLattice(
    scheme,
    options.parameters ?? SECURE_SETS[scheme],
  )
  if (!insecure) checkSecure(lattice)
  return {
    scheme,
    ...lattice,
    ...(options.scheme === 'lp' ? bitSpace(lattice.q, options) : gadgetSpace(lattice.q, options)),
    failureBits: checkInteger(
      options.failureBits ?? failureBits,
      insecure ? 'failureBits' : 'Without insecure: true, failureBits',
      insecure ? 0 : LEAST_FAILURE_BITS,
      MOST_FAILURE_BITS,
    ),
  }
}

function chooseLattice(
  scheme: Parameters['scheme'],
  given: string | LatticeOptions,
): LatticeOptions & { failureBits: number } {
  if (typeof given === 'string') {
    const name = checkChoice<keyof typeof PAPER_FAILURE_BITS>(
      given,
      'The name in parameters',
      PAPER_SETS[scheme],
    )
    const { n, q, noise } = PARAMETER_SETS[name]
    return { n, q, sigma: noise.sigma, failureBits: PAPER_FAILURE_BITS[name] }
  }
  checkOptions(given, ['n', 'q', 'sigma'], 'parameters')
  return {
    n: checkInteger(given.n, 'n', 1, 4096),
    q: checkInteger(given.q, 'q', 16, 2 ** 52),
    sigma: checkReal(given.sigma, 'sigma', 0.5, 20),
    failureBits: DEFAULT_FAILURE_BITS,
  }
}

/** By the guidelines' table, whose first column is GSW's set, or else by the stricter core-SVP. */
function checkSecure({ n, q, sigma }: LatticeOptions): void {
  const listed = SECURE_SETS.gsw
  if (n >= listed.n && q <= listed.q && sigma >= listed.sigma) return
  const bits = sigma > q ? 0 : estimateSecurity({ n, q, sigma }).classicalBits
  // The estimate leaves out attacks that guess or combine: on short or nearly binary secrets, and
  // on noise that is wide for its modulus.
  if (bits >= SECURE_BITS && n >= 512 && sigma >= 1 && sigma <= q / 256) return
  const finding =
    bits > 0 && bits < SECURE_BITS
      ? `gives about ${Math.floor(bits)} bits by the core-SVP estimate, and ${SECURE_BITS} are required`
      : 'is outside the range in which security is estimated: n from 512, and sigma from 1 to q/256'
  throw new CipherloomError(
    'INSECURE_PARAMETERS',
    `n = ${n}, q = ${q}, sigma = ${sigma} ${finding}. Leave out parameters for a secure set, or pass insecure: true for experiments.`,
  )
}

type Space = Pick<Parameters, 'columns' | 'step' | 'maxValue'>

function bitSpace(q: number, { messageBits = 256 }: LpOptions): Space {
  return {
    columns: checkInteger(messageBits, 'messageBits', 1, 1024),
    step: Math.floor(q / 2),
    maxValue: 1,
  }
}

/** Decryption reads the row of one power of two: by default the last but one, as Bian's does. */
function gadgetSpace(q: number, { maxValue }: GswOptions): Space {
  const most = Math.min(2 ** 10 - 1, Math.floor(q / 8))
  const values = 1 + checkInteger(maxValue ?? 1, 'maxValue', 1, most)
  let step = 2 ** (modulusBits(q) - (maxValue === undefined ? 2 : 1))
  while (step * values > q) step /= 2
  return { columns: 1, step, maxValue: Math.floor(q / step) - 1 }
}
