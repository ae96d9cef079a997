import * as inference from 'cipherloom/inference'
import { expect, test, vi } from 'vitest'
import { failure } from '../../support/errors.js'
import { squareNetwork } from '../../support/networks.js'
import { node, writeModel } from '../../support/onnx-model.js'
import { Random } from '../../support/random.js'
import { seedKeysInEachTest } from '../../support/seeded-keys.js'
import { compileFor, expectAsInClear, SCHEMES, withClient } from './support.js'

seedKeysInEachTest()

test.each(SCHEMES)('in %s, bad inputs are refused before anything is sent', async (scheme) => {
  const service = await compileFor(scheme, squareNetwork(new Random(1), [3, 4, 4, 2]), {
    range: [-1, 0.1],
  })
  const watched = vi.fn(fetch)
  await withClient(
    service,
    async (client) => {
      watched.mockClear()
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
      expect(watched).not.toHaveBeenCalled()
      // In single precision, 0.1 is a little more than 0.1.
      expectAsInClear(service, [0, 0, 0.1], (await client.run(Float32Array.of(0, 0, 0.1))).output)
      await client.close()
      await expect(client.run([0, 0, 0])).rejects.toEqual(failure('CLOSED', /closed/))
    },
    { fetch: watched },
  )
})

test('a model for [-1, 1] refuses 50 before it encrypts', async () => {
  const service = await inference.compile(squareNetwork(new Random(1), [1, 2, 1]), {
    range: [-1, 1],
  })
  const watched = vi.fn(fetch)
  await withClient(
    service,
    async (client) => {
      watched.mockClear()
      await expect(client.run([50])).rejects.toEqual(failure('OUT_OF_RANGE', /index 0.*-1 to 1/))
      expect(watched).not.toHaveBeenCalled()
    },
    { fetch: watched },
  )
})

test('what cannot be compiled is refused with what to change', async () => {
  const onnx = squareNetwork(new Random(2), [3, 4, 2])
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
  await expect(compile({ range: [0, 1], hidden: true })).rejects.toEqual(
    failure('INVALID_ARGUMENT', /no option "hidden"/),
  )
  for (const [options, message] of [
    [{ hideModel: true, exact: false }, /hideModel needs exact/],
    [{ hideModel: 'yes' }, /hideModel/],
    [{ exact: 1 }, /exact/],
    [{ packing: 'sparse' }, /packing.*dense/],
    [{ tolerance: 0 }, /positive/],
  ] as const) {
    await expect(compile({ range: [0, 1], ...options })).rejects.toEqual(
      failure('INVALID_ARGUMENT', message),
    )
  }
  await expect(compile({ range: [0, 1], samples: [[0, 0, 9]] })).rejects.toEqual(
    failure('OUT_OF_RANGE', /sample 0/),
  )
  const relu = writeModel({ inputs: { x: [1, 2] }, nodes: [node('Relu', ['x'], 'y')] })
  await expect(compile({ range: [0, 1] }, relu)).rejects.toEqual(
    failure('UNSUPPORTED_MODEL', /Relu/),
  )
  const squarings = Array.from({ length: 30 }, (_, i) =>
    node('Mul', [`x${i}`, `x${i}`], `x${i + 1}`),
  )
  const deep = writeModel({ inputs: { x0: [1, 2] }, nodes: squarings })
  for (const exact of [true, false]) {
    await expect(compile({ range: [0, 1], exact, tolerance: 1e-40 })).rejects.toEqual(
      failure('MODEL_TOO_LARGE', /tolerance/),
    )
    await expect(compile({ range: [0, 1], exact }, deep)).rejects.toEqual(
      failure('MODEL_TOO_LARGE', /fewer/),
    )
  }
})
