import { it } from 'vitest'
import { sizeOf } from '../../../ts/runtime/shape.js'
import { floats, type ModelSpec, type TensorSpec, writeModel } from '../../support/onnx-model.js'
import { Random } from '../../support/random.js'
import { expectSameAsOnnxRuntime } from './onnx-reference.js'

const CASES = 100

export function randomTensor(
  random: Random,
  shape: readonly number[],
  low = -1,
  high = 1,
): TensorSpec {
  return floats(shape, random.floats(sizeOf(shape), low, high))
}

/** Compares seeded random models with onnxruntime. Opsets are random unless the case sets one. */
export function checkOperator(name: string, makeCase: (random: Random) => ModelSpec): void {
  it(`${name} matches onnxruntime on ${CASES} random cases`, async () => {
    for (let seed = 0; seed < CASES; seed++) {
      const random = new Random(seed)
      const model = { opset: random.int(8, 21), ...makeCase(random) }
      const shown = JSON.stringify(model, (_, value) =>
        value instanceof Float32Array ? undefined : typeof value === 'bigint' ? `${value}` : value,
      )
      await expectSameAsOnnxRuntime(writeModel(model), random, `seed ${seed}: ${shown}`)
    }
  })
}
