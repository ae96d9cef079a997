import { describe, expect, test } from 'vitest'
import type { Graph } from '../../../ts/compiler/graph.js'
import { choosePacking, fillPacking, spreadGraph } from '../../../ts/compiler/layout/index.js'
import { failure } from '../../support/errors.js'
import {
  chain,
  convolution,
  countsOf,
  dense,
  GraphBuilder,
  identity,
  packGraph,
  randomValues,
  range,
  seededRandom,
} from './graphs.js'
import { evaluateGraph, runPacked, runSpread } from './slot-simulator.js'

function build(inputSize: number, addNodes: (graph: GraphBuilder) => void): Graph {
  const graph = new GraphBuilder(inputSize)
  addNodes(graph)
  return graph
}

function withoutBias({ nodes }: Graph): Graph {
  return {
    nodes: nodes.map((node) =>
      node.kind === 'linear' ? { ...node, bias: new Float64Array(node.size) } : node,
    ),
  }
}

const ones = (length: number) => new Array<number>(length).fill(1)

describe('packing boundaries', () => {
  test('100 ones times an all-ones matrix, at every width from slots - 100 to slots + 1', () => {
    const slots = 256
    for (let width = slots - 100; width <= slots + 1; width++) {
      const graph = withoutBias(chain(100, [dense(width, 100)], () => 1))
      expect(runPacked(packGraph(graph, slots), ones(100))).toEqual(new Array(width).fill(100))
    }
  })

  test.each([1023, 1024, 1025, 1948, 2047, 2048, 2049, 4100])(
    'an input, a hidden layer and an output of width %i in 2048 slots',
    (width) => {
      const graph = chain(width, [identity(width), dense(7, width), dense(width, 7)])
      const input = randomValues(width, width)
      expect(runPacked(packGraph(graph, 2048), input)).toEqual(evaluateGraph(graph, input))
    },
  )
})

describe('shapes of graph', () => {
  const size = 50
  const SHAPES: Record<string, (graph: GraphBuilder) => void> = {
    'a square of the input': (g) => g.linear(3, [[g.product(0, 0), dense(3, size)]]),
    'the input times a layer': (g) => {
      const gate = g.linear(size, [[0, dense(size, size)]])
      g.linear(3, [[g.product(0, gate), dense(3, size)]])
    },
    'a product of layers with different patterns': (g) => {
      const left = g.linear(size, [[0, dense(size, size)]])
      const right = g.linear(size, [[0, identity(size)]])
      g.linear(3, [[g.product(left, right), dense(3, size)]])
    },
    'a layer times its own source': (g) => {
      const square = g.product(0, 0)
      const gate = g.linear(size, [[square, dense(size, size)]])
      g.linear(3, [[g.product(gate, square), dense(3, size)]])
    },
    'residual connections': (g) => {
      const first = g.linear(size, [[0, dense(size, size)]])
      const square = g.product(first, first)
      const second = g.linear(size, [
        [0, identity(size)],
        [square, dense(size, size)],
      ])
      g.linear(size, [
        [g.product(second, second), identity(size)],
        [square, identity(size)],
        [0, dense(size, size)],
      ])
    },
    'rows without entries': (g) => {
      const hidden = g.linear(size, [[0, range(size).map((row) => (row < 40 ? [] : [row]))]])
      g.linear(2, [[g.product(hidden, hidden), [[], range(size)]]])
    },
    'a constant output': (g) => g.linear(2, [[0, [[], []]]]),
  }

  test.each(Object.keys(SHAPES))('%s', (name) => {
    const graph = build(size, SHAPES[name])
    const input = randomValues(size, 3)
    const expected = evaluateGraph(graph, input)
    for (const slots of [8, 64, 2048]) {
      expect(runPacked(packGraph(graph, slots), input)).toEqual(expected)
    }
    expect(runSpread(spreadGraph(graph, 2), [input])).toEqual([expected])
  })

  test('stacked convolutions: 4 x 4 ones through 2 x 2 ones, a square, and 2 x 2 ones', () => {
    const layers = [4, 3].map((side) => convolution({ side, from: 1, to: 1, kernel: 2 }))
    const graph = withoutBias(chain(16, layers, () => 1))
    expect(runPacked(packGraph(graph, 2048), ones(16))).toEqual([64, 64, 64, 64])
  })

  test('a sum of 8 values needs no rotation key', () => {
    expect(countsOf(packGraph(chain(8, [dense(1, 8)]), 2048)).keys).toBe(0)
  })

  test('a square of the input takes one input ciphertext', () => {
    expect(packGraph(build(size, SHAPES['a square of the input']), 64).inputMap).toHaveLength(1)
  })
})

describe('refusals', () => {
  test('a tensor of too many ciphertexts', () => {
    const graph = chain(1, [dense(5000, 1), dense(1, 5000)])
    expect(() => packGraph(graph, 16)).toThrow(failure('MODEL_TOO_LARGE', /"linear 1"/))
  })

  test('an inner matrix that is scattered over too many diagonals', () => {
    const size = 40_000
    const random = seededRandom(5)
    const graph = build(size, (g) => {
      const scattered = range(size).map(() => [random(size / 2), size / 2 + random(size / 2)])
      const hidden = g.linear(size, [[g.product(0, 0), scattered]])
      // The product pins the rows to the input's order, so they can't follow their sources.
      g.linear(1, [[g.product(hidden, 1), dense(1, size)]])
    })
    expect(() => packGraph(graph, 32768)).toThrow(failure('MODEL_TOO_LARGE', /"linear 2"/))
  })

  test('a batch of too many ciphertexts', () => {
    const graph = build(2 ** 19 + 1, (g) => g.linear(1, [[g.product(0, 0), [[0]]]]))
    expect(() => spreadGraph(graph, 2048)).toThrow(failure('MODEL_TOO_LARGE', /"product 1"/))
  })

  test.each([0, 1, 3000, 2.5, Number.NaN, 2 ** 17])('%d slots', (slots) => {
    const graph = chain(2, [dense(1, 2)])
    expect(() => packGraph(graph, slots)).toThrow(failure('INVALID_ARGUMENT', /power of two/))
    expect(() => spreadGraph(graph, slots)).toThrow(failure('INVALID_ARGUMENT', /power of two/))
  })

  test('a packing for another sparsity pattern', () => {
    const packing = choosePacking(chain(2, [[[0], [1]]]), 16)
    expect(() => fillPacking(chain(2, [[[1], [0]]]), packing)).toThrow(
      failure('INVALID_ARGUMENT', /sparsity/),
    )
  })
})
