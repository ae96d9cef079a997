import * as inference from 'cipherloom/inference'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { squareNetwork } from '../../support/networks.js'
import { runFloat } from '../../support/onnxruntime.js'
import { Random } from '../../support/random.js'

/** The error's root mean square on uniform inputs, over the outputs' deviation from their means. */
async function errorOverVariation(
  onnx: Uint8Array,
  options: Partial<inference.CompileOptions> = {},
): Promise<number> {
  const service = await inference.compile(onnx, { range: [0, 1], exact: true, ...options })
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
  const onnx = squareNetwork(new Random(1), [8, 8, 1], 0.6, 5000)
  expect(await errorOverVariation(onnx)).toBeLessThan(0.02)
  expect(await errorOverVariation(onnx, { samples: [new Array(8).fill(0.5)] })).toBeLessThan(0.02)
})

test('three squarings on dense inputs keep their precision', async () => {
  expect(
    await errorOverVariation(squareNetwork(new Random(2), [64, 32, 32, 16, 4], 0.3)),
  ).toBeLessThan(0.1)
})

test('a model that would be quantized into a constant is refused', async () => {
  const onnx = squareNetwork(new Random(3), [8, 8, 8, 8, 8, 8, 8, 8], 0.6)
  await expect(inference.compile(onnx, { range: [0, 1], exact: true })).rejects.toEqual(
    failure('MODEL_TOO_LARGE', /fewer squarings/),
  )
})
