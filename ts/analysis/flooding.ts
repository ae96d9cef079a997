// Noise that drowns what a ciphertext's own noise would tell the holder of the secret key.
import type { Noise } from './bfv-noise.js'
import { term } from './ring-noise.js'

/** What is flooded can be told from anything else with advantage at most 2^-this. */
export const PRIVACY_BITS = 40

/**
 * The flood is uniform in [-2^bits, 2^bits). Shifting it by e moves it a statistical distance of
 * |e| / 2^(bits + 1), and the distances of all coefficients add up. That leaves half of the
 * advantage for the chance that the noise passes its bound.
 */
export function floodBitsFor(noiseBound: number, coefficients: number): number {
  return PRIVACY_BITS + Math.ceil(Math.log2(noiseBound * coefficients))
}

/** `unit` is the invariant noise of an error of 1. A uniform tail is lighter than a Gaussian's. */
export function floodNoise(bits: number, unit: number): Noise {
  return { terms: [term((2 ** bits * unit) / Math.sqrt(3), 0, 1)], depth: 0 }
}

/** In a joint decryption, all parties' floods together stay within this invariant noise. */
const JOINT_FLOOD_LIMIT = 1 / 8

/** Each party floods as widely as the modulus allows, whatever a ciphertext claims of its noise. */
export function jointFloodBits(unit: number, parties: number): number {
  return Math.floor(Math.log2(JOINT_FLOOD_LIMIT / parties / unit))
}

/**
 * The greatest invariant noise of one ciphertext that such a flood hides. Of the three spare bits,
 * two are for the roundings of the widths, and one is for the noise of rerandomizing.
 */
export function jointNoiseLimit(degree: number, parties: number): number {
  return JOINT_FLOOD_LIMIT / parties / degree / 2 ** (PRIVACY_BITS + 3)
}
