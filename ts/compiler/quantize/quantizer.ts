import type { Graph } from '../graph.js'
import { approximate } from './approximate.js'
import { scaleDyadic } from './dyadic.js'
import { worstShare } from './measure.js'
import { Reference } from './reference.js'
import type { InputOptions, IntegerModel, Quantized } from './types.js'

/** With this relative error, not even the outputs' first bit is right. */
const MEANINGLESS_ERROR = 0.5

/** A larger limit is used only this far, which keeps the squares of all scales within doubles. */
const LARGEST_LIMIT = 2n ** 400n

/** Quantizes one graph for any number of limits, and does once what doesn't depend on them. */
export class Quantizer {
  readonly #reference: Reference

  constructor(graph: Graph, options: InputOptions) {
    this.#reference = new Reference(graph, options)
  }

  /**
   * An integer graph whose outputs provably stay within `maxMagnitude`, with as little error as
   * that allows. Null if nothing meaningful fits.
   */
  within(maxMagnitude: bigint): Quantized | null {
    const reference = this.#reference
    const limit = roundDown(maxMagnitude < LARGEST_LIMIT ? maxMagnitude : LARGEST_LIMIT)
    if (limit < 1) return null
    const unrounded = this.#ifMeaningful(scaleDyadic(reference.graph, reference.range, limit), true)
    if (unrounded) return unrounded
    if (!Number.isFinite(reference.bound)) return null
    return this.#ifMeaningful(approximate(reference, limit), false)
  }

  #ifMeaningful(model: IntegerModel | null, lossless: boolean): Quantized | null {
    const quantized = model && this.#reference.measure(model, lossless)
    return quantized && worstShare(quantized) < MEANINGLESS_ERROR ? quantized : null
  }
}

/** The value as a double, never larger. */
function roundDown(value: bigint): number {
  const spareBits = BigInt(Math.max(0, value.toString(2).length - 53))
  return Number((value >> spareBits) << spareBits)
}
