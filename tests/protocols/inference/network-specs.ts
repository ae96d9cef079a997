import { randomWeights } from '../../support/networks.js'
import { floats, ints, type ModelSpec, node } from '../../support/onnx-model.js'
import { Random } from '../../support/random.js'

const random = new Random(11)
const weights = (...shape: number[]) => randomWeights(random, shape)

export const NETWORKS: Record<string, ModelSpec> = {
  'one dense layer and a softmax': {
    inputs: { x: ['batch', 30] },
    nodes: [
      node('MatMul', ['x', 'w'], 'h'),
      node('Add', ['h', 'b'], 'z'),
      node('Softmax', ['z'], 'y'),
    ],
    initializers: { w: weights(30, 4), b: weights(4) },
  },
  'two convolutions with padding, normalization and pooling': {
    inputs: { x: [1, 2, 10, 10] },
    nodes: [
      node('Pad', ['x', 'pads'], 'p'),
      node('Conv', ['p', 'k1', 'b1'], 'c1'),
      node('BatchNormalization', ['c1', 'scale', 'b1', 'b1', 'variance'], 'n'),
      node('Pow', ['n', 'two'], 's'),
      node('AveragePool', ['s'], 'a', { kernel_shape: [2, 2], strides: [2, 2] }),
      node('Conv', ['a', 'k2'], 'c2', { strides: [2, 2] }),
      node('Mul', ['c2', 'c2'], 's2'),
      node('Flatten', ['s2'], 'f'),
      node('Gemm', ['f', 'w'], 'y'),
    ],
    initializers: {
      pads: ints([0, 0, 1, 1, 0, 0, 1, 1]),
      k1: weights(3, 2, 3, 3),
      b1: weights(3),
      scale: weights(3),
      variance: floats([3], [1, 2, 0.5]),
      two: floats([], [2]),
      k2: weights(4, 3, 3, 3),
      w: weights(16, 3),
    },
  },
  'a residual around a product of two layers': {
    inputs: { x: [1, 12] },
    nodes: [
      node('MatMul', ['x', 'u'], 'a'),
      node('MatMul', ['x', 'v'], 'b'),
      node('Mul', ['a', 'b'], 'p'),
      node('Add', ['p', 'x'], 'y'),
    ],
    initializers: { u: weights(12, 12), v: weights(12, 12) },
  },
  'a cube of the input itself': {
    inputs: { x: [1, 5] },
    nodes: [node('Pow', ['x', 'three'], 'y')],
    initializers: { three: floats([], [3]) },
  },
  'an input wider than a ciphertext': {
    inputs: { x: [1, 9000] },
    nodes: [node('MatMul', ['x', 'w'], 'y')],
    initializers: { w: weights(9000, 2) },
  },
  'stacked convolutions with strides and padding': {
    inputs: { x: [1, 1, 12, 12] },
    nodes: [
      node('Conv', ['x', 'k1', 'b1'], 'c1', { strides: [2, 2], pads: [1, 1, 1, 1] }),
      node('Mul', ['c1', 'c1'], 's1'),
      node('Conv', ['s1', 'k2'], 'c2', { pads: [1, 1, 1, 1] }),
      node('Conv', ['c2', 'k3'], 'c3', { strides: [2, 2], pads: [0, 0, 1, 1] }),
      node('Mul', ['c3', 'c3'], 's2'),
      node('AveragePool', ['s2'], 'y', { kernel_shape: [2, 2], pads: [1, 1, 0, 0] }),
    ],
    initializers: {
      k1: weights(2, 1, 3, 3),
      b1: weights(2),
      k2: weights(3, 2, 3, 3),
      k3: weights(2, 3, 3, 3),
    },
  },
  'a residual block of convolutions': {
    inputs: { x: [1, 1, 6, 6] },
    nodes: [
      node('Conv', ['x', 'k1'], 'c1', { pads: [1, 1, 1, 1] }),
      node('Mul', ['c1', 'c1'], 's1'),
      node('Conv', ['s1', 'k2'], 'c2', { pads: [1, 1, 1, 1] }),
      node('Mul', ['c2', 'c2'], 's2'),
      node('Add', ['s2', 's1'], 'skip'),
      node('Add', ['skip', 'x'], 'sum'),
      node('GlobalAveragePool', ['sum'], 'y'),
    ],
    initializers: { k1: weights(2, 1, 3, 3), k2: weights(2, 2, 3, 3) },
  },
  "an exporter's helper nodes": {
    inputs: { x: ['batch', 1, 4, 4] },
    nodes: [
      node('Identity', ['b'], 'bias'),
      node('Conv', ['x', 'k', 'bias'], 'c'),
      node('Mul', ['c', 'c'], 's'),
      node('Dropout', ['s'], 'd'),
      node('Shape', ['d'], 'shape'),
      node('Gather', ['shape', 'zero'], 'batch'),
      node('Concat', ['batch', 'rest'], 'flat', { axis: 0 }),
      node('Reshape', ['d', 'flat'], 'f'),
      node('MatMul', ['f', 'w'], 'y'),
    ],
    initializers: {
      k: weights(2, 1, 2, 2),
      b: weights(2),
      zero: ints([0]),
      rest: ints([-1]),
      w: weights(18, 3),
    },
  },
}
