import { invalidArgument } from '../runtime/arguments.js'
import { convolve } from '../runtime/convolution.js'
import type { Layer, LayerGraph } from './layer-graph.js'
import { multiplyVector } from './sparse-matrix.js'
import { concatenate } from './vectors.js'

/** All tensors in double precision, by their number: the input first and the output last. */
export function evaluateLayers(graph: LayerGraph, input: ArrayLike<number>): Float64Array[] {
  if (input.length !== graph.inputSize) {
    throw invalidArgument(`The network takes ${graph.inputSize} values, not ${input.length}.`)
  }
  const tensors: Float64Array[] = [Float64Array.from(input)]
  for (const layer of graph.layers) tensors.push(evaluateLayer(layer, tensors))
  return tensors
}

function evaluateLayer(layer: Layer, tensors: readonly Float64Array[]): Float64Array {
  if (layer.kind === 'mix') {
    const joined = concatenate(layer.sources.map((source) => tensors[source]))
    return multiplyVector(layer.matrix, joined)
  }
  const source = tensors[layer.source]
  switch (layer.kind) {
    case 'linear':
      return convolve(layer.shape, layer.weights, source).map((sum, i) => sum + layer.biases[i])
    case 'clip':
      return source.map((value) => Math.min(Math.max(value, layer.least), layer.most))
    case 'maximum': {
      const { windows, length } = layer
      return new Float64Array(windows.length / length).map((_, window) => {
        let most = -Infinity
        for (let i = 0; i < length; i++) most = Math.max(most, source[windows[window * length + i]])
        return most
      })
    }
    case 'square':
      return source.map((value) => value * value)
  }
}
