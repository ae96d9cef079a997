import { expect, test } from 'vitest'
import { compileFor, distance, withClient } from '../protocols/inference/support.js'
import { floats, ints, node, writeModel } from '../support/onnx-model.js'
import { Random } from '../support/random.js'
import { seedKeysInEachTest } from '../support/seeded-keys.js'

seedKeysInEachTest()

test.each([1, 1e12])(
  'a batch may have more inputs than steps, with inputs up to %d',
  async (most) => {
    const onnx = writeModel({
      inputs: { x: [1, 20] },
      initializers: { last: ints([19]), weight: floats([1], [0.37 / most]) },
      nodes: [
        node('Gather', ['x', 'last'], 'read', { axis: 1 }),
        node('Mul', ['read', 'weight'], 'scaled'),
        node('Mul', ['scaled', 'scaled'], 'y'),
      ],
    })
    const service = await compileFor('ckks', onnx, { range: [0, most], tolerance: 1e-4 })
    const random = new Random(1)
    const inputs = Array.from({ length: 5 }, () => Array.from(random.floats(20, 0, 0.99 * most)))
    await withClient(service, async (client) => {
      const { outputs } = await client.runBatch(inputs, { layout: 'slots' })
      inputs.forEach((input, i) => {
        expect(distance(outputs[i], [((0.37 * input[19]) / most) ** 2])).toBeLessThan(3e-4)
      })
    })
  },
)
