import { floats, node, writeModel } from '../support/onnx-model.js'

/** A network that compiles at once: three scores from four inputs in [-1, 1]. */
export const smallModel: Uint8Array = writeModel({
  inputs: { x: [1, 4] },
  initializers: {
    firstThree: floats([4, 3], [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]),
    mix: floats([3, 3], [1, 0, 0.5, 0, 1, 0, 0, 0, 1]),
  },
  nodes: [
    node('MatMul', ['x', 'firstThree'], 'picked'),
    node('Mul', ['picked', 'picked'], 'squared'),
    node('MatMul', ['squared', 'mix'], 'y'),
  ],
})

export function smallModelInFloat([a, b, c]: readonly number[]): number[] {
  return [a * a, b * b, c * c + (a * a) / 2]
}
