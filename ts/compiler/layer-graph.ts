// A float network as layers, for the interactive protocol. Convolutions stay whole, not matrices.
import type { Convolution } from '../runtime/convolution.js'
import type { SparseMatrix } from './graph.js'

/** Tensors are flat. Number 0 is the input, and number i + 1 the result of layer i. */
export type TensorId = number

interface Named {
  /** The ONNX node's operator and name, for errors and for the cost of each layer. */
  readonly name: string
}

/** All that uses the model's own numbers: convolutions, dense layers, and scaling or shifting by constants. */
export interface LinearLayer extends Named {
  readonly kind: 'linear'
  readonly source: TensorId
  readonly shape: Convolution
  readonly weights: Float64Array
  /** One for each output value. */
  readonly biases: Float64Array
}

/**
 * A linear map that follows from the architecture alone, so the client may see it: moving values,
 * padding with zeros, joining, adding and averaging. Its columns run over the sources in turn.
 */
export interface MixLayer extends Named {
  readonly kind: 'mix'
  readonly sources: readonly TensorId[]
  readonly matrix: SparseMatrix
}

/** ReLU has `least` 0 and `most` infinity. */
export interface ClipLayer extends Named {
  readonly kind: 'clip'
  readonly source: TensorId
  readonly least: number
  readonly most: number
}

export interface MaximumLayer extends Named {
  readonly kind: 'maximum'
  readonly source: TensorId
  /** `length` places of the source for each result. A short window repeats one of them. */
  readonly windows: Int32Array
  readonly length: number
}

export interface SquareLayer extends Named {
  readonly kind: 'square'
  readonly source: TensorId
}

export type Layer = LinearLayer | MixLayer | ClipLayer | MaximumLayer | SquareLayer

/** Its output is the last tensor, and every layer contributes to it. */
export interface LayerGraph {
  readonly inputSize: number
  readonly layers: readonly Layer[]
}
