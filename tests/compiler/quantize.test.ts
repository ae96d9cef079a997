import { describe, expect, it } from 'vitest'
import { evaluateFloat } from '../../ts/compiler/evaluate.js'
import type { Graph } from '../../ts/compiler/graph.js'
import { canBeLossless, type Quantized, Quantizer } from '../../ts/compiler/quantize/index.js'
import type { InputOptions, Range } from '../../ts/compiler/quantize/types.js'
import { between, seededRandom } from '../../ts/compiler/random.js'
import { largestMagnitude } from '../../ts/compiler/vectors.js'
import { escapes, run } from './quantized.js'
import {
  corners,
  input,
  linear,
  pick,
  product,
  type Rows,
  randomGraph,
  randomInteger,
  randomPoint,
} from './random-graphs.js'

const RANGES: readonly Range[] = [
  [0, 1],
  [-1, 1],
  [-3, -1],
  [100, 101],
  [0, 255],
  [-Math.SQRT1_2, Math.E],
]

type QuantizeOptions = InputOptions & { readonly maxMagnitude: bigint }

function quantize(graph: Graph, options: QuantizeOptions): Quantized | null {
  return new Quantizer(graph, options).within(options.maxMagnitude)
}

function mustFit(graph: Graph, options: QuantizeOptions): Quantized {
  const quantized = quantize(graph, options)
  if (!quantized) throw new Error('Nothing fits')
  return quantized
}

function worstError(graph: Graph, quantized: Quantized, point: readonly number[]): number {
  const expected = evaluateFloat(graph, point)
  return largestMagnitude(run(quantized, point).map((value, i) => value - expected[i]))
}

/** The graph with every weight and bias replaced by whether it is whole. */
function outline({ nodes }: Graph, isWhole: (value: number) => boolean): unknown[] {
  return nodes.map((node) =>
    node.kind !== 'linear'
      ? node
      : {
          ...node,
          bias: Array.from(node.bias, isWhole),
          terms: node.terms.map(({ source, matrix }) => ({
            source,
            ...matrix,
            value: Array.from(matrix.value, isWhole),
          })),
        },
  )
}

describe('quantize on random graphs', () => {
  it.each([24n, 50n, 100n])('keeps the pattern and the bound at %d bits', (bits) => {
    const random = seededRandom(Number(bits))
    const maxMagnitude = 2n ** bits - 1n
    let fitted = 0
    for (let trial = 0; trial < 60; trial++) {
      const graph = randomGraph(random, () => between(random, -1, 1) * 10 ** between(random, -2, 2))
      const range = pick(random, RANGES)
      // Samples from a corner of the range must not shrink the bound.
      const narrow: Range = [range[0], range[0] + (range[1] - range[0]) / 4]
      const samples =
        trial % 2 ? [] : Array.from({ length: 20 }, () => randomPoint(random, graph, narrow))
      const quantized = quantize(graph, { range, maxMagnitude, samples })
      if (!quantized) continue
      fitted++
      expect(outline(quantized.graph, Number.isInteger)).toEqual(outline(graph, () => true))
      expect(quantized.bound).toBeLessThanOrEqual(maxMagnitude)
      expect(escapes(random, quantized, range)).toEqual([])
    }
    expect(fitted).toBeGreaterThan(45)
  })

  // An error halves with every 11 bits, or fewer, in graphs two products deep.
  it.each([
    [100n, 1e-2],
    [200n, 2e-5],
    [2000n, 1e-9],
  ])('is precise over the whole range at %d bits', (bits, share) => {
    const random = seededRandom(Number(bits))
    for (let trial = 0; trial < 80; trial++) {
      const graph = randomGraph(random, () => between(random, -1, 1))
      const range = pick(random, RANGES)
      const quantized = mustFit(graph, { range, maxMagnitude: 2n ** bits })
      const points = [
        ...corners(graph, range),
        ...Array.from({ length: 20 }, () => randomPoint(random, graph, range)),
      ]
      const size = Math.max(...points.map((point) => largestMagnitude(evaluateFloat(graph, point))))
      const error = Math.max(...points.map((point) => worstError(graph, quantized, point)))
      expect(error).toBeLessThan(share * size)
    }
  })

  it.each([1, 16])('is exact on whole inputs when weights are multiples of 1/%i', (denominator) => {
    const random = seededRandom(denominator)
    for (let trial = 0; trial < 60; trial++) {
      const graph = randomGraph(random, () => pick(random, [-5, -2, -1, 1, 3, 4]) / denominator)
      const range = pick<Range>(random, [
        [0, 1],
        [-3, 4],
        [2, 9],
        [-0.5, 2.25],
      ])
      const quantized = mustFit(graph, { range, maxMagnitude: 2n ** 66n })
      const whole = Array.from({ length: graph.nodes[0].size }, () =>
        randomInteger(random, Math.ceil(range[0]), Math.floor(range[1])),
      )
      for (const point of [whole, ...corners(graph, range)]) {
        expect(worstError(graph, quantized, point)).toBe(0)
      }
    }
  })
})

describe('quantize', () => {
  const parabola = {
    nodes: [input(1), product(0, 0, 1), linear({ 0: [[Math.PI]], 1: [[-Math.E]] }, [0.1])],
  }
  const sum = { nodes: [input(2), linear({ 0: [[1, 1]] })] }

  it('fills the limit to the last unit', () => {
    const quantized = mustFit(sum, { range: [0, 400_000], maxMagnitude: 800_000n })
    expect(quantized).toMatchObject({ bound: 800_000n, lossless: true })
    expect(run(quantized, [400_000, 399_999])).toEqual([799_999])
  })

  it('sums 4x4 ones through two 2x2 kernels of ones to exactly 16', () => {
    const kernel = (side: number): Rows =>
      Array.from({ length: (side - 1) ** 2 }, (_, at) => {
        const first = at + Math.floor(at / (side - 1))
        const taps = [first, first + 1, first + side, first + side + 1]
        return Array.from({ length: side ** 2 }, (_, pixel) => (taps.includes(pixel) ? 1 : null))
      })
    const [first, second] = [kernel(4), kernel(3)]
    const fused = second.map((row) =>
      first[0].map((_, pixel) => row.filter((weight, at) => weight && first[at][pixel]).length),
    )
    const graph = { nodes: [input(16), linear({ 0: fused })] }
    const quantized = mustFit(graph, { range: [0, 1], maxMagnitude: 32_768n })
    expect(run(quantized, new Array(16).fill(1))).toEqual([16, 16, 16, 16])
  })

  it('rounds whole weights too when they do not fit', () => {
    const quantized = mustFit(sum, { range: [0, 400_000], maxMagnitude: 32_768n })
    expect(quantized.bound).toBeLessThanOrEqual(32_768n)
    expect(quantized.lossless).toBe(false)
    // Only the two inputs are rounded, by half a step each: the weights stay equal.
    expect(worstError(sum, quantized, [123_456, 300_000])).toBeLessThan(1.2 / quantized.input.scale)
    expect(quantized.relativeError).toBeLessThan(0.005)
    expect(canBeLossless(sum, [0, 400_000])).toBe(true)
    expect(canBeLossless(parabola, [0, 400_000])).toBe(false)
  })

  it('keeps whole numbers and decimal ends exact together', () => {
    const quantized = mustFit(sum, { range: [-0.3, 9.9], maxMagnitude: 32_768n })
    expect(run(quantized, [7, 9])).toEqual([16])
    expect(run(quantized, [-0.3, 9.9])).toEqual([9.6])
  })

  it.each(RANGES)('puts both ends of [%d, %d] on whole numbers', (low, high) => {
    const graph = { nodes: [input(2), linear({ 0: [[0.123, -0.789]] }, [0.4])] }
    const { offset, scale } = mustFit(graph, { range: [low, high], maxMagnitude: 32_768n }).input
    for (const end of [low, high]) {
      expect((end - offset) * scale).toBeCloseTo(Math.round((end - offset) * scale), 9)
    }
  })

  it('reports the worst and the median error on the samples', () => {
    const samples = [[0.31], [0.57], [0.83]]
    const quantized = mustFit(parabola, { range: [0, 1], maxMagnitude: 32_768n, samples })
    const errors = samples.map((sample) => worstError(parabola, quantized, sample))
    const shares = errors.map(
      (error, n) => error / Math.abs(evaluateFloat(parabola, samples[n])[0]),
    )
    expect(quantized.maxError).toBeGreaterThan(0)
    expect(quantized.maxError).toBe(Math.max(...errors))
    expect(quantized.relativeError).toBe(shares.sort((a, b) => a - b)[1])
  })

  it('gives the same result every time', () => {
    const options = { range: [-2, 1], maxMagnitude: 2n ** 30n } as const
    expect(mustFit(parabola, options)).toEqual(mustFit(parabola, options))
  })

  it('gives the same results for several limits from one Quantizer', () => {
    const random = seededRandom(5)
    for (let trial = 0; trial < 10; trial++) {
      const graph = randomGraph(random, () => between(random, -1, 1))
      const quantizer = new Quantizer(graph, { range: [0, 1] })
      for (const maxMagnitude of [2n ** 50n, 2n ** 90n, 2n ** 50n]) {
        expect(quantizer.within(maxMagnitude)).toEqual(
          mustFit(graph, { range: [0, 1], maxMagnitude }),
        )
      }
    }
  })

  it('handles outputs that are always zero, and a range of one value', () => {
    const silenced = {
      nodes: [input(1), linear({ 0: [[0.3]] }), product(1, 1, 1), linear({ 2: [[0]] })],
    }
    const quantized = mustFit(silenced, { range: [0, 1], maxMagnitude: 32_768n })
    expect(run(quantized, [0.7])).toEqual([0])
    expect(quantized.relativeError).toBe(0)
    const constant = mustFit(parabola, { range: [0.7, 0.7], maxMagnitude: 2n ** 40n })
    expect(worstError(parabola, constant, [0.7])).toBeLessThan(1e-9)
  })

  it('returns null when nothing meaningful fits', () => {
    const difference = { nodes: [input(4), linear({ 0: [[0.7, -0.6, 0.8, -0.9]] })] }
    expect(quantize(difference, { range: [-1, 1], maxMagnitude: 1n })).toBeNull()
    expect(quantize(difference, { range: [-1, 1], maxMagnitude: 0n })).toBeNull()
    expect(quantize(parabola, { range: [0, 1e200], maxMagnitude: 2n ** 60n })).toBeNull()
  })

  it.each<[Partial<QuantizeOptions>, RegExp]>([
    [{ range: [1, 0] }, /the lesser first/],
    [{ range: [0, Number.NaN] }, /two finite numbers/],
    [{ inputShape: [1, 3] }, /1x3/],
    [{ samples: [[0, 1], [1]] }, /1 elements.*takes 2/],
    [
      {
        samples: [
          [0, 1],
          [0.5, Number.NaN],
        ],
      },
      /Element 1 of sample 1/,
    ],
    [{ samples: [[2, 0]] }, /Element 0 of sample 0/],
  ])('refuses %j', (options, message) => {
    expect(() => quantize(sum, { range: [0, 1], maxMagnitude: 1000n, ...options })).toThrow(message)
  })
})
