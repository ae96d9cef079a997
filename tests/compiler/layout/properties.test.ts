import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import type { Graph } from '../../../ts/compiler/graph.js'
import {
  choosePacking,
  fillPacking,
  type PackingOptions,
  spreadGraph,
} from '../../../ts/compiler/layout/index.js'
import type { PackedProgram, SlotProgram } from '../../../ts/compiler/slot-program.js'
import { countsOf, packGraph, randomValues, range } from './graphs.js'
import { graphRecipes } from './random-graphs.js'
import {
  evaluateGraph,
  operandsOf,
  replyTo,
  runPacked,
  runSpread,
  unusedSteps,
} from './slot-simulator.js'

const runs = (numRuns: number) => ({ seed: 2019, numRuns })
const powersOfTwo = (min: number, max: number) => fc.integer({ min, max }).map((bits) => 2 ** bits)

/** The most linear nodes on a path through the graph. */
function linearDepth({ nodes }: Graph): number {
  const depths: number[] = []
  for (const node of nodes) {
    if (node.kind === 'input') depths.push(0)
    else if (node.kind === 'product') depths.push(Math.max(depths[node.left], depths[node.right]))
    else depths.push(1 + Math.max(0, ...node.terms.map(({ source }) => depths[source])))
  }
  return depths[depths.length - 1]
}

/** The most multiplications by plaintext vectors on a path through the program. */
function plaintextDepth({ steps }: SlotProgram): number {
  const depths: number[] = []
  for (const step of steps) {
    const before = Math.max(0, ...operandsOf(step).map((operand) => depths[operand]))
    depths.push(before + (step.op === 'dotVectors' ? 1 : 0))
  }
  return Math.max(...depths)
}

/** Everything in a program but the values of weights and biases. */
function structureOf(program: SlotProgram): string {
  return JSON.stringify(program, (key, value) =>
    ['values', 'factors', 'value'].includes(key) ? undefined : value,
  )
}

/** Each output is read from one slot, and every slot holds an output or zero. */
function expectOutputsAlone(program: PackedProgram, input: number[], outputs: number[]): void {
  const mapped = program.outputMap.flatMap((map) => [...map]).filter((element) => element >= 0)
  expect(mapped.toSorted((x, y) => x - y)).toEqual(range(outputs.length))
  const allowed = new Set([0, ...outputs])
  const slots = replyTo(program, input, 1).flatMap((reply) => [...reply])
  expect(slots.filter((value) => !allowed.has(value))).toEqual([])
}

/** The input is cut into ciphertexts, or repeated from each multiple of a power of two. */
function expectOwnOrder({ inputMap, slots }: PackedProgram, size: number): void {
  const period = Math.min(slots, 2 ** Math.ceil(Math.log2(size)))
  const parts = range(Math.ceil(size / period)).map((part) =>
    range(slots)
      .map((slot) => part * period + (slot % period))
      .map((element) => (element < size ? element : -1)),
  )
  const sent = inputMap.map((map) => [...map])
  // A part that nothing reads is not sent.
  expect(sent).toEqual(parts.filter(([first]) => sent.some((map) => map[0] === first)))
}

describe.each([{}, { reals: true }, { denseInput: true }, { reals: true, denseInput: true }])(
  'packGraph with %j on random graphs',
  (options: PackingOptions) => {
    const rowCount = options.reals ? 1 : 2
    const isPlain = Object.keys(options).length === 0

    test.each([
      { maxSize: 12, slots: powersOfTwo(1, 5), numRuns: isPlain ? 600 : 300 },
      { maxSize: 40, slots: powersOfTwo(3, 9), numRuns: isPlain ? 300 : 100 },
      { maxSize: 150, slots: powersOfTwo(6, 11), numRuns: isPlain ? 40 : 15 },
    ])('computes the graph, for tensors of up to $maxSize', ({ maxSize, slots, numRuns }) => {
      const property = fc.property(
        graphRecipes(maxSize),
        slots,
        fc.nat(),
        (recipe, count, seed) => {
          const graph = recipe()
          const program = packGraph(graph, count, options)
          const input = randomValues(graph.nodes[0].size, seed)
          const expected = evaluateGraph(graph, input)
          expect(runPacked(program, input, rowCount)).toEqual(expected)
          expect(countsOf(program).keys).toBeLessThan(2 * Math.log2(count))
          // Clearing the spare slots takes one more.
          expect(plaintextDepth(program)).toBeLessThanOrEqual(
            linearDepth(graph) + (options.reals ? 1 : 0),
          )
          expect(unusedSteps(program)).toEqual([])
          if (options.reals) expectOutputsAlone(program, input, expected)
          if (options.denseInput) expectOwnOrder(program, input.length)
        },
      )
      fc.assert(property, runs(numRuns))
    })

    test('has the same structure when every weight is zero', () => {
      const property = fc.property(graphRecipes(20), powersOfTwo(2, 7), (recipe, slots) => {
        const [zeros, others] = [recipe(() => 0), recipe()].map((graph) =>
          packGraph(graph, slots, options),
        )
        expect(structureOf(zeros)).toBe(structureOf(others))
      })
      fc.assert(property, runs(isPlain ? 100 : 40))
    })
  },
)

test('one packing takes other weights, also beyond 2^53', () => {
  const property = fc.property(graphRecipes(20), powersOfTwo(2, 7), (recipe, slots) => {
    let count = 0
    const graph = recipe(() => (-1) ** count * ++count * 2 ** 70)
    const program = fillPacking(graph, choosePacking(recipe(), slots))
    const input = randomValues(graph.nodes[0].size, slots)
    expect(runPacked(program, input)).toEqual(evaluateGraph(graph, input))
  })
  fc.assert(property, runs(100))
})

describe('spreadGraph on random graphs', () => {
  test.each([12, 120])('computes the graph in every slot, for tensors of up to %i', (maxSize) => {
    const property = fc.property(graphRecipes(maxSize), (recipe) => {
      const graph = recipe()
      const program = spreadGraph(graph, 4)
      const images = range(4).map((seed) => randomValues(graph.nodes[0].size, seed))
      expect(runSpread(program, images)).toEqual(images.map((image) => evaluateGraph(graph, image)))
      expect(['input', 'dotScalars', 'addScalar', 'multiply']).toEqual(
        expect.arrayContaining([...new Set(program.steps.map((step) => step.op))]),
      )
      expect(unusedSteps(program)).toEqual([])
    })
    fc.assert(property, runs(200))
  })

  test('has the same structure when every weight is zero', () => {
    const property = fc.property(graphRecipes(50), (recipe) => {
      const zeros = recipe(() => 0)
      expect(structureOf(spreadGraph(zeros, 4))).toBe(structureOf(spreadGraph(recipe(), 4)))
    })
    fc.assert(property, runs(50))
  })
})
