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
  [{ range: [[0, 1]] }, /Only trees/],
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
