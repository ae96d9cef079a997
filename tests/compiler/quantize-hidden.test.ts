import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { evaluateExact, evaluateFloat } from '../../ts/compiler/evaluate.js'
import type { Graph, GraphNode } from '../../ts/compiler/graph.js'
import { encodeInput, type Quantized, quantizeHidden } from '../../ts/compiler/quantize/index.js'
import { median } from '../../ts/compiler/quantize/measure.js'
import type { Range } from '../../ts/compiler/quantize/types.js'
import { between, seededRandom } from '../../ts/compiler/random.js'
import { largestMagnitude } from '../../ts/compiler/vectors.js'
import { readModel } from '../../ts/formats/onnx/index.js'
import { failure } from '../support/errors.js'
import { argmax, testDigits, toInput } from '../support/mnist.js'
import { escapes, run } from './quantized.js'
import {
  input,
  linear,
  pick,
  product,
  randomGraph,
  randomInteger,
  randomPoint,
} from './random-graphs.js'

const RANGES: readonly Range[] = [
  [0, 1],
  [-1, 1],
  [-0.4242, 2.8215],
  [-Math.SQRT1_2, Math.E],
]

/** Dense layers of these sizes, with a square between each two. */
function network(sizes: readonly number[], weight: () => number): Graph {
  const nodes: GraphNode[] = [input(sizes[0])]
  sizes.slice(1).forEach((size, layer) => {
    if (layer > 0) nodes.push(product(nodes.length - 1, nodes.length - 1, sizes[layer]))
    const rows = Array.from({ length: size }, () => Array.from({ length: sizes[layer] }, weight))
    nodes.push(linear({ [nodes.length - 1]: rows }, Array.from({ length: size }, weight)))
  })
  return { nodes }
}

function seenByClient({ input, outputScale, bound }: Quantized): unknown {
  return { input, outputScale, bound }
}

function shareOfError(graph: Graph, quantized: Quantized, point: ArrayLike<number>): number {
  const expected = evaluateFloat(graph, point)
  const errors = run(quantized, point).map((value, i) => value - expected[i])
  return largestMagnitude(errors) / largestMagnitude(expected)
}

describe('what a client sees of a hidden model', () => {
  describe.each([
    { sizes: [12, 3], small: 0.1 },
    { sizes: [12, 8, 3], small: 0.1 },
    // Two squares raise the factor to the seventh power, and a tenth often needs the next level.
    { sizes: [12, 8, 6, 3], small: 0.25 },
  ])('with layers of $sizes', ({ sizes, small }) => {
    it.each(RANGES)('is the same for any weights on [%d, %d]', (...range) => {
      const random = seededRandom(sizes.length)
      const uniform = (): number => between(random, -1, 1)
      const zero = quantizeHidden(
        network(sizes, () => 0),
        { range },
      )
      expect(run(zero, new Array(12).fill(range[1]))).toEqual([0, 0, 0])
      for (const weight of [
        uniform,
        () => small * uniform(),
        () => 4 * uniform(),
        () => random(),
        () => (random() < 0.6 ? 0 : uniform()),
        () => randomInteger(random, -2, 2),
      ]) {
        const graph = network(sizes, weight)
        const quantized = quantizeHidden(graph, { range })
        expect(seenByClient(quantized)).toEqual(seenByClient(zero))
        const points = Array.from({ length: 21 }, () => randomPoint(random, graph, range))
        const shares = points.map((point) => shareOfError(graph, quantized, point))
        expect(median(shares)).toBeLessThan(0.03)
      }
    })
  })

  const range: Range = [0, 1]

  it('is the same for a tenth of the weights around two squares, given a tolerance', () => {
    const random = seededRandom(0)
    const seen = (size: number): unknown => {
      const graph = network([12, 8, 6, 3], () => size * between(random, -1, 1))
      return seenByClient(quantizeHidden(graph, { range, tolerance: 5 }))
    }
    for (let trial = 0; trial < 10; trial++) expect(seen(0.1)).toEqual(seen(1))
  })

  const line = (slope: number): Graph => ({
    nodes: [input(2), linear({ 0: [[slope, -slope / Math.PI]] })],
  })
  const usual = quantizeHidden(line(0.7), { range })

  it("doesn't depend on the samples", () => {
    const quantized = quantizeHidden(line(0.7), { range, samples: [[0.01, 0.5]] })
    expect(seenByClient(quantized)).toEqual(seenByClient(usual))
  })

  it.each([
    [0.99 * 2 ** 32, 32n],
    [1.01 * 2 ** 32, 64n],
    [0.99 * 2 ** 64, 64n],
    [1.01 * 2 ** 64, 96n],
  ])('puts outputs up to %d in the class of %d bits', (slope, bits) => {
    expect(seenByClient(quantizeHidden(line(slope), { range }))).toEqual({
      input: usual.input,
      outputScale: usual.outputScale,
      bound: BigInt(usual.outputScale) << bits,
    })
  })

  it('steps to the same finer scales for a tolerance as for tiny weights', () => {
    const met = quantizeHidden(line(0.7), { range, tolerance: usual.maxError })
    expect(seenByClient(met)).toEqual(seenByClient(usual))

    const tolerance = usual.maxError / 2
    const finer = quantizeHidden(line(0.7), { range, tolerance })
    expect(finer.maxError).toBeLessThanOrEqual(tolerance)
    expect(finer.outputScale / usual.outputScale).toBe(2 ** 26)

    const tiny = quantizeHidden(line(1e-9), { range })
    expect(seenByClient(tiny)).toEqual(seenByClient(finer))
    expect(shareOfError(line(1e-9), tiny, [0.9, 0.2])).toBeLessThan(0.01)
  })
})

describe('quantizeHidden', () => {
  it('covers extreme inputs with its bound, in every size class', () => {
    const random = seededRandom(1)
    const classes = new Set<bigint>()
    for (let trial = 0; trial < 100; trial++) {
      const size = 10 ** between(random, 0, 4)
      const graph = randomGraph(random, () => size * between(random, -1, 1))
      const range = pick<Range>(random, [...RANGES, [100, 101], [0, 255]])
      // Samples from a corner of the range must not shrink the bound.
      const narrow: Range = [range[0], range[0] + (range[1] - range[0]) / 4]
      const samples = Array.from({ length: 20 }, () => randomPoint(random, graph, narrow))
      const quantized = quantizeHidden(graph, { range, samples })
      classes.add(quantized.bound / BigInt(quantized.outputScale))
      expect(escapes(random, quantized, range)).toEqual([])
    }
    expect([...classes]).toEqual(expect.arrayContaining([2n ** 32n, 2n ** 64n, 2n ** 96n]))
  })

  it.each<Range>([
    [0, 1],
    [-3, 4],
    [2, 9],
    [-0.5, 2.25],
  ])('is exact for whole weights on whole inputs in [%d, %d]', (...range) => {
    const random = seededRandom(2)
    for (let trial = 0; trial < 30; trial++) {
      const graph = randomGraph(random, () => pick(random, [-5, -2, -1, 1, 3, 4]))
      const quantized = quantizeHidden(graph, { range })
      expect(quantized.lossless).toBe(true)
      const point = Array.from({ length: graph.nodes[0].size }, () =>
        randomInteger(random, Math.ceil(range[0]), Math.floor(range[1])),
      )
      expect(evaluateExact(quantized.graph, encodeInput(quantized.input, point))).toEqual(
        Array.from(
          evaluateFloat(graph, point),
          (value) => BigInt(value) * BigInt(quantized.outputScale),
        ),
      )
    }
  })

  it('rounds dyadic weights that are too fine for the scales', () => {
    const random = seededRandom(3)
    const graph = network([4, 4, 4, 2], () => randomInteger(random, -4096, 4096) / 4096)
    const quantized = quantizeHidden(graph, { range: [0, 1] })
    expect(quantized.lossless).toBe(false)
    expect(shareOfError(graph, quantized, [0.2, 0.4, 0.6, 0.8])).toBeLessThan(0.01)
  })

  it.each<Range>([
    [0, 1],
    [0, 255],
    [-0.4242, 2.8215],
  ])('encodes 8-bit pixels in [%d, %d] without rounding', (low, high) => {
    const graph = network([1, 1, 1, 1], () => 0.3)
    const { offset, scale } = quantizeHidden(graph, { range: [low, high] }).input
    for (let pixel = 0; pixel < 256; pixel++) {
      expect((low + ((high - low) * pixel) / 255 - offset) * scale).toBeCloseTo(pixel, 9)
    }
  })

  it.each<[string, number[], Range, number | undefined, RegExp]>([
    ['four squarings', [2, 2, 2, 2, 2, 2], [0, 1], undefined, /fewer squarings/],
    ['outputs beyond doubles', [2, 2, 2], [0, 1e200], undefined, /narrower range/],
    ['a tolerance out of reach', [2, 2, 2], [0, 1], 1e-30, /still reaches.*tolerance above/],
  ])('refuses %s with advice', (_, sizes, range, tolerance, advice) => {
    const graph = network(sizes, () => 0.3)
    expect(() => quantizeHidden(graph, { range, tolerance })).toThrow(
      failure('MODEL_TOO_LARGE', advice),
    )
  })
})

describe('hidden MNIST models', () => {
  const SIX_PRIMES = 65537n * 114689n * 147457n * 163841n * 557057n * 638977n
  const digits = testDigits(500)

  function expectAccurate(file: string | URL): void {
    const { graph, inputShape } = readModel(readFileSync(file))
    const quantized = quantizeHidden(graph, { range: [0, 1], inputShape })
    expect(2n * quantized.bound).toBeLessThan(SIX_PRIMES)
    const images = digits.map((digit) => toInput(digit, Math.sqrt(graph.nodes[0].size)))
    const changed = images.filter(
      (image) => argmax(run(quantized, image)) !== argmax(evaluateFloat(graph, image)),
    )
    expect(changed.length).toBeLessThanOrEqual(3)
    expect(median(images.map((image) => shareOfError(graph, quantized, image)))).toBeLessThan(0.03)
  }

  it.each(['lola', 'lola-small'])('%s keeps its accuracy within six primes', (name) => {
    expectAccurate(new URL(`../../web/models/${name}.onnx`, import.meta.url))
  })

  const data = process.env.CIPHERLOOM_TEST_DATA
  it.skipIf(!data).each(['heman-mnist-demo', 'heman-cryptonets-square'])(
    '%s keeps its accuracy within six primes',
    (name) => expectAccurate(join(data ?? '', 'onnx', `${name}.onnx`)),
  )
})
