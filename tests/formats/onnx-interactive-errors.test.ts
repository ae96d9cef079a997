import { expect, it } from 'vitest'
import { readModel } from '../../ts/formats/onnx/index.js'
import { readLayers } from '../../ts/formats/onnx/layers/index.js'
import { CipherloomError, type ErrorCode } from '../../ts/runtime/errors.js'
import { sizeOf } from '../../ts/runtime/shape.js'
import { failure } from '../support/errors.js'
import {
  floats,
  ints,
  type NodeSpec,
  node,
  type TensorSpec,
  writeModel,
} from '../support/onnx-model.js'
import { Random } from '../support/random.js'
import { expectWellFormedLayers } from './support/onnx-layers.js'
import { randomTensor } from './support/operator-cases.js'

function model(shape: number[], nodes: NodeSpec[], c: TensorSpec = floats([], [1])): Uint8Array {
  return writeModel({ inputs: { x: shape }, initializers: { c }, nodes })
}

const zeros = (...shape: number[]) => floats(shape, new Float32Array(sizeOf(shape)))
const withConstant = (op: string, c: TensorSpec, shape = [2]) =>
  model(shape, [node(op, ['x', 'c'], 'y')], c)
const pool = (shape: number[], attributes: NodeSpec['attributes']) =>
  model(shape, [node('MaxPool', ['x'], 'y', attributes)])

const UNSUPPORTED = [
  node('Sigmoid', ['x'], 'a'),
  node('LpPool', ['a'], 'b'),
  node('Clip', ['b', 'x'], 'd'),
  { op: 'MaxPool', inputs: ['d'], outputs: ['e', 'indices'] },
  node('Where', ['indices', 'e', 'e'], 'y'),
]

it.each(['Relu', 'Clip', 'MaxPool', 'GlobalMaxPool', 'ReduceMax', 'Max', 'Min'])(
  'names the interactive option for %s',
  (op) => {
    expect(() => readModel(model([1, 1, 4], [node(op, ['x'], 'y')]))).toThrow(
      failure('UNSUPPORTED_MODEL', /interactive: true/),
    )
  },
)

it("doesn't name the option where it wouldn't help", () => {
  expect(() => readModel(model([4], UNSUPPORTED))).toThrow(
    failure('UNSUPPORTED_MODEL', /^(?!.*interactive).*Sigmoid.*Where/),
  )
})

it.each<[ErrorCode, RegExp, Uint8Array]>([
  [
    'UNSUPPORTED_MODEL',
    /Sigmoid .*only Relu.*LpPool .*MaxPool\. Clip .*bounds.*MaxPool .*return_indices.*Where .*constants/,
    model([4], UNSUPPORTED),
  ],
  ['UNSUPPORTED_MODEL', /Pow "y".*0 to 16/, withConstant('Pow', floats([], [17]))],
  [
    'UNSUPPORTED_MODEL',
    /4 spatial axes/,
    withConstant('Conv', zeros(1, 1, 1, 1, 1, 1), [1, 1, 2, 2, 2, 2]),
  ],
  ['UNSUPPORTED_MODEL', /doesn't depend/, withConstant('Pow', floats([], [0]))],
  ['INVALID_FILE', /min must be one number/, withConstant('Clip', zeros(2))],
  [
    'INVALID_FILE',
    /can't clip/,
    model([2], [node('Clip', ['x'], 'y', { max: { float: Number.NaN } })]),
  ],
  ['INVALID_FILE', /only padding/, pool([1, 1, 4], { kernel_shape: [2], pads: [2, 0] })],
  ['INVALID_FILE', /divides by zero/, withConstant('Div', zeros(2))],
  [
    'NOT_A_NUMBER',
    /Mul "a".*infinite/,
    model([2], [node('Mul', ['x', 'c'], 'a'), node('Mul', ['a', 'c'], 'y')], {
      shape: [],
      values: [1e200],
      type: 'float64',
    }),
  ],
  ['MODEL_TOO_LARGE', /MaxPool "y".*limit/, pool([1, 1, 2 ** 16], { kernel_shape: [2 ** 15] })],
  [
    'MODEL_TOO_LARGE',
    /Conv "y".*multiplications/,
    withConstant('Conv', zeros(8, 1, 2 ** 15), [1, 1, 2 ** 17]),
  ],
  ['MODEL_TOO_LARGE', /Conv "y".*limit/, withConstant('Conv', zeros(1024, 16, 1), [2048, 16, 1])],
  ['MODEL_TOO_LARGE', /Expand "y".*limit/, withConstant('Expand', ints([2 ** 40, 2]))],
])('readLayers refuses with %s %s', (code, message, bytes) => {
  expect(() => readLayers(bytes)).toThrow(failure(code, message))
})

it('turns every damaged file into well-formed layers or a CipherloomError', () => {
  const random = new Random(1)
  const original = writeModel({
    inputs: { x: ['N', 2, 3, 3] },
    initializers: {
      P: ints([0, 0, 1, 1, 0, 0, 1, 1]),
      K: randomTensor(random, [2, 1, 2, 2]),
      V: floats([2], [0.5, 2]),
      E: floats([], [3]),
    },
    nodes: [
      node('Pad', ['x', 'P', 'E'], 'a'),
      node('Conv', ['a', 'K', 'V'], 'b', { group: 2, strides: [1, 2], pads: [1, 0, 0, 1] }),
      node('BatchNormalization', ['b', 'V', 'V', 'V', 'V'], 'c'),
      node('Clip', ['c', '', 'E'], 'd'),
      node('MaxPool', ['d'], 'e', { kernel_shape: [2, 2], strides: [2, 2], ceil_mode: 1 }),
      node('Transpose', ['e'], 'f', { perm: [0, 2, 3, 1] }),
      node('Max', ['f', 'V'], 'g'),
      node('Pow', ['g', 'E'], 'h'),
      node('MatMul', ['h', 'V'], 'i'),
      node('ReduceMax', ['i'], 'y', { axes: [1] }),
    ],
  })
  const outcomes = new Set<string>()
  for (let i = 0; i < 350; i++) {
    try {
      expectWellFormedLayers(readLayers(random.damage(original)).graph)
      outcomes.add('read')
    } catch (error) {
      if (!(error instanceof CipherloomError)) throw error
      outcomes.add(error.code)
    }
  }
  expect([...outcomes]).toEqual(
    expect.arrayContaining(['read', 'INVALID_FILE', 'UNSUPPORTED_MODEL']),
  )
})
