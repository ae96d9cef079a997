import { describe, expect, it } from 'vitest'
import { evaluateExact, evaluateFloat } from '../../ts/compiler/evaluate.js'
import { seededRandom } from '../../ts/compiler/random.js'
import {
  evaluateWithBigInts,
  input,
  linear,
  product,
  randomGraph,
  randomInteger,
} from './random-graphs.js'

// With y = (x0 + 2 x1 + 1, -x1): the sum y0^2 + 3 y1^2 - x0 + 0.5.
const graph = {
  nodes: [
    input(2),
    linear(
      {
        0: [
          [1, 2],
          [null, -1],
        ],
      },
      [1, 0],
    ),
    product(1, 1, 2),
    linear({ 0: [[-1, 0]], 2: [[1, 3]] }, [0.5]),
  ],
}

describe('evaluateFloat', () => {
  it('computes squares and sums of several terms', () => {
    expect([...evaluateFloat(graph, [0.5, 2])]).toEqual([5.5 ** 2 + 12])
  })

  it('refuses an input of another length', () => {
    expect(() => evaluateFloat(graph, [1, 2, 3])).toThrow(/3 elements.*takes 2/)
  })
})

describe('evaluateExact', () => {
  // The sizes reach every path: doubles, limbs, and weights too wide for limbs or for 53 bits.
  it.each([2, 8, 13, 26, 40, 50, 90])('equals BigInt arithmetic with %i-bit numbers', (bits) => {
    const random = seededRandom(bits)
    const whole = (): number =>
      randomInteger(random, -(2 ** bits), 2 ** bits) + randomInteger(random, -3, 3)
    for (let trial = 0; trial < 200; trial++) {
      const graph = randomGraph(random, whole)
      const point = Array.from({ length: graph.nodes[0].size }, whole)
      expect(evaluateExact(graph, point)).toEqual(evaluateWithBigInts(graph, point).at(-1))
    }
  })

  it('keeps the last bit just past 2^53', () => {
    const sum = { nodes: [input(2), linear({ 0: [[2, 1]] })] }
    expect(evaluateExact(sum, [2 ** 52, 1])).toEqual([2n ** 53n + 1n])
    const square = { nodes: [input(1), product(0, 0, 1), linear({ 1: [[1]] })] }
    expect(evaluateExact(square, [94_906_267])).toEqual([94_906_267n ** 2n])
  })

  it('names an input element that is not whole', () => {
    const sum = { nodes: [input(2), linear({ 0: [[1, 1]] })] }
    expect(() => evaluateExact(sum, [1, 1.5])).toThrow(/element 1 must be a whole number/)
  })
})
