import { describe, expect, test } from 'vitest'
import { spreadGraph } from '../../../ts/compiler/layout/index.js'
import { chain, convolution, countsOf, dense, NETWORKS, packGraph, randomValues } from './graphs.js'
import { evaluateGraph, operandsOf, peakAlive, runPacked, runSpread } from './slot-simulator.js'

const BUDGETS = [
  { name: 'lola', keys: 11, rotations: 27, vectors: 37, steps: 70, alive: 240 },
  { name: 'lola-small', keys: 4, rotations: 12, vectors: 14, steps: 40, alive: 150 },
  { name: 'heman-mnist-demo', keys: 11, rotations: 16, vectors: 22, steps: 45, alive: 210 },
  { name: 'heman-cryptonets-square', keys: 11, rotations: 19, vectors: 26, steps: 55, alive: 250 },
] as const

describe.each(BUDGETS)('$name', (budget) => {
  const graph = NETWORKS[budget.name]()
  const images = [1, 2].map((seed) => randomValues(graph.nodes[0].size, seed))

  test('keeps its budget at 8192 slots', () => {
    const program = packGraph(graph, 8192)
    const counts = countsOf(program)
    expect(counts).toMatchObject({ inputs: 1, outputs: 1 })
    expect(counts.products).toBe(graph.nodes.filter((node) => node.kind === 'product').length)
    expect(counts.keys).toBeLessThanOrEqual(budget.keys)
    expect(counts.rotations).toBeLessThanOrEqual(budget.rotations)
    expect(counts.vectors).toBeLessThanOrEqual(budget.vectors)
    expect(program.steps.length).toBeLessThanOrEqual(budget.steps)
  })

  test('multiplies the input before it rotates, at 8192 slots', () => {
    const { steps } = packGraph(graph, 8192)
    const readers = steps.filter((step) => operandsOf(step).some((at) => steps[at].op === 'input'))
    expect(new Set(readers.map((step) => step.op))).toEqual(new Set(['dotVectors']))
  })

  test.each([2048, 4096, 8192, 16384, 32768])('is computed at %i slots', (slots) => {
    expect(runPacked(packGraph(graph, slots), images[0])).toEqual(evaluateGraph(graph, images[0]))
  })

  test('streams a batch through few ciphertexts', () => {
    const program = spreadGraph(graph, 2)
    expect(runSpread(program, images)).toEqual(images.map((image) => evaluateGraph(graph, image)))
    expect(peakAlive(program)).toBeLessThanOrEqual(budget.alive)
  })
})

test.each([
  ['lola', 4096, { reals: true }, [11, 40, 93]],
  ['lola', 8192, { denseInput: true }, [10, 44, 157]],
  ['heman-mnist-demo', 4096, { reals: true }, [11, 26, 44]],
  ['heman-mnist-demo', 8192, { denseInput: true }, [11, 33, 67]],
])('%s at %i slots with %j is computed within its budget', (name, slots, options, budget) => {
  const graph = NETWORKS[name]()
  const program = packGraph(graph, slots, options)
  const image = randomValues(784, 1)
  expect(runPacked(program, image, options.reals ? 1 : 2)).toEqual(evaluateGraph(graph, image))
  const { inputs, keys, rotations, vectors } = countsOf(program)
  expect(inputs).toBe(1)
  for (const [i, count] of [keys, rotations, vectors].entries()) {
    expect(count).toBeLessThanOrEqual(budget[i])
  }
})

test('rotations of one source stand together, so that they are hoisted', () => {
  const { steps } = packGraph(NETWORKS.lola(), 8192)
  const sources = steps.map((step) => (step.op === 'rotate' ? step.source : -1))
  const repeats = [...sources.keys()].filter(
    (at) => sources[at] >= 0 && sources.indexOf(sources[at]) < at,
  )
  expect(repeats).not.toEqual([])
  for (const at of repeats) expect(sources[at - 1]).toBe(sources[at])
})

describe('an inner convolution', () => {
  const side = 16
  const padded = (from: number, to: number) =>
    convolution({ side, from, to, kernel: 3, padding: 1 })

  test('takes one diagonal for each tap and channel, also with padding', () => {
    const graph = chain(side * side, [padded(1, 8), padded(8, 8), dense(1, 8 * side * side)])
    const program = packGraph(graph, 2048)
    const image = randomValues(side * side, 1)
    expect(runPacked(program, image)).toEqual(evaluateGraph(graph, image))
    // 16 for the first layer, 9 * 8 for the second (2048 as a dense matrix), 1, and 3 biases.
    expect(program.vectors.length).toBeLessThanOrEqual(16 + 9 * 8 + 1 + 3)
    expect(countsOf(program).products).toBe(2)
  })

  test('with a stride and an odd number of channels stays far from dense', () => {
    const graph = chain(784, [
      convolution({ side: 28, from: 1, to: 5, kernel: 5, stride: 2, padding: 1 }),
      convolution({ side: 13, from: 5, to: 50, kernel: 5, stride: 2 }),
      dense(10, 1250),
    ])
    const program = packGraph(graph, 8192)
    const image = randomValues(784, 1)
    expect(runPacked(program, image)).toEqual(evaluateGraph(graph, image))
    expect(program.vectors.length).toBeLessThanOrEqual(220)
    expect(countsOf(program).rotations).toBeLessThanOrEqual(55)
  })
})
