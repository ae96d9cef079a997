import type { Graph } from '../graph.js'

export type Range = readonly [number, number]

/** What is known about a graph's inputs. */
export interface InputOptions {
  /** The least and greatest value of any input element. */
  readonly range: Range
  /** Typical inputs, within the range. They tune and measure precision; bounds never use them. */
  readonly samples?: readonly ArrayLike<number>[]
  /** Tells which input elements are neighbours, for generating smooth inputs. */
  readonly inputShape?: readonly number[]
}

export interface HiddenOptions extends InputOptions {
  /** The largest measured error of an output. Without it, the relative errors may reach 10%. */
  readonly tolerance?: number
}

/** The client sends Math.round((x - offset) * scale). */
export interface InputEncoding {
  readonly offset: number
  readonly scale: number
}

export interface IntegerModel {
  /** Whole weights and biases, with the float graph's nodes and sparsity pattern. */
  readonly graph: Graph
  readonly input: InputEncoding
  /** An output is Number(integer) / outputScale. */
  readonly outputScale: number
  /** Proved: no integer output has a larger magnitude, for any input in range. */
  readonly bound: bigint
}

export interface Precision {
  /** The worst absolute error of an output, against the float graph. */
  readonly maxError: number
  /** The median over inputs of the worst error, as a share of that input's largest output. */
  readonly relativeError: number
  /** The errors' root mean square, as a share of the outputs' deviation from their means. */
  readonly variationError: number
}

export interface Quantized extends IntegerModel, Precision {
  /** No weight was rounded, so whole-number inputs and the range's ends give exact outputs. */
  readonly lossless: boolean
}
