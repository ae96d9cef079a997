// Small ONNX networks with seeded weights.
import { sizeOf } from '../../ts/runtime/shape.js'
import { floats, node, type TensorSpec, writeModel } from './onnx-model.js'
import type { Random } from './random.js'

export function randomWeights(random: Random, shape: number[], size = 0.5): TensorSpec {
  return floats(shape, random.floats(sizeOf(shape), -size, size))
}

/** Dense layers of these widths with squares between them, and `offset` added to the outputs. */
export function squareNetwork(
  random: Random,
  widths: number[],
  size = 0.5,
  offset = 0,
): Uint8Array {
  const last = widths.length - 2
  const initializers: Record<string, TensorSpec> = {}
  const nodes = widths.slice(1).flatMap((width, i) => {
    initializers[`w${i}`] = randomWeights(random, [widths[i], width], size)
    const biases = random.floats(width, -size, size)
    initializers[`b${i}`] = floats([width], i < last ? biases : biases.map((bias) => bias + offset))
    const dense = node('Gemm', [`x${i}`, `w${i}`, `b${i}`], `h${i}`)
    return i < last ? [dense, node('Mul', [`h${i}`, `h${i}`], `x${i + 1}`)] : [dense]
  })
  return writeModel({ inputs: { x0: [1, widths[0]] }, nodes, initializers })
}
