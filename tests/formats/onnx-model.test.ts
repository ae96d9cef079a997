import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { evaluateFloat } from '../../ts/compiler/evaluate.js'
import { readModel } from '../../ts/formats/onnx/index.js'
import { failure } from '../support/errors.js'
import {
  floats,
  ints,
  type ModelSpec,
  node,
  type TensorSpec,
  type TensorType,
  writeModel,
} from '../support/onnx-model.js'
import { Random } from '../support/random.js'
import { expectSameAsOnnxRuntime } from './support/onnx-reference.js'

function run(model: ModelSpec, input: number[]): number[] {
  return [...evaluateFloat(readModel(writeModel(model)).graph, input)]
}

describe('readModel', () => {
  it('fuses stacked convolutions into one linear node', () => {
    const model: ModelSpec = {
      inputs: { x: [1, 1, 4, 4] },
      initializers: { ones: floats([1, 1, 2, 2], [1, 1, 1, 1]) },
      nodes: [node('Conv', ['x', 'ones'], 'first'), node('Conv', ['first', 'ones'], 'y')],
    }
    const { graph, outputShape } = readModel(writeModel(model))
    expect(graph.nodes.map((item) => item.kind)).toEqual(['input', 'linear'])
    expect(outputShape).toEqual([1, 1, 2, 2])
    expect(run(model, new Array(16).fill(1))).toEqual([16, 16, 16, 16])
  })

  it('makes a square of a value and a renamed copy, and names nodes after the layers', () => {
    const { graph } = readModel(
      writeModel({
        inputs: { x: [1, 2] },
        initializers: { w: floats([2, 2], [1, 2, 3, 4]) },
        nodes: [
          { ...node('MatMul', ['x', 'w'], 'hidden'), name: 'dense' },
          node('Flatten', ['hidden'], 'copy'),
          node('Mul', ['hidden', 'copy'], 'y'),
        ],
      }),
    )
    expect(graph.nodes).toMatchObject([
      { kind: 'input' },
      { kind: 'linear', name: 'MatMul "dense"' },
      { kind: 'product', name: 'Mul "y"', left: 1, right: 1 },
      { kind: 'linear' },
    ])
  })

  it('takes a symbolic batch size as 1', () => {
    const bytes = writeModel({ inputs: { x: ['N', 3] }, nodes: [node('Softmax', ['x'], 'y')] })
    expect(readModel(bytes)).toMatchObject({
      inputShape: [1, 3],
      outputShape: [1, 3],
      activation: 'softmax',
    })
  })

  it('ignores nodes that only later outputs need', () => {
    const nodes = [node('Neg', ['x'], 'scores'), node('ArgMax', ['scores'], 'label')]
    expect(run({ inputs: { x: [2] }, nodes, outputs: ['scores', 'label'] }, [1, -2])).toEqual([
      -1, 2,
    ])
  })

  it('finds the one tap of a huge padded window, in each of many nodes', () => {
    const window = { kernel_shape: [2 ** 24], pads: [2 ** 24 - 1, 0] }
    const nodes = Array.from({ length: 10_000 }, (_, i) =>
      node('AveragePool', [`${i}`], `${i + 1}`, window),
    )
    expect(run({ inputs: { 0: [1, 2, 1] }, nodes }, [3, 5])).toEqual([3, 5])
  })

  it('makes no table for the long axes of an empty tensor, in each of many nodes', () => {
    const keep = { perm: [0, 1] }
    const moves = Array.from({ length: 9000 }, (_, i) =>
      node('Transpose', [`${i}`], `${i + 1}`, keep),
    )
    const nodes = [
      ...moves,
      node('Reshape', ['9000', 'flat'], 'none'),
      node('Concat', ['x', 'none'], 'y', { axis: 0 }),
    ]
    const initializers = { 0: floats([2 ** 24, 0], []), flat: ints([-1]) }
    expect(run({ inputs: { x: [2] }, initializers, nodes }, [3, 5])).toEqual([3, 5])
  })

  it('accepts an integer input that is cast to float', () => {
    const model: ModelSpec = {
      inputs: { x: [2] },
      inputType: 'uint8',
      initializers: { four: floats([], [4]) },
      nodes: [node('Cast', ['x'], 'real', { to: 1 }), node('Div', ['real', 'four'], 'y')],
    }
    expect(run(model, [1, 255])).toEqual([0.25, 63.75])
  })
})

const STORED: [TensorType, number[], number[]?][] = [
  ['float32', [1.5, -0.25]],
  ['float64', [0.1, -1e300]],
  ['float16', [0x3e00, 0x8001], [1.5, -(2 ** -24)]],
  ['bfloat16', [0x3fc0, 0xc2f7], [1.5, -123.5]],
  ['int8', [127, -128]],
  ['uint8', [255, 1]],
  ['int16', [32767, -32768]],
  ['uint16', [65535, 1]],
  ['int32', [2 ** 31 - 1, -(2 ** 31)]],
  ['uint32', [2 ** 32 - 1, 1]],
  ['int64', [2 ** 40, -3]],
  ['uint64', [2 ** 63, 1]],
  ['bool', [1, 0]],
]

describe.each(['raw', 'packed', 'unpacked'] as const)('%s tensors', (encoding) => {
  it.each(STORED)('are read as %s', (type, values, expected = values) => {
    const stored: TensorSpec = { shape: [2], values, type, encoding }
    const nodes = [node('Cast', ['stored'], 'c', { to: 11 }), node('Add', ['x', 'c'], 'y')]
    const model = {
      inputs: { x: [2] },
      inputType: 'float64',
      initializers: { stored },
      nodes,
    } as const
    expect(run(model, [0, 0])).toEqual(expected)
  })
})

const dataFolder = process.env.CIPHERLOOM_TEST_DATA

describe.skipIf(!dataFolder)('exported models', () => {
  const load = (name: string): Uint8Array =>
    readFileSync(join(dataFolder ?? '', 'onnx', `${name}.onnx`))

  it.each([
    ['heman-mnist-demo', [784, 256, 256, 30, 30, 10]],
    ['heman-cryptonets-square', [1024, 400, 400, 128, 128, 10]],
  ])('%s matches onnxruntime', async (name, sizes) => {
    for (let seed = 0; seed < 5; seed++) {
      const { graph } = await expectSameAsOnnxRuntime(load(name), new Random(seed))
      expect(graph.nodes.map((item) => item.size)).toEqual(sizes)
    }
  })

  it.each([
    ['zoo-mnist-8', /Relu .*interactive: true.*MaxPool .*interactive: true/],
    ['skl2onnx-rf-iris', /ai\.onnx\.ml\.TreeEnsembleClassifier/],
  ])('%s is refused', (name, message) => {
    expect(() => readModel(load(name))).toThrow(failure('UNSUPPORTED_MODEL', message))
  })
})
