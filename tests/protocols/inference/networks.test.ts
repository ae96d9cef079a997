import * as inference from 'cipherloom/inference'
import { describe, expect, test } from 'vitest'
import { sizeOf } from '../../../ts/runtime/shape.js'
import { squareNetwork } from '../../support/networks.js'
import { floats, node, writeModel } from '../../support/onnx-model.js'
import { runFloat } from '../../support/onnxruntime.js'
import { Random } from '../../support/random.js'
import { seedKeysInEachTest } from '../../support/seeded-keys.js'
import { NETWORKS } from './network-specs.js'
import { compileFor, distance, withClient } from './support.js'

seedKeysInEachTest()

/** The corners of [-1, 1] make the largest values, which must not wrap around. */
function inputsFor(shape: readonly number[]) {
  const random = new Random(12)
  const size = sizeOf(shape)
  return {
    samples: Array.from({ length: 8 }, () => random.floats(size)),
    corners: [-1, 1, 0].map((end) =>
      Float32Array.from({ length: size }, () => end || random.pick([-1, 1])),
    ),
  }
}

describe.each(Object.keys(NETWORKS))('%s', (name) => {
  const onnx = writeModel(NETWORKS[name])
  const shape = NETWORKS[name].inputs.x.map((length) => Number(length) || 1)
  const { samples, corners } = inputsFor(shape)
  const hasBatch = sizeOf(shape) < 100

  test('in BFV matches onnxruntime, and its quantized form exactly', async () => {
    const tolerance = 0.02
    const service = await compileFor('bfv', onnx, { range: [-1, 1], samples, tolerance })
    const reference = await runFloat(onnx, shape, samples)
    await withClient(service, async (client) => {
      const inputs = [...samples.slice(0, 2), ...corners]
      const { outputs } = await client.runBatch(inputs, { layout: 'packed' })
      expect(outputs).toEqual(inputs.map((input) => service.runInClear(input)))
      for (const i of [0, 1]) {
        expect(distance(outputs[i], reference[i])).toBeLessThan(1.01 * tolerance)
      }
      if (!hasBatch) return
      expect((await client.runBatch(inputs, { layout: 'slots' })).outputs).toEqual(outputs)
    })
  })

  test('in CKKS keeps a tolerance against onnxruntime', async () => {
    // Linear models stay in BFV unless the tolerance is too fine for two plaintext primes.
    const isLinear = !NETWORKS[name].nodes.some(({ op }) => op === 'Mul' || op === 'Pow')
    const tolerance = isLinear ? 1e-5 : 1e-3
    const service = await compileFor('ckks', onnx, { range: [-1, 1], samples, tolerance })
    const inputs = [...samples.slice(0, 3), ...corners]
    const reference = await runFloat(onnx, shape, inputs)
    await withClient(service, async (client) => {
      for (const layout of hasBatch ? ['packed', 'slots'] : ['packed']) {
        const { outputs } = await client.runBatch(inputs, { layout })
        outputs.forEach((output, i) => {
          // The reference has single precision, and the tolerance is for the samples.
          const size = Math.max(...reference[i].map(Math.abs))
          const allowed = i < 3 ? tolerance + 2 ** -20 * size : 10 * tolerance + size / 100
          expect(distance(output, reference[i])).toBeLessThan(allowed)
        })
      }
    })
  })
})

test.each([3, 4])('%i squarings in CKKS keep a tolerance against onnxruntime', async (depth) => {
  const onnx = squareNetwork(new Random(depth), [4, ...new Array(depth).fill(3), 3], 0.6)
  const { samples, corners } = inputsFor([4])
  const tolerance = 0.001
  const inputs = [...samples.slice(0, 3), corners[2]]
  const options = { range: [-1, 1], samples: [...samples, corners[2]], tolerance } as const
  const service = await compileFor('ckks', onnx, options)
  const reference = await runFloat(onnx, [1, 4], inputs)
  // A constant would not pass.
  expect(Math.max(...reference.map((each) => distance(each, reference[0])))).toBeGreaterThan(
    10 * tolerance,
  )
  await withClient(service, async (client) => {
    for (const [i, input] of inputs.entries()) {
      expect(distance((await client.run(input)).output, reference[i])).toBeLessThan(tolerance)
    }
  })
})

describe('4 x 4 ones through two 2 x 2 kernels of ones', () => {
  const ones = new Array(16).fill(1)
  const stackedAfter = (exponent: number) =>
    writeModel({
      inputs: { x: [1, 1, 4, 4] },
      nodes: [
        node('Pow', ['x', 'exponent'], 'p'),
        node('Conv', ['p', 'k'], 'c'),
        node('Conv', ['c', 'k'], 'y'),
      ],
      initializers: { k: floats([1, 1, 2, 2], [1, 1, 1, 1]), exponent: floats([], [exponent]) },
    })

  test.each([{}, { exact: true }])('give exactly 16 with %j', async (options) => {
    const service = await inference.compile(stackedAfter(1), { range: [0, 1], ...options })
    await withClient(service, async (client) => {
      expect((await client.run(ones)).output).toEqual([16, 16, 16, 16])
    })
  })

  test('give 16 in CKKS', async () => {
    // The power leaves ones as they are, and makes CKKS the cheaper scheme.
    const options = { range: [0, 1], tolerance: 1e-3 } as const
    await withClient(await compileFor('ckks', stackedAfter(4), options), async (client) => {
      expect(distance((await client.run(ones)).output, [16, 16, 16, 16])).toBeLessThan(1e-3)
    })
  })
})

test.each([{}, { exact: true }])('whole weights give whole results with %j', async (options) => {
  const sum = writeModel({
    inputs: { x: [1, 2] },
    nodes: [node('MatMul', ['x', 'w'], 'y')],
    initializers: { w: floats([2, 1], [1, 1]) },
  })
  const service = await inference.compile(sum, { range: [0, 400000], ...options })
  await withClient(service, async (client) => {
    expect((await client.run([400000, 400000])).output).toEqual([800000])
    expect((await client.run([123457, 1])).output).toEqual([123458])
  })
})
