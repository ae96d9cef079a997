import { describe, expect, it } from 'vitest'
import { evaluateLayers } from '../../ts/compiler/evaluate-layers.js'
import { readLayers } from '../../ts/formats/onnx/layers/index.js'
import { failure } from '../support/errors.js'
import { floats, ints, type NodeSpec, node, writeModel } from '../support/onnx-model.js'
import { Random } from '../support/random.js'
import { asLayers, expectReadingsMatch } from './support/onnx-reference.js'
import { randomTensor } from './support/operator-cases.js'

const random = new Random(1)
const initializers = {
  kernel: randomTensor(random, [2, 2, 3, 3]),
  dense: randomTensor(random, [8, 3]),
  pair: randomTensor(random, [2], 0.5, 2),
  channels: randomTensor(random, [2, 1, 1], 0.5, 2),
  number: floats([], [0.75]),
  two: floats([], [2]),
  margins: ints([0, 0, 1, 2, 0, 0, 1, 0]),
  lastMargins: ints([0, 1, 2, 0, 0, 1, 0, 0]),
}

/** An operator, its inputs after the previous result, and its attributes. */
type Link = [string, string[]?, NodeSpec['attributes']?]

const CONV: Link = ['Conv', ['kernel'], { pads: [1, 1, 1, 1] }]
const NORM: Link = ['BatchNormalization', ['pair', 'pair', 'pair', 'pair']]
const POOL = { kernel_shape: [2, 2], strides: [2, 2] }
const RELU: Link = ['Relu']
const TO_FIRST: Link = ['Transpose', [], { perm: [0, 3, 1, 2] }]
const TO_LAST: Link = ['Transpose', [], { perm: [0, 2, 3, 1] }]

function chain(links: readonly Link[], shape = [2, 4, 4]): Uint8Array {
  const nodes = links.map(([op, rest = [], attributes], i) =>
    node(op, [`${i}`, ...rest], `${i + 1}`, attributes),
  )
  return writeModel({ inputs: { 0: ['batch', ...shape] }, initializers, nodes })
}

describe('readLayers makes few layers of', () => {
  it.each<[string, Link[], string, number[]?]>([
    ['reshapes', [['Flatten'], RELU, ['Identity']], 'clip Relu "2"'],
    ['moves that cancel', [TO_LAST, TO_FIRST, RELU], 'clip Relu "3"'],
    [
      'scalings after a Conv',
      [CONV, NORM, ['Sub', ['channels']], ['Div', ['number']]],
      'linear Conv "1"',
    ],
    [
      'scalings before a padded Conv',
      [['Sub', ['channels']], ['Div', ['channels']], CONV],
      'linear Conv "3"',
    ],
    [
      'a scaling before an average and a dense layer',
      [NORM, ['AveragePool', [], POOL], ['Flatten'], ['MatMul', ['dense']]],
      'mix AveragePool "2", linear MatMul "4"',
    ],
    [
      'scalings without a linear neighbour',
      [RELU, ['Mul', ['channels']], ['Add', ['channels']], ['MaxPool', [], POOL]],
      'clip Relu "1", linear Mul "2", maximum MaxPool "4"',
    ],
    [
      'a Conv with a second reader',
      [CONV, NORM, ['Add', ['1']]],
      'linear Conv "1", linear BatchNormalization "2", mix Add "3"',
    ],
    ['zero padding', [['Pad', ['margins']], CONV], 'linear Conv "2"'],
    ['constant padding', [['Pad', ['margins', 'number']], CONV], 'linear Conv "2"'],
    ['constant padding alone', [['Pad', ['margins', 'number']]], 'mix Pad "1", linear Pad "1"'],
    [
      'squares',
      [
        ['Mul', ['0']],
        ['Pow', ['two']],
      ],
      'square Mul "1", square Pow "2"',
    ],
    [
      'neighbouring mixes',
      [TO_LAST, TO_FIRST, ['Add', ['0']], ['GlobalAveragePool']],
      'mix GlobalAveragePool "4"',
    ],
    [
      'a channels-last model',
      [
        ['Mul', ['pair']],
        TO_FIRST,
        CONV,
        TO_LAST,
        ['Mul', ['pair']],
        ['Add', ['pair']],
        RELU,
        ['Pad', ['lastMargins']],
        TO_FIRST,
        CONV,
        TO_LAST,
        RELU,
        TO_FIRST,
        ['MaxPool', [], POOL],
      ],
      'mix Transpose "2", linear Conv "3", clip Relu "7", linear Conv "10", clip Relu "12", maximum MaxPool "14"',
      [4, 4, 2],
    ],
  ])('%s', async (_, links, layers, shape) => {
    const bytes = chain(links, shape)
    const model = asLayers(bytes)
    expect(model.graph.layers.map(({ kind, name }) => `${kind} ${name}`).join(', ')).toBe(layers)
    await expectReadingsMatch(bytes, [model], new Random(2))
  })
})

it('keeps a convolution whole that is too large for a matrix', () => {
  const initializers = { kernel: randomTensor(new Random(3), [64, 64, 3, 3]) }
  const nodes = [node('Conv', ['x', 'kernel'], 'y', { pads: [1, 1, 1, 1] })]
  const { graph } = readLayers(writeModel({ inputs: { x: [1, 64, 32, 32] }, initializers, nodes }))
  expect(graph.layers.map(({ kind }) => kind)).toEqual(['linear'])
})

it('evaluates every tensor, from an input of the right length', () => {
  const { graph } = readLayers(chain([RELU, ['Mul', ['1']]], [2]))
  expect(evaluateLayers(graph, [-2, 3]).map((tensor) => [...tensor])).toEqual([
    [-2, 3],
    [0, 3],
    [0, 9],
  ])
  expect(() => evaluateLayers(graph, [1])).toThrow(failure('INVALID_ARGUMENT', /2 values, not 1/))
})
