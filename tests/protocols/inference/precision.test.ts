import * as inference from 'cipherloom/inference'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { floats, node, writeModel } from '../../support/onnx-model.js'
import { runFloat } from '../../support/onnxruntime.js'
import { Random } from '../../support/random.js'
import { randomWeights } from './support.js'

/** Dense layers of these widths with squares between them, and `offset` added to the outputs. */
function network(random: Random, widths: number[], size: number, offset = 0): Uint8Array {
  const last = widths.length - 2
  const layers = widths.slice(1).map((width, i) => ({
    nodes: [
      node('Gemm', [`x${i}`, `w${i}`, `b${i}`], `h${i}`),
      ...(i < last ? [node('Mul', [`h${i}`, `h${i}`], `x${i + 1}`)] : []),
    ],
    weights: [
      [`w${i}`, randomWeights(random, [widths[i], width], size)],
      [
        `b${i}`,
        floats(
          [width],
          random.floats(width, -size, size).map((bias) => bias + (i === last ? offset : 0)),
        ),
      ],
    ],
  }))
  return writeModel({
    inputs: { x0: [1, widths[0]] },
    nodes: layers.flatMap(({ nodes }) => nodes),
    initializers: Object.fromEntries(layers.flatMap(({ weights }) => weights)),
  })
}

/** The error's root mean square on uniform inputs, over the outputs' deviation from their means. */
async function errorOverVariation(
  onnx: Uint8Array,
  options: Partial<inference.CompileOptions> = {},
): Promise<number> {
  const service = await inference.compile(onnx, { range: [0, 1], ...options })
  const { shape } = service.plan.input
  const random = new Random(99)
  const inputs = Array.from({ length: 300 }, () => random.floats(shape[1], 0, 1))
  const expected = await runFloat(onnx, shape, inputs)
  const means = expected[0].map(
    (_, k) => expected.reduce((sum, row) => sum + row[k], 0) / inputs.length,
  )
  const distance = (from: (i: number) => number[]) =>
    Math.hypot(...expected.flatMap((row, i) => from(i).map((value, k) => value - row[k])))
  return distance((i) => service.runInClear(inputs[i])) / distance(() => means)
}

test('a large offset in the outputs does not swallow their variation', async () => {
  const onnx = network(new Random(1), [8, 8, 1], 0.6, 5000)
  expect(await errorOverVariation(onnx)).toBeLessThan(0.02)
  expect(await errorOverVariation(onnx, { samples: [new Array(8).fill(0.5)] })).toBeLessThan(0.02)
})

test('three squarings on dense inputs keep their precision', async () => {
  expect(await errorOverVariation(network(new Random(2), [64, 32, 32, 16, 4], 0.3))).toBeLessThan(
    0.1,
  )
})

test('a model that would be quantized into a constant is refused', async () => {
  const onnx = network(new Random(3), [8, 8, 8, 8, 8, 8, 8, 8], 0.6)
  await expect(inference.compile(onnx, { range: [0, 1] })).rejects.toEqual(
    failure('MODEL_TOO_LARGE', /fewer squarings/),
  )
})
