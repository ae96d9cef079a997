import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { loadHost } from '../../../../ts/protocols/hosts.js'
import { compile } from '../../../../ts/protocols/inference/index.js'
import {
  readManifest,
  writeManifest,
} from '../../../../ts/protocols/inference/interactive/manifest.js'
import { failure } from '../../../support/errors.js'
import { leaf, writeForest } from '../../../support/forests.js'
import { argmax, testDigits, toInput } from '../../../support/mnist.js'
import { floats, node, writeModel } from '../../../support/onnx-model.js'
import { runFloat } from '../../../support/onnxruntime.js'
import { Random } from '../../../support/random.js'
import { RESIDUAL_SHAPE, residualModel } from './residual-model.js'
import { core } from './support.js'

const OPTIONS = { range: [0, 1], interactive: true } as const
const inputsOf = (seed: number, count: number, most = 1) => {
  const random = new Random(seed)
  return Array.from({ length: count }, () => random.floats(36, 0, most))
}

test('a residual network gives the probabilities of onnxruntime, and reports its agreement', async () => {
  const [onnx, inputs, shares] = [residualModel(1), inputsOf(2, 10), [] as number[]]
  const service = await compile(onnx, {
    ...OPTIONS,
    samples: inputsOf(1, 20),
    onProgress: (share) => shares.push(share),
  })
  const expected = await runFloat(onnx, RESIDUAL_SHAPE, inputs)
  expect(inputs.map(service.runInClear)).toEqual(
    expected.map((row) => row.map((value) => expect.closeTo(value, 2))),
  )
  expect(service.precision).toMatchObject({
    measuredOn: 'samples',
    agreement: { inputs: 20, sameClass: 20, overflows: 0 },
  })
  expect(service.precision.relativeError).toBeGreaterThan(0)
  expect(service.precision.relativeError).toBeLessThan(0.005)
  expect(service.plan.precision).toBeNull()
  expect(shares).toEqual(shares.toSorted((x, y) => x - y))
  expect(shares.at(-1)).toBe(1)
})

test("two models of one architecture have one manifest, apart from the id and the output's scale", async () => {
  const services = [
    await compile(residualModel(1), OPTIONS),
    await compile(residualModel(2, 30), { ...OPTIONS, samples: inputsOf(3, 9, 0.1) }),
  ]
  const [first, second] = await Promise.all(
    services.map(async (service) => (await loadHost(service.toBytes())).manifest),
  )
  const [{ serviceId, output }, other] = [readManifest(core, first), readManifest(core, second)]
  expect(
    writeManifest(core, { ...other, serviceId, output: { ...other.output, scale: output.scale } }),
  ).toEqual(first)
  expect(other.output.scale).not.toBe(output.scale)
  for (const { scale } of [output, other.output])
    expect(2 ** Math.round(Math.log2(scale))).toBe(scale)
  expect(services[1].plan).toEqual(services[0].plan)
})

test.each([
  [{ tolerance: 0.1 }, /tolerance does not apply/],
  [{ exact: false }, /exact does not apply/],
  [{ packing: 'dense' }, /packing does not apply/],
  [{ hideModel: false }, /always hides/],
  [{ securityBits: 192 }, /Leave securityBits out/],
  [{ failureBits: 200 }, /Leave failureBits out/],
  [{ activationBits: 23 }, /activationBits must be an integer from 8 to 22/],
  [{ weightBits: 2.5 }, /weightBits must be an integer from 1 to 16/],
  [{ interactive: 'yes' }, /interactive must be one of/],
  [{ interactive: false, weightBits: 8 }, /only with interactive: true/],
  [{ range: [0, 1e-300] }, /larger end/],
  [{ range: [[0, 1]] }, /36 features/],
  [{ range: new Array(36).fill([0, 1]) }, /starts with a dense layer/],
  [{ samples: [[1]] }, /sample 0 has length 1/],
])('%j is refused', async (options, message) => {
  await expect(compile(residualModel(1), { ...OPTIONS, ...options })).rejects.toThrow(
    failure('INVALID_ARGUMENT', message),
  )
})

test('trees are refused, and ReLU without the option names it', async () => {
  const forest = writeForest({ features: 1, targets: 1, trees: [leaf(1)] })
  await expect(compile(forest, OPTIONS)).rejects.toThrow(/interactive does not apply to trees/)
  await expect(compile(residualModel(1), { range: [0, 1] })).rejects.toThrow(/interactive: true/)
})

test('features of very different sizes need ranges of their own, and are right with them', async () => {
  const onnx = writeModel({
    inputs: { x: [1, 3] },
    initializers: { w: floats([3, 2], [1e-5, 0, -1, 1, 2, 3]), b: floats([2], [-13, -21]) },
    nodes: [node('Gemm', ['x', 'w', 'b'], 'z'), node('Relu', ['z'], 'y')],
  })
  const random = new Random(4)
  const rows = Array.from({ length: 40 }, () => [random.int(2e4, 2e5), random.int(0, 1), 7])
  const wide = { range: [0, 2e5], interactive: true } as const
  await expect(compile(onnx, wide)).rejects.toThrow(failure('INVALID_ARGUMENT', /multiples of 8/))
  await expect(compile(onnx, { ...wide, samples: rows })).rejects.toThrow(
    failure('UNSUPPORTED_MODEL', /each feature/),
  )
  const service = await compile(onnx, {
    range: [
      [2e4, 2e5],
      [0, 1],
      [7, 7],
    ],
    interactive: true,
  })
  const expected = await runFloat(onnx, [1, 3], rows)
  expect(rows.map(service.runInClear)).toEqual(
    expected.map((row) => row.map((value) => expect.closeTo(value, 2))),
  )
  expect(() => service.runInClear([3e4, 2, 7])).toThrow(failure('OUT_OF_RANGE', /0 to 1/))
})

test('a bias that drowns the other outputs is refused', async () => {
  const onnx = writeModel({
    inputs: { x: [1, 2] },
    initializers: { w: floats([2, 3], [1, 0, 0, 0, 1, 0]), b: floats([3], [0, 0, -1e9]) },
    nodes: [node('Gemm', ['x', 'w', 'b'], 'y')],
  })
  const samples = [
    [0.1, 0.9],
    [0.2, 0.7],
    [0.6, 0.3],
  ]
  await expect(compile(onnx, { ...OPTIONS, samples })).rejects.toThrow(
    failure('UNSUPPORTED_MODEL', /far larger/),
  )
})

const data = process.env.CIPHERLOOM_TEST_DATA

describe.skipIf(!data)('zoo-mnist-8', () => {
  test("picks onnxruntime's class from the range alone", async () => {
    const onnx = readFileSync(join(data ?? '', 'onnx', 'zoo-mnist-8.onnx'))
    const service = await compile(onnx, OPTIONS)
    const inputs = testDigits(20).map((digit) => toInput(digit))
    const expected = await runFloat(onnx, service.plan.input.shape, inputs)
    expect(inputs.map(service.runInClear).map(argmax)).toEqual(expected.map(argmax))
  })
})
