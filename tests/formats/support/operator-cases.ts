import { expect, it } from 'vitest'
import { readLayers } from '../../../ts/formats/onnx/layers/index.js'
import { sizeOf } from '../../../ts/runtime/shape.js'
import { floats, type ModelSpec, type TensorSpec, writeModel } from '../../support/onnx-model.js'
import { Random } from '../../support/random.js'
import { publicPartOf } from './onnx-layers.js'
import { asLayers, expectReadingsMatch, inOneRound } from './onnx-reference.js'

const CASES = 100

export function randomTensor(
  random: Random,
  shape: readonly number[],
  low = -1,
  high = 1,
): TensorSpec {
  return floats(shape, random.floats(sizeOf(shape), low, high))
}

/** The same architecture with other values in every random tensor. */
function retrained(model: ModelSpec, random: Random): ModelSpec {
  const changed = Object.entries(model.initializers ?? {}).map(([name, tensor]) => {
    if (!(tensor.values instanceof Float32Array)) return [name, tensor]
    return [
      name,
      { ...tensor, values: tensor.values.map((value) => value * (0.5 + random.next())) },
    ]
  })
  return { ...model, initializers: Object.fromEntries(changed) }
}

/**
 * Compares seeded random models with onnxruntime, by both readers, and checks that what clients see
 * of the layers doesn't depend on the weights. Opsets are random unless the case sets one.
 */
export function checkOperator(
  name: string,
  makeCase: (random: Random) => ModelSpec,
  { interactiveOnly = false } = {},
): void {
  it(`${name} matches onnxruntime on ${CASES} random cases`, async () => {
    for (let seed = 0; seed < CASES; seed++) {
      const random = new Random(seed)
      const model = { opset: random.int(8, 21), ...makeCase(random) }
      const shown = JSON.stringify(model, (_, value) =>
        value instanceof Float32Array ? undefined : typeof value === 'bigint' ? `${value}` : value,
      )
      const [bytes, context] = [writeModel(model), `seed ${seed}: ${shown}`]
      const layers = asLayers(bytes)
      const readings = interactiveOnly ? [layers] : [layers, inOneRound(bytes)]
      await expectReadingsMatch(bytes, readings, random, context)
      const other = readLayers(writeModel(retrained(model, random)))
      expect(publicPartOf(other.graph), context).toBe(publicPartOf(layers.graph))
    }
  })
}
