import { floats, node, writeModel } from '../../../support/onnx-model.js'
import { Random } from '../../../support/random.js'

export const RESIDUAL_SHAPE = [1, 1, 6, 6]

/** A small classifier of three classes. `size` multiplies its weights and its Clip's upper bound. */
export function residualModel(seed: number, size = 1): Uint8Array {
  const random = new Random(seed)
  const tensor = (...shape: number[]) =>
    floats(
      shape,
      random.floats(
        shape.reduce((x, y) => x * y),
        -size / 2,
        size / 2,
      ),
    )
  const same = { pads: [1, 1, 1, 1] }
  return writeModel({
    inputs: { x: RESIDUAL_SHAPE },
    initializers: {
      first: tensor(2, 1, 3, 3),
      bias: tensor(2),
      second: tensor(2, 2, 3, 3),
      dense: tensor(18, 3),
      least: floats([], [0]),
      most: floats([], [size]),
    },
    nodes: [
      node('Conv', ['x', 'first', 'bias'], 'a', same),
      node('Relu', ['a'], 'b'),
      node('Conv', ['b', 'second'], 'c', same),
      node('Add', ['b', 'c'], 'd'),
      node('Clip', ['d', 'least', 'most'], 'e'),
      node('MaxPool', ['e'], 'f', { kernel_shape: [2, 2], strides: [2, 2] }),
      node('Flatten', ['f'], 'g'),
      node('MatMul', ['g', 'dense'], 'h'),
      node('Softmax', ['h'], 'y'),
    ],
  })
}
