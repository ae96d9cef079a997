// Tiny weights and short names, so that most mutations land on the structure.
import { branch, leaf, writeForest } from '../../support/forests.js'
import { randomWeights } from '../../support/networks.js'
import { floats, ints, node, writeModel } from '../../support/onnx-model.js'
import { Random } from '../../support/random.js'

const random = new Random(1)
const inputs = { x: [1, 1, 4, 4] }
const initializers = {
  K: randomWeights(random, [2, 1, 2, 2]),
  V: floats([2], [0.5, 2]),
  W: randomWeights(random, [2, 2]),
  S: ints([1, -1]),
}
const pool = { kernel_shape: [2, 2], strides: [2, 2] }
const first = [
  node('Conv', ['x', 'K', 'V'], 'a', { strides: [2, 2], pads: [0, 0, 0, 0], dilations: [1, 1] }),
  node('BatchNormalization', ['a', 'V', 'V', 'V', 'V'], 'b', { epsilon: { float: 0.01 } }),
]
const last = [
  node('Reshape', ['e', 'S'], 'f'),
  node('Gemm', ['f', 'W', 'V'], 'g', { transB: 1, alpha: { float: 0.5 } }),
  node('Softmax', ['g'], 'y'),
]

export const polynomialNetwork = writeModel({
  inputs,
  initializers,
  nodes: [...first, node('Mul', ['b', 'b'], 'c'), node('AveragePool', ['c'], 'e', pool), ...last],
})

export const layeredNetwork = writeModel({
  inputs,
  initializers,
  nodes: [
    ...first,
    node('Relu', ['b'], 'c'),
    node('Add', ['c', 'b'], 'd'),
    node('MaxPool', ['d'], 'e', pool),
    ...last,
  ],
})

export const classifier = writeForest({
  features: 4,
  labels: ['no', 'yes'],
  trees: [branch(0, 'LEQ', 0.5, leaf(1, 0), branch(2, 'GT', 0, leaf(0, 1), leaf(0.5, 0.5)))],
})

export const regressor = writeForest({
  features: 2,
  base: [0.5],
  before: [
    { op: 'Scaler', attributes: { offset: { floats: [0, 0.5] }, scale: { floats: [2, 1] } } },
  ],
  attributes: { aggregate_function: 'AVERAGE', post_transform: 'NONE' },
  trees: [branch(0, 'LT', 0.5, leaf(1), leaf(2)), branch(1, 'EQ', 0, leaf(-1), leaf(3))],
})
