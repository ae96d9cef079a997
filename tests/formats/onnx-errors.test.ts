import { compile } from 'cipherloom/inference'
import { describe, expect, it } from 'vitest'
import { readModel } from '../../ts/formats/onnx/index.js'
import { MAX_FILE_BYTES, MAX_LIST_LENGTH } from '../../ts/formats/onnx/limits.js'
import type { ErrorCode } from '../../ts/runtime/errors.js'
import { sizeOf } from '../../ts/runtime/shape.js'
import { failure } from '../support/errors.js'
import {
  floats,
  ints,
  type ModelSpec,
  type NodeSpec,
  node,
  type TensorSpec,
  writeModel,
} from '../support/onnx-model.js'

const NEGATION: ModelSpec = { inputs: { x: [2, 3] }, nodes: [node('Neg', ['x'], 'y')] }

/** A model whose one node reads the input and a constant. */
function withConstant(op: string, c: TensorSpec, shape = [2, 3]): Partial<ModelSpec> {
  return { inputs: { x: shape }, initializers: { c }, nodes: [node(op, ['x', 'c'], 'y')] }
}

function chain(length: number): NodeSpec[] {
  return Array.from({ length }, (_, i) => node('Identity', [i ? `v${i - 1}` : 'x'], `v${i}`))
}

function ones(...shape: number[]): TensorSpec {
  return floats(shape, new Float32Array(sizeOf(shape)).fill(1))
}

function refuses(code: ErrorCode, cases: [string, RegExp, Partial<ModelSpec>][]): void {
  it.each(cases)(`${code}: %s`, (_, message, changes) => {
    const bytes = writeModel({ ...NEGATION, ...changes })
    expect(() => readModel(bytes)).toThrow(failure(code, message))
  })
}

describe('readModel refuses', () => {
  it('all unsupported nodes in one message', () => {
    const nodes = [
      node('Relu', ['x'], 'a'),
      node('MaxPool', ['a'], 'b'),
      node('Softmax', ['b'], 'c'),
      node('Relu', ['c'], 'd'),
      node('Div', ['d', 'x'], 'e'),
      node('MatMul', ['e', 'x'], 'f'),
      { ...node('Add', ['f', 'x'], 'y'), domain: 'com.example' },
    ]
    const parts = [
      'Relu \\("a", "d"\\): only polynomial activations',
      'MaxPool \\("b"\\): only average pooling',
      'Softmax \\("c"\\): it can only be the last step',
      'Div \\("e"\\): its divisor',
      'MatMul \\("f"\\): one of its two matrices',
      'com.example.Add \\("y"\\): not supported',
    ]
    expect(() => readModel(writeModel({ ...NEGATION, nodes }))).toThrow(
      failure('UNSUPPORTED_MODEL', new RegExp(parts.join('.*'))),
    )
  })

  refuses('UNSUPPORTED_MODEL', [
    ['two inputs', /2 inputs \("x", "z"\)/, { inputs: { x: [2], z: [2] } }],
    ['a symbolic width', /no fixed size on axis 1/, { inputs: { x: [1, 'width'] } }],
    ['an old opset', /opset 7.*from 8 to 21/, { opset: 7 }],
    ['a new opset', /opset 22.*from 8 to 21/, { opset: 22 }],
    ['external data', /"c".*one file/, withConstant('Add', { ...ones(3), encoding: 'external' })],
    ['a softmax by rows', /whole output/, { nodes: [node('Softmax', ['x'], 'y')] }],
    ['a root', /exponent is 0.5/, withConstant('Pow', floats([], [0.5]))],
    ['a negative power', /exponent is -1/, withConstant('Pow', floats([], [-1]))],
    ['mixed powers', /exponents differ/, withConstant('Pow', floats([3], [1, 2, 3]))],
    ['rounding', /can't be rounded/, { nodes: [node('Cast', ['x'], 'y', { to: 7 })] }],
    [
      'integer division',
      /Cast to float/,
      { ...withConstant('Div', ints([2])), inputType: 'int64' },
    ],
    ['a constant output', /doesn't depend/, { nodes: [node('Shape', ['x'], 'y')] }],
    [
      "Dropout's mask",
      /only its first output/,
      { nodes: [{ op: 'Dropout', inputs: ['x'], outputs: ['y', 'mask'] }], outputs: ['mask'] },
    ],
    [
      'Dropout in training mode',
      /evaluation mode/,
      {
        initializers: { training: { shape: [], values: [1], type: 'bool' } },
        nodes: [node('Dropout', ['x', '', 'training'], 'y')],
      },
    ],
  ])

  refuses('NOT_A_NUMBER', [
    ['NaN', /"c" holds NaN at index 1/, withConstant('Add', floats([3], [0, Number.NaN, 0]))],
    ['infinity', /"c" holds Infinity/, withConstant('Mul', floats([], [Infinity]))],
    [
      'weights that overflow when fused',
      /Mul "y".*infinite/,
      {
        initializers: { c: { shape: [], values: [1e200], type: 'float64' } },
        nodes: [node('Mul', ['x', 'c'], 'a'), node('Mul', ['a', 'c'], 'y')],
      },
    ],
  ])

  refuses('INVALID_FILE', [
    ['addends that differ', /Add "y": Shapes \[2, 3\] and \[4\]/, withConstant('Add', ones(4))],
    ['factors that differ', /\[2, 3\] and \[2, 3\]/, withConstant('Gemm', ones(2, 3))],
    ['wrong channels', /Conv "y": Its weights/, withConstant('Conv', ones(1, 2, 1), [1, 3, 4])],
    ['a wide kernel', /kernel is larger/, withConstant('Conv', ones(1, 1, 5), [1, 1, 4])],
    ['a wrong reshape', /can't become \[4, -1\]/, withConstant('Reshape', ints([4, -1]))],
    ['a wrong index', /Index 2 is outside/, withConstant('Gather', ints([2]))],
    ['short data', /doesn't fit its shape/, withConstant('Add', floats([3], [1, 2]))],
    ['division by zero', /divides by zero/, withConstant('Div', floats([], [0]))],
    ['a missing operand', /input 2 is missing/, { nodes: [node('Add', ['x'], 'y')] }],
    ['a cycle', /no earlier node/, { nodes: [node('Neg', ['y'], 'a'), node('Neg', ['a'], 'y')] }],
    ['a repeated name', /defines "x" twice/, { nodes: [node('Neg', ['x'], 'x')] }],
  ])

  refuses('MODEL_TOO_LARGE', [
    ['a huge input', /limit of 16777216 values/, { inputs: { x: [1, 2 ** 40] } }],
    ['a huge initializer', /limit of 16777216/, withConstant('Add', floats([2 ** 31], []))],
    ['a huge empty tensor', /limit of 16777216/, withConstant('Add', floats([0, 2 ** 31], []))],
    ['huge padding', /Pad "y".*limit/, withConstant('Pad', ints([0, 0, 0, 2 ** 40]))],
    ['too many axes', /9 axes/, { inputs: { x: new Array(9).fill(1) } }],
    ['a huge matrix', /Conv "y".*entries/, withConstant('Conv', ones(8, 1, 999), [1, 1, 9999])],
    ['too many nodes', /10000 nodes/, { nodes: chain(MAX_LIST_LENGTH + 1) }],
    [
      'many terms spread over a long vector',
      /Pad "y".*entries/,
      {
        inputs: { x: [1] },
        initializers: { power: floats([], [4]), pads: ints([0, 2 ** 23]) },
        nodes: [
          node('Pow', ['x', 'power'], 'fourth'),
          node('Add', ['x', 'fourth'], 'sum'),
          node('Pad', ['sum', 'pads'], 'y'),
        ],
      },
    ],
    [
      'fusing that would take too long',
      /MatMul "y".*values in all/,
      {
        inputs: { x: [1, 1500] },
        initializers: { c: ones(1500, 1500) },
        nodes: [node('MatMul', ['x', 'c'], 'a'), node('MatMul', ['a', 'c'], 'y')],
      },
    ],
    ['too much work', /values in all/, { inputs: { x: [2 ** 18] }, nodes: chain(300) }],
  ])

  it('a file over the size limit', () => {
    const bytes = new Uint8Array(MAX_FILE_BYTES + 1)
    expect(() => readModel(bytes)).toThrow(failure('MODEL_TOO_LARGE', /128 MiB/))
  })

  it.each(['', '{"layers": []}', 'PK\x03\x04 a PyTorch archive', '<!doctype html>'])(
    'the file %j',
    (text) => {
      const bytes = new TextEncoder().encode(text)
      expect(() => readModel(bytes)).toThrow(failure('INVALID_FILE', /not an ONNX model/))
    },
  )
})

it('a path in place of bytes is refused', async () => {
  const path = 'model.onnx' as unknown as Uint8Array
  await expect(compile(path, { range: [0, 1] })).rejects.toThrow(
    failure('INVALID_ARGUMENT', /Uint8Array/),
  )
})
