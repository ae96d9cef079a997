import * as inference from 'cipherloom/inference'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { floats, ints, type ModelSpec, node, writeModel } from '../../support/onnx-model.js'
import { runFloat } from '../../support/onnxruntime.js'
import { Random } from '../../support/random.js'
import { randomWeights, squareNetwork, withClient } from './support.js'

const random = new Random(11)
const weights = (...shape: number[]) => randomWeights(random, shape)

const NETWORKS: Record<string, ModelSpec> = {
  'one dense layer and a softmax': {
    inputs: { x: ['batch', 30] },
    nodes: [
      node('MatMul', ['x', 'w'], 'h'),
      node('Add', ['h', 'b'], 'z'),
      node('Softmax', ['z'], 'y'),
    ],
    initializers: { w: weights(30, 4), b: weights(4) },
  },
  'two convolutions with padding, normalization and pooling': {
    inputs: { x: [1, 2, 10, 10] },
    nodes: [
      node('Pad', ['x', 'pads'], 'p'),
      node('Conv', ['p', 'k1', 'b1'], 'c1'),
      node('BatchNormalization', ['c1', 'scale', 'b1', 'b1', 'variance'], 'n'),
      node('Pow', ['n', 'two'], 's'),
      node('AveragePool', ['s'], 'a', { kernel_shape: [2, 2], strides: [2, 2] }),
      node('Conv', ['a', 'k2'], 'c2', { strides: [2, 2] }),
      node('Mul', ['c2', 'c2'], 's2'),
      node('Flatten', ['s2'], 'f'),
      node('Gemm', ['f', 'w'], 'y'),
    ],
    initializers: {
      pads: ints([0, 0, 1, 1, 0, 0, 1, 1]),
      k1: weights(3, 2, 3, 3),
      b1: weights(3),
      scale: weights(3),
      variance: floats([3], [1, 2, 0.5]),
      two: floats([], [2]),
      k2: weights(4, 3, 3, 3),
      w: weights(16, 3),
    },
  },
  'a residual around a product of two layers': {
    inputs: { x: [1, 12] },
    nodes: [
      node('MatMul', ['x', 'u'], 'a'),
      node('MatMul', ['x', 'v'], 'b'),
      node('Mul', ['a', 'b'], 'p'),
      node('Add', ['p', 'x'], 'y'),
    ],
    initializers: { u: weights(12, 12), v: weights(12, 12) },
  },
  'a cube of the input itself': {
    inputs: { x: [1, 5] },
    nodes: [node('Pow', ['x', 'three'], 'y')],
    initializers: { three: floats([], [3]) },
  },
  'an input wider than a ciphertext': {
    inputs: { x: [1, 9000] },
    nodes: [node('MatMul', ['x', 'w'], 'y')],
    initializers: { w: weights(9000, 2) },
  },
}

test.each(Object.keys(NETWORKS))(
  '%s matches onnxruntime, and its quantized form exactly',
  async (name) => {
    const onnx = writeModel(NETWORKS[name])
    const tolerance = 0.02
    const { shape } = (await inference.compile(onnx, { range: [-1, 1] })).plan.input
    const size = shape.reduce((x, y) => x * y)
    const samples = Array.from({ length: 8 }, () => random.floats(size))
    const service = await inference.compile(onnx, { range: [-1, 1], samples, tolerance })
    const reference = await runFloat(onnx, shape, samples)
    // The corners of the range make the largest values, which must not wrap around.
    const corners = [-1, 1, 0].map((end) =>
      Float32Array.from({ length: size }, () => end || random.pick([-1, 1])),
    )
    await withClient(service, async (client) => {
      const inputs = [...samples.slice(0, 2), ...corners]
      const { outputs } = await client.runBatch(inputs, { layout: 'packed' })
      expect(outputs).toEqual(inputs.map((input) => service.runInClear(input)))
      for (const i of [0, 1]) {
        expect(
          Math.max(...outputs[i].map((value, k) => Math.abs(value - reference[i][k]))),
        ).toBeLessThan(1.01 * tolerance)
      }
      if (size < 100)
        expect((await client.runBatch(inputs, { layout: 'slots' })).outputs).toEqual(outputs)
    })
  },
)

test('whole weights give whole results', async () => {
  const stacked = writeModel({
    inputs: { x: [1, 1, 4, 4] },
    nodes: [node('Conv', ['x', 'k'], 'c'), node('Conv', ['c', 'k'], 'y')],
    initializers: { k: floats([1, 1, 2, 2], [1, 1, 1, 1]) },
  })
  await withClient(await inference.compile(stacked, { range: [0, 1] }), async (client) => {
    expect((await client.run(new Array(16).fill(1))).output).toEqual([16, 16, 16, 16])
  })
  const sum = writeModel({
    inputs: { x: [1, 2] },
    nodes: [node('MatMul', ['x', 'w'], 'y')],
    initializers: { w: floats([2, 1], [1, 1]) },
  })
  await withClient(await inference.compile(sum, { range: [0, 400000] }), async (client) => {
    expect((await client.run([400000, 400000])).output).toEqual([800000])
    expect((await client.run([123457, 1])).output).toEqual([123458])
  })
})

test('a batch larger than a ciphertext fills the slots, and sends the rest one by one', async () => {
  const service = await inference.compile(squareNetwork(random, [6, 5, 3]), { range: [0, 1] })
  const { batch, single } = service.plan
  if (!batch) throw new Error('The plan has no batch layout')
  const inputs = Array.from({ length: batch.size + 1 }, () => random.floats(6, 0, 1))
  await withClient(service, async (client) => {
    const progress: number[] = []
    const { outputs, cost } = await client.runBatch(inputs, {
      onProgress: (share) => progress.push(share),
    })
    expect(outputs).toEqual(inputs.map((input) => service.runInClear(input)))
    expect(cost.uploadBytes).toBe(batch.uploadBytes + single.uploadBytes)
    expect(progress).toEqual(progress.toSorted((x, y) => x - y))
    expect(progress.at(-1)).toBe(1)
    expect((await client.runBatch([])).outputs).toEqual([])
  })
})

test('bad inputs are refused before anything is sent', async () => {
  const service = await inference.compile(squareNetwork(random, [3, 4, 2]), { range: [-1, 0.1] })
  let requests = 0
  const counting: typeof fetch = (...args) => {
    requests++
    return fetch(...args)
  }
  await withClient(
    service,
    async (client) => {
      const before = requests
      await expect(client.run([0, 50, 0])).rejects.toEqual(
        failure('OUT_OF_RANGE', /index 1.*-1 to 0.1/),
      )
      await expect(client.run([0, 0, Number.NaN])).rejects.toEqual(
        failure('NOT_A_NUMBER', /index 2/),
      )
      await expect(client.run([0, 0])).rejects.toEqual(
        failure('INVALID_ARGUMENT', /length 2.*takes 3/),
      )
      await expect(
        client.runBatch([
          [0, 0, 0],
          [0, 0, 2],
        ]),
      ).rejects.toEqual(failure('OUT_OF_RANGE', /input 1/))
      expect(requests).toBe(before)
      // In single precision, 0.1 is a little more than 0.1.
      expect((await client.run(Float32Array.of(0, 0, 0.1))).output).toEqual(
        service.runInClear([0, 0, 0.1]),
      )
      await client.close()
      await expect(client.run([0, 0, 0])).rejects.toEqual(failure('CLOSED', /closed/))
    },
    { fetch: counting },
  )
})

test('what cannot be compiled is refused with what to change', async () => {
  const onnx = squareNetwork(random, [3, 4, 2])
  const compile = (options: object | undefined, model = onnx) =>
    inference.compile(model, options as inference.CompileOptions)
  for (const options of [
    undefined,
    {},
    { range: [1, 0] },
    { range: [0, Number.POSITIVE_INFINITY] },
  ]) {
    await expect(compile(options)).rejects.toEqual(
      failure('INVALID_ARGUMENT', /range: \[least, greatest\]/),
    )
  }
  await expect(compile({ range: [0, 1], hideModel: true })).rejects.toEqual(
    failure('INVALID_ARGUMENT', /no option "hideModel"/),
  )
  await expect(compile({ range: [0, 1], samples: [[0, 0, 9]] })).rejects.toEqual(
    failure('OUT_OF_RANGE', /sample 0/),
  )
  await expect(compile({ range: [0, 1], tolerance: 1e-40 })).rejects.toEqual(
    failure('MODEL_TOO_LARGE', /tolerance/),
  )
  const relu = writeModel({ inputs: { x: [1, 2] }, nodes: [node('Relu', ['x'], 'y')] })
  await expect(compile({ range: [0, 1] }, relu)).rejects.toEqual(
    failure('UNSUPPORTED_MODEL', /Relu/),
  )
  const squarings = Array.from({ length: 30 }, (_, i) =>
    node('Mul', [`x${i}`, `x${i}`], `x${i + 1}`),
  )
  const deep = writeModel({ inputs: { x0: [1, 2] }, nodes: squarings })
  await expect(compile({ range: [0, 1] }, deep)).rejects.toEqual(
    failure('MODEL_TOO_LARGE', /fewer/),
  )
})
