import { expect, it } from 'vitest'
import type { Graph } from '../../ts/compiler/graph.js'
import { readModel } from '../../ts/formats/onnx/index.js'
import { CipherloomError } from '../../ts/runtime/errors.js'
import { failure } from '../support/errors.js'
import { floats, ints, node, writeModel } from '../support/onnx-model.js'
import { Random } from '../support/random.js'
import { expectSameAsOnnxRuntime, expectWellFormed } from './support/onnx-reference.js'
import { randomTensor } from './support/operator-cases.js'

const MUTATIONS = 3000

/** Tiny weights and short names, so that most mutations land on the structure. */
function modelWithManyOperators(random: Random): Uint8Array {
  return writeModel({
    inputs: { x: ['N', 2, 4, 4] },
    initializers: {
      P: ints([0, 0, 1, 1, 0, 0, 1, 1]),
      K: randomTensor(random, [2, 1, 2, 2]),
      V: { ...floats([2], [0.5, 2]), encoding: 'unpacked' },
      W: { ...randomTensor(random, [3, 4]), encoding: 'packed' },
      E: floats([], [3]),
      Z: { ...ints([0]), encoding: 'packed' },
      M: { ...ints([-1]), encoding: 'unpacked' },
    },
    nodes: [
      node('Pad', ['x', 'P'], 'a', { mode: 'reflect' }),
      node('Conv', ['a', 'K', 'V'], 'b', { group: 2, strides: [1, 2], pads: [1, 0, 0, 1] }),
      node('BatchNormalization', ['b', 'V', 'V', 'V', 'V'], 'c'),
      node('Pow', ['c', 'E'], 'd'),
      node('AveragePool', ['d'], 'e', { kernel_shape: [2, 2], strides: [2, 2], ceil_mode: 1 }),
      node('Transpose', ['e'], 'f', { perm: [0, 1, 3, 2] }),
      node('Slice', ['f', 'Z', 'M', 'M'], 'g'),
      node('MatMul', ['g', 'V'], 'h'),
      node('Shape', ['h'], 'i'),
      node('Gather', ['i', 'Z'], 'j', { axis: 0 }),
      node('Concat', ['j', 'M'], 'k', { axis: 0 }),
      node('Reshape', ['h', 'k'], 'l'),
      node('ConstantOfShape', ['j'], 'm', { value: floats([1], [99]) }),
      node('Div', ['l', 'm'], 'n'),
      node('Gemm', ['n', 'W', 'E'], 'o', { transB: 1, alpha: { float: 0.5 } }),
      node('Unsqueeze', ['o', 'Z'], 'p'),
      node('Cast', ['p'], 'q', { to: 1 }),
      node('Softmax', ['q'], 'y'),
    ],
  })
}

it('turns every damaged file into a well-formed graph or a one-line CipherloomError', async () => {
  const random = new Random(1)
  const original = modelWithManyOperators(random)
  await expectSameAsOnnxRuntime(original, random)
  const outcomes = new Set<string>()
  for (let i = 0; i < MUTATIONS; i++) {
    let graph: Graph
    try {
      graph = readModel(random.damage(original)).graph
    } catch (error) {
      if (!(error instanceof CipherloomError)) throw error
      expect(error.message).not.toContain('\n')
      outcomes.add(error.code)
      continue
    }
    expectWellFormed(graph)
    outcomes.add('read')
  }
  expect([...outcomes]).toEqual(
    expect.arrayContaining(['read', 'INVALID_FILE', 'UNSUPPORTED_MODEL', 'MODEL_TOO_LARGE']),
  )
})

it('refuses a file cut at any byte', () => {
  const original = modelWithManyOperators(new Random(2))
  for (let length = 0; length < original.length; length++) {
    expect(() => readModel(original.subarray(0, length))).toThrow(
      failure('INVALID_FILE', /cut short/),
    )
  }
})
