// Parameters for replies that are masked, rerandomized and flooded. docs/two-party.md derives them.
import { floodBitsFor } from './flooding.js'
import { productOf } from './primes.js'
import { ROUNDING_VARIANCE } from './ring-noise.js'
import { chooseRing, type KeptBits, keptBitsFor, type RingParameters } from './ring-parameters.js'
import { DEFAULT_FAILURE_BITS } from './security.js'

export interface FloodedPlan {
  readonly ring: RingParameters
  readonly plainModulus: number
  readonly floodBits: number
  readonly replyBits: KeptBits
}

/** Bounds a request's noise once the server has added its share: an error, and two roundings. */
export const REQUEST_NOISE = 22

/** Of a plaintext step. With both cuts and the far smaller rest, it stays within NOISE_LIMIT. */
const FLOOD_SHARE = 1 / 8
/** A run has fewer coefficients than 2^this in all its replies. */
const COEFFICIENT_BITS = 32

/** For methods without rotations, cheapest first. Layers that take the same one share its keys. */
export const PLAIN_RINGS: readonly RingParameters[] = [
  [4096, 106, 4],
  [8192, 120, 4],
  [8192, 150, 5],
  [8192, 180, 6],
  [8192, 210, 7],
].map(([degree, modulusBits, primeCount]) => chooseRing({ degree, modulusBits, primeCount }, []))

/**
 * `noiseBound` holds for every coefficient and any weights that the public shape allows. The flood
 * takes all the room that there is. Gives undefined if that isn't enough.
 */
export function planFlooded(
  ring: RingParameters,
  plainModulus: number,
  noiseBound: number,
  replies: number,
): FloodedPlan | undefined {
  const { degree, primes } = ring
  const floodBits = Math.floor(Math.log2((FLOOD_SHARE * productOf(primes)) / plainModulus))
  // Rerandomizing adds e u + e0 + e1 s, for ternary u and s.
  const hidden = noiseBound + REQUEST_NOISE * (2 * degree + 1)
  if (floodBits < floodBitsFor(hidden, degree * replies)) return undefined
  const tail = Math.sqrt(2 * Math.LN2 * (DEFAULT_FAILURE_BITS + 1 + COEFFICIENT_BITS))
  // A ternary secret has at most n coefficients that aren't zero.
  const maskCut = tail * Math.sqrt(ROUNDING_VARIANCE * degree)
  return { ring, plainModulus, floodBits, replyBits: keptBitsFor(plainModulus, maskCut) }
}
