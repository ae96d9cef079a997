// The scales of a hidden model. A client sees them, so nothing here may read a weight.
import type { Graph } from '../graph.js'
import { largestMagnitude } from '../vectors.js'
import { commonDenominator, LARGEST_INPUT, multipliesInput } from './input.js'
import type { InputEncoding, Range } from './types.js'

export interface PublicScales {
  readonly input: InputEncoding
  /** Set if the input has no offset and the scale denominator * 2^bits: whole numbers stay whole. */
  readonly grid?: { readonly denominator: number; readonly bits: number }
  /** A whole number. */
  readonly outputScale: number
}

/** The most with which a network with two squarings stays within six slot primes. */
const BITS_PER_FACTOR = 6.5

/** Few factors can't make up for each other's small weights. This fills five slot primes. */
const LEAST_OUTPUT_BITS = 52

/** Levels are far apart, so that the one that a model needs says little about it. */
const GROWTH_PER_LEVEL = 1.5

const PIXEL_BITS = 8
const PIXEL_STEPS = 2 ** PIXEL_BITS - 1

/** The scales at a level of precision, counted from 0. */
export function publicScales(graph: Graph, range: Range, level: number): PublicScales {
  const factors = longestProduct(graph, 1)
  const firstBits = Math.max(LEAST_OUTPUT_BITS, BITS_PER_FACTOR * factors)
  const outputBits = Math.ceil(firstBits * GROWTH_PER_LEVEL ** level)
  const inputBits = Math.max(PIXEL_BITS, Math.floor(outputBits / factors))
  const steps = Math.min(PIXEL_STEPS * 2 ** (inputBits - PIXEL_BITS), LARGEST_INPUT / 2)
  const grid = wholeGrid(range, steps)
  if (!grid) return { input: evenSteps(graph, range, steps), outputScale: 2 ** outputBits }

  // Unrounded weights need the denominator in the output's scale, once for each power of the input.
  const power = grid.denominator ** longestProduct(graph, 0)
  const unit = Number.isSafeInteger(power) ? power : 1
  return {
    input: { offset: 0, scale: grid.denominator * 2 ** grid.bits },
    grid,
    outputScale: unit * 2 ** Math.max(0, Math.floor(outputBits - Math.log2(unit))),
  }
}

/** The most factors in a term of the output, if an input counts 1 and a weight `perWeight`. */
function longestProduct({ nodes }: Graph, perWeight: number): number {
  const counts: number[] = []
  for (const node of nodes) {
    if (node.kind === 'input') counts.push(1)
    else if (node.kind === 'product') counts.push(counts[node.left] + counts[node.right])
    else counts.push(perWeight + Math.max(0, ...node.terms.map(({ source }) => counts[source])))
  }
  return counts[counts.length - 1]
}

/** A grid through the range's ends and all whole numbers, if it has up to twice as many steps. */
function wholeGrid(range: Range, steps: number): PublicScales['grid'] {
  const [low, high] = range
  const denominator = low === 0 && high === 1 ? PIXEL_STEPS : commonDenominator(range)
  if (denominator === null) return undefined
  const coarsest = Math.round((high - low) * denominator) || 1
  const bits = Math.max(0, Math.ceil(Math.log2(steps / coarsest)))
  const largest = largestMagnitude(range) * denominator * 2 ** bits
  return coarsest <= 2 * steps && largest <= LARGEST_INPUT ? { denominator, bits } : undefined
}

/** A multiple of 255 steps from end to end suits 8-bit pixels, however they are normalized. */
function evenSteps(graph: Graph, [low, high]: Range, steps: number): InputEncoding {
  const offset = multipliesInput(graph) ? 0 : low
  const extent = Math.max(offset - low, high - offset) || 1
  return { offset, scale: Math.min(steps / (high - low || extent), LARGEST_INPUT / extent) }
}
