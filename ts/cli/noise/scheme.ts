// From a name and flags to the description of a scheme.
import type { Noise } from '../../analysis/lwe/noise.js'
import { type ParameterSetName, parameterSetNames } from '../../analysis/lwe/parameter-sets.js'
import { resolveScheme, type Scheme } from '../../analysis/lwe/scheme.js'
import { invalidArgument } from '../../runtime/arguments.js'

export interface SchemeOptions {
  readonly n?: number
  readonly q?: number
  readonly sigma?: number
  readonly rounded?: boolean
  readonly multiplications?: number
  readonly bitsPerEntry?: number
  readonly plainModulus?: number
  readonly weightBound?: number
}

/** Every other kind is also the name of its usual set. */
const USUAL_FRODO: ParameterSetName = 'Frodo-Rec'

export const SCHEME_NAMES = ['Frodo', ...parameterSetNames].sort()

const FLAGS = [
  ['n', '--n'],
  ['q', '--q'],
  ['multiplications', '--multiplications'],
  ['bitsPerEntry', '--bits-per-entry'],
  ['plainModulus', '--plain-modulus'],
  ['weightBound', '--weight-bound'],
] as const

export function chooseScheme(name: string, options: SchemeOptions): Scheme {
  const set = findSet(name)
  const base = resolveScheme(set)
  const overrides: Record<string, number> = {}
  for (const [field, flag] of FLAGS) {
    const value = options[field]
    if (value === undefined) continue
    if (!(field in base)) throw invalidArgument(`${flag} doesn't apply to ${set}.`)
    overrides[field] = value
  }
  return resolveScheme({ ...base, ...overrides, noise: chooseNoise(base.noise, options, set) })
}

function findSet(name: string): ParameterSetName {
  const wanted = name.toLowerCase()
  if (wanted === 'frodo') return USUAL_FRODO
  const set = parameterSetNames.find((known) => known.toLowerCase() === wanted)
  if (set) return set
  throw invalidArgument(`There is no scheme "${name}". Choose from ${SCHEME_NAMES.join(', ')}.`)
}

function chooseNoise(usual: Noise, options: SchemeOptions, set: ParameterSetName): Noise {
  if (options.sigma === undefined && !options.rounded) return usual
  const sigma = options.sigma ?? ('sigma' in usual ? usual.sigma : undefined)
  if (sigma === undefined) {
    throw invalidArgument(`The noise of ${set} isn't Gaussian, so --rounded needs --sigma.`)
  }
  return { kind: options.rounded ? 'rounded-gaussian' : 'discrete-gaussian', sigma }
}
