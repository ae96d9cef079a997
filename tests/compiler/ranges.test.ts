import { describe, expect, it } from 'vitest'
import { evaluateNodes } from '../../ts/compiler/evaluate.js'
import type { Graph } from '../../ts/compiler/graph.js'
import type { Range } from '../../ts/compiler/quantize/types.js'
import { between, seededRandom } from '../../ts/compiler/random.js'
import { proveRanges } from '../../ts/compiler/ranges.js'
import {
  climb,
  corners,
  evaluateWithBigInts,
  input,
  linear,
  pick,
  product,
  randomGraph,
  randomInteger,
} from './random-graphs.js'

const RANGES: readonly Range[] = [
  [0, 1],
  [-3, 3],
  [-9, -2],
  [-1, 6],
  [1000, 1004],
]

function outputRange(graph: Graph, range: Range): number[] {
  const { low, high } = proveRanges(graph, range, { whole: true })[graph.nodes.length - 1]
  return [low[0] + 0, high[0] + 0]
}

describe('proveRanges', () => {
  it('is exact for a linear map', () => {
    const graph = { nodes: [input(3), linear({ 0: [[2, -3, 0]] }, [5])] }
    expect(outputRange(graph, [-1, 400_000])).toEqual([-1_199_997, 800_008])
  })

  it('knows that a square is not negative', () => {
    const graph = { nodes: [input(1), product(0, 0, 1), linear({ 1: [[1]] })] }
    expect(outputRange(graph, [-2, 3])).toEqual([0, 9])
    expect(outputRange(graph, [-5, -2])).toEqual([4, 25])
  })

  it('lets terms cancel where intervals would add them up', () => {
    // (10 + s)^2 + (10 - s)^2 = 200 + 2 s^2 with s = x0 + x1. Intervals give 2 * 12^2 = 288.
    const graph = {
      nodes: [
        input(2),
        linear(
          {
            0: [
              [1, 1],
              [-1, -1],
            ],
          },
          [10, 10],
        ),
        product(1, 1, 2),
        linear({ 2: [[1, 1]] }),
      ],
    }
    expect(outputRange(graph, [-1, 1])[1]).toBe(208)
  })

  it('covers what doubles round away', () => {
    const graph = { nodes: [input(2), linear({ 0: [[1, -(2 ** 60)]] }, [2 ** 60])] }
    const [low, high] = outputRange(graph, [1, 1])
    expect(low).toBeLessThanOrEqual(1)
    expect(high).toBeGreaterThanOrEqual(1)
  })

  it('gives infinite bounds, not NaN, where doubles overflow', () => {
    const graph = {
      nodes: [input(2), product(0, 0, 2), product(1, 1, 2), linear({ 2: [[1, -1]] })],
    }
    expect(outputRange(graph, [1e200, 1e201])).toEqual([-Infinity, Infinity])
  })

  it.each([3, 30, 70])('holds exactly at every node with %i-bit weights', (bits) => {
    const random = seededRandom(bits)
    for (let trial = 0; trial < 150; trial++) {
      const graph = randomGraph(random, () => randomInteger(random, -(2 ** bits), 2 ** bits))
      const range = pick(random, RANGES)
      const ranges = proveRanges(graph, range, { whole: true })
      const inner = Array.from({ length: 20 }, () =>
        Array.from({ length: graph.nodes[0].size }, () => randomInteger(random, ...range)),
      )
      const escapes = [...corners(graph, range), ...inner].filter((point) =>
        evaluateWithBigInts(graph, point).some((values, node) =>
          values.some((value, i) => value < ranges[node].low[i] || value > ranges[node].high[i]),
        ),
      )
      expect(escapes).toEqual([])
    }
  })

  it('holds for real numbers at the worst inputs that hill climbing finds', () => {
    const random = seededRandom(1)
    for (let trial = 0; trial < 150; trial++) {
      const graph = randomGraph(random, () => between(random, -1, 1))
      const range = pick(random, RANGES)
      proveRanges(graph, range).forEach(({ low, high }, node) => {
        const element = randomInteger(random, 0, low.length - 1)
        const extreme = (sign: number): number =>
          evaluateNodes(graph, climb(random, graph, range, { node, element, sign }))[node][element]
        expect(extreme(-1)).toBeGreaterThanOrEqual(low[element])
        expect(extreme(1)).toBeLessThanOrEqual(high[element])
      })
    }
  })
})
