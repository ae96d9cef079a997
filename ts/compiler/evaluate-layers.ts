import { convolve } from '../runtime/convolution.js'
import { CipherloomError } from '../runtime/errors.js'
import type { Layer, LayerGraph } from './layer-graph.js'
import { multiplyVector } from './sparse-matrix.js'

/** All tensors in double precision, by their number: the input first and the output last. */
export function evaluateLayers(graph: LayerGraph, input: ArrayLike<number>): Float64Array[] {
  if (input.length !== graph.inputSize) {
    const message = `The network takes ${graph.inputSize} values, not ${input.length}.`
    throw new CipherloomError('INVALID_ARGUMENT', message)
  }
  const tensors: Float64Array[] = [Float64Array.from(input)]
  for (const layer of graph.layers) tensors.push(evaluateLayer(layer, tensors))
  return tensors
}

function evaluateLayer(layer: Layer, tensors: readonly Float64Array[]): Float64Array {
  if (layer.kind === 'mix') {
    const joined = new Float64Array(layer.matrix.columns)
    let start = 0
    for (const source of layer.sources) {
      joined.set(tensors[source], start)
      start += tensors[source].length
    }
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
