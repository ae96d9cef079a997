// Descriptions of schemes. They are plain data, so they pass through JSON and to workers.
import {
  checkChoice,
  checkInteger,
  checkOptions,
  invalidArgument,
} from '../../runtime/arguments.js'
import { checkObject } from './checks.js'
import { checkNoise, type Noise } from './noise.js'
import { PARAMETER_SETS, type ParameterSetName, parameterSetNames } from './parameter-sets.js'

export interface Lattice {
  /** The length of the secret. */
  readonly n: number
  readonly q: number
  /** The distribution of both secrets and errors. */
  readonly noise: Noise
}

export type Scheme = Lattice &
  (
    | { readonly kind: 'lp' | 'newhope' }
    | {
        readonly kind: 'frodo'
        /** Key bits taken from each entry of the shared matrix. */
        readonly bitsPerEntry: number
        readonly entries: number
        /** Of the secret key; 1 by default. Each row of the ciphertext serves this many entries. */
        readonly columns?: number
        /** True for the key exchange, which sends a hint bit an entry; false for FrodoKEM. */
        readonly reconciliation: boolean
      }
    | {
        readonly kind: 'gsw'
        /** The length of a chain of products, each by a fresh encryption of 1. */
        readonly multiplications: number
      }
    | {
        readonly kind: 'bfv'
        readonly plainModulus: number
        /** The ciphertext is multiplied by a plaintext with coefficients up to this, unless it is 0. */
        readonly weightBound: number
      }
  )

/** Every integer up to it, and twice it, is exact in a double. */
const MOST_MODULUS = 2 ** 52
const COMMON = ['kind', 'n', 'q', 'noise']

/** A checked copy of a description, or of the parameter set with that name. */
export function resolveScheme(scheme: Scheme | ParameterSetName): Scheme {
  if (typeof scheme === 'string') {
    return resolveScheme(
      PARAMETER_SETS[checkChoice(scheme, 'The parameter set', parameterSetNames)],
    )
  }
  checkObject(scheme, 'The scheme')
  checkChoice(scheme.kind, 'kind', ['lp', 'frodo', 'newhope', 'gsw', 'bfv'])
  const lattice = {
    n: checkInteger(scheme.n, 'n', 1, 32768),
    q: checkInteger(scheme.q, 'q', 16, MOST_MODULUS),
    noise: checkNoise(scheme.noise),
  }
  if (scheme.kind === 'gsw') {
    checkOptions(scheme, [...COMMON, 'multiplications'], 'A GSW scheme')
    const multiplications = checkInteger(scheme.multiplications, 'multiplications', 0, 2 ** 16)
    return { kind: scheme.kind, ...lattice, multiplications }
  }
  if (scheme.kind === 'frodo') {
    const fields = ['bitsPerEntry', 'entries', 'columns', 'reconciliation']
    checkOptions(scheme, [...COMMON, ...fields], 'A Frodo scheme')
    const bits = modulusBits(lattice.q)
    if (lattice.q !== 2 ** bits) throw invalidArgument("Frodo's q must be a power of two.")
    return {
      kind: scheme.kind,
      ...lattice,
      bitsPerEntry: checkInteger(scheme.bitsPerEntry, 'bitsPerEntry', 1, bits - 2),
      entries: checkInteger(scheme.entries, 'entries', 1, 2 ** 16),
      columns: checkInteger(scheme.columns ?? 1, 'columns', 1, 2 ** 16),
      reconciliation: checkChoice(scheme.reconciliation, 'reconciliation', [true, false]),
    }
  }
  if (scheme.kind !== 'lp' && (lattice.n & (lattice.n - 1)) !== 0) {
    throw invalidArgument(
      `${scheme.kind === 'bfv' ? 'BFV' : 'NewHope'}'s n must be a power of two.`,
    )
  }
  if (scheme.kind === 'bfv') {
    checkOptions(scheme, [...COMMON, 'plainModulus', 'weightBound'], 'A BFV scheme')
    const most = Math.min(2 ** 32, Math.floor(lattice.q / 4))
    return {
      kind: scheme.kind,
      ...lattice,
      plainModulus: checkInteger(scheme.plainModulus, 'plainModulus', 2, most),
      weightBound: checkInteger(scheme.weightBound, 'weightBound', 0, 2 ** 15 - 1),
    }
  }
  checkOptions(scheme, COMMON, 'The scheme')
  return { kind: scheme.kind, ...lattice }
}

/** The bits of a residue modulo q. Math.log2 would round just above a large power of two. */
export function modulusBits(q: number): number {
  return (q - 1).toString(2).length
}
