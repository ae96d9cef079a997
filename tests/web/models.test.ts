import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { describe, expect, it } from 'vitest'
import { evaluateExact, evaluateFloat } from '../../ts/compiler/evaluate.js'
import type { Graph } from '../../ts/compiler/graph.js'
import { encodeInput, Quantizer } from '../../ts/compiler/quantize/index.js'
import { median } from '../../ts/compiler/quantize/measure.js'
import { largestMagnitude } from '../../ts/compiler/vectors.js'
import { readModel } from '../../ts/formats/onnx/index.js'
import { argmax, testDigits, toInput, trainingDigits } from '../support/mnist.js'
import { runFloat } from '../support/onnxruntime.js'

const FOUR_PRIMES = 65537n * 114689n * 147457n * 163841n
const digits = testDigits(2000)

function demoGraph(name: string): Graph {
  return readModel(readFileSync(new URL(`../../web/models/${name}.onnx`, import.meta.url))).graph
}

/** The median error on test images, as a share of the largest logit. */
function logitError(graph: Graph, sampleCount: number): number {
  const side = Math.sqrt(graph.nodes[0].size)
  const quantized = new Quantizer(graph, {
    range: [0, 1],

    samples: trainingDigits(sampleCount).map((digit) => toInput(digit, side)),
    inputShape: [1, 1, side, side],
  }).within((FOUR_PRIMES - 1n) / 2n)
  if (!quantized) throw new Error('Nothing fits')
  const shares = digits.slice(0, 300).map((digit) => {
    const pixels = toInput(digit, side)
    const expected = evaluateFloat(graph, pixels)
    const integers = evaluateExact(quantized.graph, encodeInput(quantized.input, pixels))
    const errors = expected.map((logit, i) => Number(integers[i]) / quantized.outputScale - logit)
    return largestMagnitude(errors) / largestMagnitude(expected)
  })
  return median(shares)
}

function expectPrecise(graph: Graph): void {
  const withoutSamples = logitError(graph, 0)
  expect(withoutSamples).toBeLessThan(0.05)
  expect(logitError(graph, 200)).toBeLessThan(withoutSamples)
}

describe.each([
  { name: 'lola', sizes: [784, 845, 845, 100, 100, 10], accuracy: 0.987 },
  { name: 'lola-small', sizes: [784, 845, 845, 10], accuracy: 0.969 },
])('$name', ({ name, sizes, accuracy }) => {
  const graph = demoGraph(name)

  it("has the paper's layers", () => {
    expect(graph.nodes.map(({ size }) => size)).toEqual(sizes)
  })

  it('classifies test digits', () => {
    const right = digits.filter(
      (digit) => argmax(evaluateFloat(graph, toInput(digit))) === digit.label,
    )
    expect(right.length / digits.length).toBeGreaterThanOrEqual(accuracy)
  })

  it('is precise with four primes, and more so with samples', () => expectPrecise(graph))
})

const data = process.env.CIPHERLOOM_TEST_DATA

describe.skipIf(!data).each(['heman-mnist-demo', 'heman-cryptonets-square'])('%s', (name) => {
  it('is precise with four primes, and more so with samples', () => {
    expectPrecise(readModel(readFileSync(join(data ?? '', 'onnx', `${name}.onnx`))).graph)
  })
})

it.skipIf(!data)('cifar classifies test photos in onnxruntime', async () => {
  const bytes = gunzipSync(readFileSync(join(data ?? '', 'cifar10', 'test-first-1000.bin.gz')))
  const records = Array.from({ length: 200 }, (_, n) => bytes.subarray(3073 * n, 3073 * (n + 1)))
  const model = readFileSync(new URL('../../web/models/cifar.onnx', import.meta.url))
  const inputs = records.map((record) =>
    Float64Array.from(record.subarray(1), (level) => level / 255),
  )
  const classes = (await runFloat(model, [1, 3, 32, 32], inputs)).map(argmax)
  expect(classes.filter((each, n) => each === records[n][0]).length / 200).toBeGreaterThan(0.85)
})
