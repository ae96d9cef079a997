import { expect, test } from 'vitest'
import { evaluateLayers } from '../../../../ts/compiler/evaluate-layers.js'
import { buildMatrix } from '../../../../ts/compiler/sparse-matrix.js'
import { runInClear } from '../../../../ts/protocols/inference/interactive/clear.js'
import {
  checkParameters,
  formatsOf,
} from '../../../../ts/protocols/inference/interactive/network.js'
import { quantizeLayers } from '../../../../ts/protocols/inference/interactive/quantize/quantize.js'
import { DEFAULT_WIDTHS } from '../../../../ts/protocols/inference/interactive/quantize/widths.js'
import { pointwiseAxis } from '../../../../ts/runtime/convolution.js'
import { Random } from '../../../support/random.js'
import { randomGraph } from './random-graphs.js'
import { connect } from './support.js'

const inputsOf = (seed: number, count: number, most = 1) => {
  const random = new Random(seed)
  return Array.from({ length: count }, () => Float64Array.from(random.floats(32, -most, most)))
}

function quantize(graph, options = {}) {
  const target = {
    ...DEFAULT_WIDTHS,
    inputShape: [1, graph.inputSize],
    range: [-1, 1] as const,
    samples: [],
    ...options,
  }
  const model = quantizeLayers(graph, target)
  const { network, parameters, inputScale, outputScale } = model
  const formats = formatsOf(network)
  for (const [at, step] of network.steps.entries())
    checkParameters(step, formats[step.sources[0]], parameters[at])
  const encode = (input) =>
    Float64Array.from(input, (value: number) => Math.round(value * inputScale))
  const run = (input) =>
    [...runInClear(network, parameters, encode(input))].map((value) => value / outputScale)
  return { ...model, encode, run }
}

/** The worst error, as a share of the largest output. */
function errorOf(graph, { run }, inputs): number {
  const expected = inputs.flatMap((input) => [...(evaluateLayers(graph, input).at(-1) ?? [])])
  const errors = inputs.flatMap(run).map((value, at) => Math.abs(value - expected[at]))
  return Math.max(...errors) / Math.max(1e-9, ...expected.map(Math.abs))
}

const dense = (source: number, weights: number[][], biases = weights.map(() => 0)) => ({
  kind: 'linear',
  name: 'dense',
  source,
  shape: {
    inputChannels: weights[0].length,
    outputChannels: weights.length,
    groups: 1,
    rows: pointwiseAxis(1),
    columns: pointwiseAxis(1),
  },
  weights: Float64Array.from(weights.flat()),
  biases: Float64Array.from(biases),
})
const clip = (source: number, least = 0, most = Infinity) => ({
  kind: 'clip',
  name: 'clip',
  source,
  least,
  most,
})
const mix = (sources: number[], factors: number[]) => ({
  kind: 'mix',
  name: 'mix',
  sources,
  matrix: buildMatrix(1, factors.length, factors.length, (_, put) => {
    for (const [at, factor] of factors.entries()) put(at, factor)
  }),
})

test('random graphs agree with their float evaluation, on inputs other than the samples', () => {
  const errors = Array.from({ length: 60 }, (_, seed) => {
    const graph = randomGraph(seed)
    const model = quantize(graph, { samples: seed % 10 === 0 ? [] : inputsOf(seed, 12) })
    return errorOf(graph, model, inputsOf(-seed - 2, 4))
  })
  expect(Math.max(...errors)).toBeLessThan(0.02)
  expect(errors.toSorted((x, y) => x - y)[30]).toBeLessThan(0.001)
})

test('the public network is the same for any weights, bounds and samples', () => {
  for (let seed = 0; seed < 20; seed++) {
    const first = quantize(randomGraph(seed, 1), { samples: inputsOf(1, 8) })
    const second = quantize(randomGraph(seed, 2), { samples: inputsOf(2, 9, 0.01) })
    expect(JSON.stringify(second.network)).toBe(JSON.stringify(first.network))
    expect(second.inputScale).toBe(first.inputScale)
    expect(Math.log2(second.outputScale) % 1).toBeCloseTo(0, 14)
  }
})

test.each([3, 14, 27])('the protocol gives the clear numbers of random graph %i', async (seed) => {
  const { network, parameters, encode, run, outputScale } = quantize(randomGraph(seed), {
    samples: inputsOf(1, 8),
  })
  const parties = await connect(
    network.input,
    network.steps.map((step, at) => ({ ...step, parameters: parameters[at] })),
  )
  const [input] = inputsOf(2, 1)
  expect(await parties.run(encode(input))).toEqual(
    run(input).map((value) => value * outputScale + 0),
  )
})

test('the widest and the narrowest widths keep the promises of the steps', () => {
  for (let seed = 0; seed < 12; seed++) {
    const [graph, samples] = [randomGraph(seed), inputsOf(seed, 8)]
    const wide = quantize(graph, { samples, activationBits: 22, weightBits: 16 })
    const narrow = quantize(graph, { samples, activationBits: 8, weightBits: 1 })
    expect(errorOf(graph, wide, samples)).toBeLessThan(1e-4)
    expect(narrow.precision.maxError).toBeGreaterThan(wide.precision.maxError)
  }
})

test('samples leave four times their room, and an input past it is an error', () => {
  const graph = { inputSize: 1, layers: [dense(0, [[3]]), clip(1), dense(2, [[1]])] }
  const { run } = quantize(graph, { samples: Array(8).fill(Float64Array.of(0.1)) })
  expect(run([0.39])[0]).toBeCloseTo(1.17, 3)
  expect(run([-1])).toEqual([0])
  expect(() => run([0.41])).toThrow(expect.objectContaining({ code: 'OVERFLOW' }))
})

test('a proved range takes no headroom, and holds at the corners', () => {
  const graph = { inputSize: 2, layers: [dense(0, [[3, -2]], [1]), clip(1), dense(2, [[1]])] }
  const { network, parameters, encode, run } = quantize(graph)
  const [hidden] = runInClear(
    { ...network, steps: network.steps.slice(0, 2) },
    parameters,
    encode([1, -1]),
  )
  expect(hidden).toBeGreaterThan(0.85 * 2 ** 15)
  expect(run([1, -1])[0]).toBeCloseTo(6, 2)
})

test('overflows on generated inputs are counted', () => {
  // The 128th power of a sum has a long tail.
  const squares = Array.from({ length: 7 }, (_, at) => ({
    kind: 'square',
    name: 'square',
    source: at + 1,
  }))
  const graphs = [1, 2, 3, 4].map((seed) => ({
    inputSize: 32,
    layers: [dense(0, [[...inputsOf(seed, 1)[0]]]), ...squares],
  }))
  const agreements = graphs.map((graph) => quantize(graph).precision.agreement)
  expect(agreements[0]).toMatchObject({ inputs: 200, sameClass: null })
  expect(agreements.some((agreement) => Number(agreement?.overflows) > 0)).toBe(true)
})

test.each([
  ['no layer', [], 0.5],
  ['zero weights', [dense(0, [[0]]), clip(1), dense(2, [[0]])], 0],
  ['a dead ReLU', [dense(0, [[1]], [-9]), clip(1), dense(2, [[5]], [2])], 2],
  ['a huge bias', [dense(0, [[1]], [1e9]), clip(1)], 1e9],
  ['tiny weights', [dense(0, [[1e-20]]), clip(1), dense(2, [[1e20]])], 0.5],
  ['bounds past all values', [clip(0, 50, 60)], 50],
  ['bounds that never matter', [clip(0, -3e38, 3e38)], 0.5],
  ['crossed bounds', [clip(0, 7, -2)], -2],
  [
    'a residual branch with a large gain',
    [dense(0, [[1]]), dense(1, [[1000]]), mix([1, 2], [1, 1])],
    500.5,
  ],
  [
    'divisors with no small multiple',
    [mix([0, 0, 0], [1 / 101, 1 / 103, 1 / 107])],
    (1 / 101 + 1 / 103 + 1 / 107) / 2,
  ],
  ['linear layers in a row', [0, 1, 2, 3, 4].map((at) => dense(at, [[3]])), 121.5],
])('%s', (_, layers, expected) => {
  const [output] = quantize({ inputSize: 1, layers }).run([0.5])
  expect(Math.abs(output - expected)).toBeLessThanOrEqual(1e-3 * Math.abs(expected))
})

test('values past a double, and too many steps, are refused', () => {
  const huge = [0, 1].map((at) => dense(at, [[1e200]]))
  expect(() => quantize({ inputSize: 1, layers: [...huge, clip(2)] })).toThrow(/grow past/)
  const many = Array.from({ length: 2001 }, (_, at) => clip(at))
  expect(() => quantize({ inputSize: 1, layers: many })).toThrow(/more than 2000 steps/)
})
