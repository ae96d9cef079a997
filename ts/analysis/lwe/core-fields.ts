// Descriptions of lattices in the form that cpp/wasm/lwe_boundary.h reads.
import type { MaskCode } from '../../runtime/core-exports.js'
import { type Approximation, METHODS } from './approximation.js'
import { type Noise, noisePmf } from './noise.js'
import type { Lattice } from './scheme.js'

/** The sampler compares 63 random bits with each tail. */
const LEAST_TAIL = 2 ** -63

/** A count, then Pr[|x| > k] for k = 0, 1 and so on. */
export function noiseFields(noise: Noise): Float64Array {
  const { least, masses } = noisePmf(noise)
  const tails: number[] = []
  // From the far end, so that small tails keep their precision.
  for (let at = 0, tail = 0; at < -least; at++) {
    tail += 2 * masses[at]
    if (tail >= LEAST_TAIL) tails.unshift(tail)
  }
  return Float64Array.of(tails.length, ...tails)
}

/** The noise without the tails that the sampler never reaches. */
export function sampledNoise(noise: Noise): Noise {
  const { least, masses } = noisePmf(noise)
  return {
    kind: 'table',
    weights: Array.from(masses.subarray(-least, noiseFields(noise).length - least)),
  }
}

export function latticeFields({ n, q, noise }: Lattice): Float64Array {
  return Float64Array.of(n, q, ...noiseFields(noise))
}

export function maskCode({ method, droppedBits }: Required<Approximation>): MaskCode {
  return [METHODS.indexOf(method), droppedBits]
}
