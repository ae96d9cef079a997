import { floats, node, writeModel } from '../support/onnx-model.ts'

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

/** For the interactive protocol: max(0, a - b) and max(0, c + d / 2), of four inputs in [-1, 1]. */
export const smallRelu: Uint8Array = writeModel({
  inputs: { x: [1, 4] },
  initializers: { mix: floats([4, 2], [1, 0, -1, 0, 0, 1, 0, 0.5]) },
  nodes: [node('MatMul', ['x', 'mix'], 'mixed'), node('Relu', ['mixed'], 'y')],
})

export function smallModelInFloat([a, b, c]: readonly number[]): number[] {
  return [a * a, b * b, c * c + (a * a) / 2]
}
