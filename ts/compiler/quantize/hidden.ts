import { CipherloomError } from '../../runtime/errors.js'
import type { Graph } from '../graph.js'
import { magnitudeBound, proveRanges } from '../ranges.js'
import { approximateAt } from './approximate.js'
import { scaleDyadicTo } from './dyadic.js'
import { encodeRange } from './input.js'
import { isTolerable } from './measure.js'
import { type PublicScales, publicScales } from './public-scales.js'
import { Reference } from './reference.js'
import type { HiddenOptions, Quantized } from './types.js'

/** Outputs are declared to be within 2^32, 2^64 and so on, whichever first covers the proof. */
const SIZE_CLASS = 2 ** 32

/** About what the most plaintext moduli cover. */
const LARGEST_BOUND = 2 ** 320

/**
 * Quantizes so that `input`, `outputScale` and `bound` follow from the architecture and the range.
 * The weights show in them only through two coarse steps: a larger size class if the proved bound
 * needs it, and a higher level of precision if the measured error isn't tolerable.
 * The result's errors and `lossless` do depend on the weights, so they aren't for the client.
 */
export function quantizeHidden(graph: Graph, options: HiddenOptions): Quantized {
  const reference = new Reference(graph, options)
  let finest: Quantized | null = null
  for (let level = 0; ; level++) {
    const quantized = quantizeAt(reference, publicScales(graph, options.range, level))
    if (!quantized) throw tooLarge(finest)
    if (isTolerable(quantized, options.tolerance)) return quantized
    finest = quantized
  }
}

/** Null if the bound is too large. */
function quantizeAt(reference: Reference, scales: PublicScales): Quantized | null {
  const { input, grid, outputScale } = scales
  // Scales that are hopeless would overflow the doubles of the rounding.
  if (classBound(reference.bound * outputScale, outputScale) === null) return null
  const unrounded = grid && scaleDyadicTo(reference.graph, grid.denominator, grid.bits, outputScale)
  const graph = unrounded ?? approximateAt(reference, input, outputScale)
  const ranges = proveRanges(graph, encodeRange(input, reference.range), { whole: true })
  const bound = classBound(magnitudeBound(ranges[ranges.length - 1]), outputScale)
  if (bound === null) return null
  return reference.measure({ graph, input, outputScale, bound }, Boolean(unrounded))
}

/** The least size class that covers the integer, or null if none does. */
function classBound(magnitude: number, outputScale: number): bigint | null {
  for (let bound = outputScale * SIZE_CLASS; bound <= LARGEST_BOUND; bound *= SIZE_CLASS) {
    if (magnitude <= bound) return BigInt(bound)
  }
  return null
}

function tooLarge(finest: Quantized | null): CipherloomError {
  return new CipherloomError(
    'MODEL_TOO_LARGE',
    finest
      ? `With the most plaintext bits, the hidden model's error still reaches ${finest.maxError.toPrecision(2)}. Use a tolerance above that, fewer squarings or a narrower range.`
      : "The model's values grow too large to compute exactly with hideModel. Use fewer squarings or a narrower range.",
  )
}
