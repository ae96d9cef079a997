// One range for each feature. The client maps each onto [-1, 1], and the first layers undo that.
import type { LayerGraph, LinearLayer } from '../../../../compiler/layer-graph.js'
import { invalidArgument } from '../../../../runtime/arguments.js'
import { fanInOf } from '../../../../runtime/convolution.js'
import type { Range } from '../../types.js'

export function withNormalizedInput(
  { inputSize, layers }: LayerGraph,
  ranges: readonly Range[],
): LayerGraph {
  const readers = layers.filter((layer) =>
    layer.kind === 'mix' ? layer.sources.includes(0) : layer.source === 0,
  )
  const isDense = ({ shape: { rows, columns } }: LinearLayer): boolean =>
    [rows, columns].every(
      ({ inputs, outputs, kernel, before }) => inputs * outputs * kernel === 1 && before === 0,
    )
  if (
    readers.length === 0 ||
    !readers.every((layer) => layer.kind === 'linear' && isDense(layer))
  ) {
    throw invalidArgument(
      'One range for each feature needs a network that starts with a dense layer. Give it one range, and scale the features alike before they are sent.',
    )
  }
  return {
    inputSize,
    layers: layers.map((layer) =>
      layer.kind === 'linear' && layer.source === 0 ? absorb(layer, ranges) : layer,
    ),
  }
}

function absorb(layer: LinearLayer, ranges: readonly Range[]): LinearLayer {
  const [fanIn, { outputChannels, groups }] = [fanInOf(layer.shape), layer.shape]
  const biases = layer.biases.slice()
  const weights = layer.weights.map((weight, at) => {
    const output = Math.floor(at / fanIn)
    const [least, most] =
      ranges[Math.floor(output / (outputChannels / groups)) * fanIn + (at % fanIn)]
    biases[output] += weight * (least + (most - least) / 2)
    return (weight * (most - least)) / 2
  })
  return { ...layer, weights, biases }
}
