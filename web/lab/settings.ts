// What the user can set, and how it becomes the library's scheme and approximation.
import {
  type Approximation,
  type Noise,
  type ParameterSetName,
  resolveScheme,
  type Scheme,
} from 'cipherloom/analysis'

export interface Settings {
  readonly scheme: ParameterSetName
  readonly n: number
  readonly q: number
  /** The published noise may be a table or a binomial, which has no sigma to move. */
  readonly noise: 'published' | 'discrete-gaussian' | 'rounded-gaussian'
  readonly sigma: number
  readonly multiplications: number
  readonly plainModulus: number
  readonly weightBound: number
  readonly method: Approximation['method']
  readonly droppedBits: number
  readonly mode: 'real' | 'fast'
  readonly trials: number
  /** This and the next two are ring-GSW's. */
  readonly set: 'SHIELD' | 'default'
  readonly key: 'secret' | 'public'
  /** The factors of a chain, as 0s and 1s. */
  readonly bits: string
  readonly axis: 'linear' | 'log'
}

export type SettingName = keyof Settings

export const DEFAULTS: Settings = {
  ...publishedSettings('LP'),
  method: 'exact',
  droppedBits: 0,
  mode: 'real',
  trials: 1_000_000,
  set: 'SHIELD',
  key: 'secret',
  bits: '1111111011101111',
  axis: 'linear',
}

export function publishedSettings(name: ParameterSetName) {
  const scheme = resolveScheme(name)
  return {
    scheme: name,
    n: scheme.n,
    q: scheme.q,
    noise: 'published',
    sigma: sigmaOf(scheme.noise),
    multiplications: scheme.kind === 'gsw' ? scheme.multiplications : 0,
    plainModulus: scheme.kind === 'bfv' ? scheme.plainModulus : 2,
    weightBound: scheme.kind === 'bfv' ? scheme.weightBound : 0,
  } as const
}

/** Sets one value, and moves those that it would otherwise contradict. */
export function change(before: Settings, name: SettingName, value: string | number): Settings {
  const after = { ...before, [name]: value }
  if (name === 'scheme') Object.assign(after, publishedSettings(after.scheme))
  if (name === 'sigma' && after.noise === 'published') after.noise = 'discrete-gaussian'
  if (after.noise === 'published') after.sigma = publishedSettings(after.scheme).sigma
  if (name === 'droppedBits' && after.method === 'exact' && value !== 0) after.method = 'drum'
  if (name === 'method') after.droppedBits = value === 'exact' ? 0 : after.droppedBits || 1
  after.droppedBits = Math.min(after.droppedBits, droppableBits(after.q))
  return after
}

/** The library's limit: DRUM keeps a leading and a trailing one. */
export function droppableBits(q: number): number {
  return (q - 1).toString(2).length - 2
}

export function kindOf({ scheme }: Settings): Scheme['kind'] {
  return resolveScheme(scheme).kind
}

export function schemeOf(settings: Settings): Scheme {
  const { n, q, sigma, multiplications, plainModulus, weightBound } = settings
  const published = resolveScheme(settings.scheme)
  const noise = settings.noise === 'published' ? published.noise : { kind: settings.noise, sigma }
  const scheme = { ...published, n, q, noise }
  if (scheme.kind === 'gsw') return { ...scheme, multiplications }
  if (scheme.kind === 'bfv') return { ...scheme, plainModulus, weightBound }
  return scheme
}

export function approximationOf({ method, droppedBits }: Settings): Approximation {
  return { method, droppedBits }
}

function sigmaOf(noise: Noise): number {
  if (noise.kind !== 'table' && noise.kind !== 'binomial') return noise.sigma
  const variance = noise.kind === 'binomial' ? noise.k / 2 : tableVariance(noise.weights)
  return Number(Math.sqrt(variance).toFixed(2))
}

function tableVariance(weights: readonly number[]): number {
  const total = weights.reduce((sum, weight) => sum + 2 * weight)
  return weights.reduce((sum, weight, x) => sum + (2 * weight * x * x) / total, 0)
}
