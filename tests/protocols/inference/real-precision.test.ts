// How CKKS is chosen and tuned, judged by encrypted runs.
import * as inference from 'cipherloom/inference'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { squareNetwork } from '../../support/networks.js'
import { floats, node, writeModel } from '../../support/onnx-model.js'
import { runFloat } from '../../support/onnxruntime.js'
import { Random } from '../../support/random.js'
import { seedKeysInEachTest } from '../../support/seeded-keys.js'
import { compileFor, distance, relativeDistance, withClient } from './support.js'

seedKeysInEachTest()

/** The outputs of encrypted runs, each with onnxruntime's. */
async function runBoth(
  service: inference.InferenceService,
  onnx: Uint8Array,
  inputs: inference.Input[],
  layout: 'packed' | 'slots' = 'packed',
) {
  const reference = await runFloat(onnx, service.plan.input.shape, inputs)
  const { outputs } = await withClient(service, (client) => client.runBatch(inputs, { layout }))
  return reference.map((expected, i) => [outputs[i], expected] as const)
}

const worst = (pairs: (readonly [number[], number[]])[], measure = distance) =>
  Math.max(...pairs.map(([output, expected]) => measure(output, expected)))

test('a tolerance is kept without much to spare, and a finer one costs more', async () => {
  const random = new Random(21)
  const onnx = squareNetwork(random, [16, 12, 8, 4])
  const samples = Array.from({ length: 12 }, () => random.floats(16))
  let lastBytes = 0
  for (const tolerance of [0.03, 1e-3, 3e-5]) {
    const service = await compileFor('ckks', onnx, { range: [-1, 1], samples, tolerance })
    const measured = worst(await runBoth(service, onnx, samples))
    expect(measured).toBeLessThan(tolerance)
    expect(measured).toBeGreaterThan(tolerance / 30)
    expect(service.precision).toMatchObject({ plainBits: null, measuredOn: 'samples' })
    expect(Math.abs(Math.log2(service.precision.maxError / measured))).toBeLessThan(2)
    expect(service.plan.downloadBytes).toBeGreaterThan(lastBytes)
    lastBytes = service.plan.downloadBytes
  }
})

const withBias = (bias: number) =>
  writeModel({
    inputs: { x: [1, 2] },
    nodes: [
      node('Gemm', ['x', 'u', 'bias'], 'a'),
      node('Mul', ['a', 'a'], 'b'),
      node('MatMul', ['b', 'u'], 'y'),
    ],
    initializers: { u: floats([2, 2], [0.3, -0.7, 0.9, 0.1]), bias: floats([2], [bias, 2 * bias]) },
  })

test.each([0.2, 0])(
  'outputs that would drown need samples or a tolerance; bias %d',
  async (bias) => {
    const [onnx, range] = [withBias(bias), [0, 50_000] as const]
    await expect(inference.compile(onnx, { range })).rejects.toThrow(
      failure('INVALID_ARGUMENT', /inputs from 0 to 1 give outputs near 0\.\d+\. .* samples/),
    )
    const service = await inference.compile(onnx, {
      range,
      samples: [
        [1, 2],
        [3, 0.5],
      ],
    })
    expect(worst(await runBoth(service, onnx, [[2, 1]]))).toBeLessThan(0.05)
  },
)

test('a tiny bias is no reason to ask for samples', async () => {
  const { precision } = await inference.compile(withBias(1e-8), { range: [-3, 3] })
  expect(precision.measuredOn).toBe('generated inputs')
  expect(precision.relativeError).toBeLessThan(0.01)
})

test('small samples buy precision, and the extremes of the range still do not overflow', async () => {
  const random = new Random(22)
  const positive = (...shape: number[]) =>
    floats(shape, random.floats(shape[0] * shape[1], 0.2, 0.5))
  // With positive weights, an input at the end of the range reaches every proved bound.
  const onnx = writeModel({
    inputs: { x: [1, 6] },
    nodes: [
      node('MatMul', ['x', 'u'], 'a'),
      node('Mul', ['a', 'a'], 'b'),
      node('MatMul', ['b', 'v'], 'c'),
      node('Mul', ['c', 'c'], 'd'),
      node('MatMul', ['d', 'w'], 'y'),
    ],
    initializers: { u: positive(6, 5), v: positive(5, 5), w: positive(5, 3) },
  })
  const samples = Array.from({ length: 8 }, () => random.floats(6, 0.2, 1))
  const extremes = [-30, 30].map((end) => new Array(6).fill(end))
  const tuned = await compileFor('ckks', onnx, { range: [-30, 30], samples })
  const large = samples.map((sample) => sample.map((value) => 30 * value))
  const untuned = await compileFor('ckks', onnx, { range: [-30, 30], samples: large })
  await expect(inference.compile(onnx, { range: [-30, 30] })).rejects.toThrow(/samples/)

  const error = worst(await runBoth(tuned, onnx, samples), relativeDistance)
  expect(error).toBeLessThan(0.02)
  expect(worst(await runBoth(untuned, onnx, samples), relativeDistance)).toBeGreaterThan(10 * error)
  expect(worst(await runBoth(tuned, onnx, extremes), relativeDistance)).toBeLessThan(0.01)
  // Equal slots add up in one coefficient, which makes a full batch the worst case.
  const full = Array.from({ length: tuned.plan.degree / 2 }, () => extremes[1])
  expect(worst(await runBoth(tuned, onnx, full, 'slots'), relativeDistance)).toBeLessThan(0.01)
})

test('a linear model gets BFV, unless a fine tolerance makes that dearer', async () => {
  const onnx = squareNetwork(new Random(23), [30, 4])
  const plain = await inference.compile(onnx, { range: [0, 1] })
  expect(plain.plan.scheme).toBe('bfv')
  expect(plain.precision.relativeError).toBeLessThan(2 ** -9)
  const fine = await inference.compile(onnx, { range: [0, 1], tolerance: 1e-6 })
  expect(fine.plan.scheme).toBe('ckks')
})

test('two squarings get CKKS, with less traffic than BFV needs', async () => {
  const onnx = squareNetwork(new Random(24), [16, 12, 8, 4])
  const [real, exact] = [
    (await compileFor('ckks', onnx, { range: [0, 1] })).plan,
    (await compileFor('bfv', onnx, { range: [0, 1] })).plan,
  ]
  expect(real.uploadBytes).toBeLessThan(exact.uploadBytes / 2)
  expect(real.downloadBytes).toBeLessThan(exact.downloadBytes / 2)
})

test('four wide squarings work, though their proved bound is far above any real output', async () => {
  const random = new Random(1)
  const onnx = squareNetwork(random, [32, 16, 16, 16, 16, 4])
  const samples = Array.from({ length: 8 }, () => random.floats(32, 0, 1))
  const service = await compileFor('ckks', onnx, { range: [0, 1], samples })
  expect(service.plan.replyBits[1]).toBeGreaterThan(56)
  const extreme = Array.from({ length: 32 }, (_, i) => i % 2)
  const runs = await runBoth(service, onnx, [...samples.slice(0, 2), extreme])
  expect(worst(runs, relativeDistance)).toBeLessThan(0.02)
})
