// The public widths of a network's numbers. Nothing here may depend on a weight or a sample.
import type { Range } from '../../types.js'
import { MOST_GAIN_BITS } from '../network.js'
import type { Origin } from './scale-class.js'

export interface Widths {
  /** With the sign and the headroom. */
  readonly activationBits: number
  /** About those of a typical weight. */
  readonly weightBits: number
}

export const DEFAULT_WIDTHS: Widths = { activationBits: 16, weightBits: 10 }
/** Its square fits the shares, and so does its product with the weights of most layers. */
export const MOST_ACTIVATION_BITS = 22
/** Kept below the output's nominal top, as in a float32. */
export const OUTPUT_BITS = 24

/** A square has its source's headroom twice, and most of its values lie far below the largest. */
const SQUARE_BITS = 4
/** So that narrow layers, which are cheap, keep more bits than the formula gives them. */
const LEAST_SPREAD_BITS = 4

export const narrowBitsOf = ({ activationBits }: Widths, origin: Origin): number =>
  Math.min(activationBits + (origin === 'square' ? SQUARE_BITS : 0), MOST_ACTIVATION_BITS)

/**
 * Where n weights keep the size of the values, each is about 1 / sqrt(n), and their magnitudes total
 * about sqrt(n). So the bits both below and above the point grow with half of log n.
 */
export function linearBitsOf(
  { weightBits }: Widths,
  fanIn: number,
  origin: Origin,
): { guardBits: number; gainBits: number } {
  const spread = Math.log2(fanIn) / 2
  // The weights after a square are larger, since they take its excess headroom out again.
  const excess = origin === 'square' ? SQUARE_BITS : 0
  const fractionBits = weightBits + Math.max(LEAST_SPREAD_BITS, Math.ceil(spread)) - excess / 2
  const guardBits = Math.ceil(spread + 1.5) + excess
  return { guardBits, gainBits: Math.min(fractionBits + guardBits, MOST_GAIN_BITS) }
}

/** The scale is a power of two, so whole inputs stay exact if they fit. */
export function inputCoding(
  range: Range,
  { activationBits }: Widths,
): { scale: number; top: number } {
  // A float32 may have rounded an end of the range outwards.
  const largest = Math.max(...range.map(Math.abs)) * (1 + 2 ** -23)
  const scale = 2 ** Math.floor(Math.log2((2 ** (activationBits - 1) - 1) / largest))
  return { scale, top: Math.round(largest * scale) }
}

/** The least shift after which `top` is at most the largest magnitude of `bits`. */
export const shiftFor = (top: number, bits: number): number =>
  Math.max(0, Math.ceil(Math.log2(top) - 1e-9) - (bits - 1))
