// The ReLU networks of the interactive benchmark, each with test inputs and other inputs as samples.

import { existsSync, readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { testDigits, toInput, trainingDigits } from '../../../tests/support/mnist.ts'
import { checkNames } from '../../lib/commands.mjs'
import { readIris, readTestData } from '../data.mjs'
import { Missing, unlessMissing } from '../report.mjs'

const SAMPLES = 50
/** Setting a width also keeps a barely trained variant from being refused as imprecise. */
const WEIGHT_BITS = new Map([
  ['cifar-binary', 2],
  ['cifar-square', 10],
])
const CIFAR_RECORD = 1 + 3 * 32 * 32

/**
 * @typedef {{ input: Float64Array, label: number }} Example
 * @typedef {{ range: [number, number], tests: Example[], samples: Float64Array[] }} Data
 * @typedef {Data & { name: string, onnx: Uint8Array, weightBits?: number | undefined }} Model
 */

/** @type {Record<string, (count: number) => Data>} */
const SOURCES = {
  'winml-iris-mlp': flowers,
  'zoo-mnist-8': (count) => digits(28, count),
  'heman-lenet5': (count) => digits(32, count),
  'winml-cifar10-cnn': (count) => photos(-1, count),
  cifar: (count) => photos(0, count),
}

/**
 * Those whose files are there.
 * @param {number} count test inputs, of which CIFAR-10 has at most 950
 * @returns {AsyncGenerator<Model>}
 */
export async function* reluModels(count, names = Object.keys(SOURCES)) {
  checkNames('model', names, Object.keys(SOURCES))
  for (const name of names) {
    const model = await unlessMissing(async () => ({
      name,
      onnx:
        name === 'cifar'
          ? readFileSync('web/models/cifar.onnx')
          : readTestData(`onnx/${name}.onnx`),
      ...SOURCES[name](count),
    }))
    if (model) yield model
  }
}

/** @type {(count: number) => Model[]} */
export function cifarVariants(count) {
  const paths = process.env.CIPHERLOOM_CIFAR_MODELS?.split(',')
  if (!paths?.every((path) => existsSync(path))) {
    throw new Missing("Set CIPHERLOOM_CIFAR_MODELS to the variants' files, with commas between")
  }
  return paths.map((path) => {
    const name = basename(path, '.onnx')
    return {
      name,
      onnx: readFileSync(path),
      weightBits: WEIGHT_BITS.get(name),
      ...photos(0, count),
    }
  })
}

/** @type {(side: number, count: number) => Data} */
const digits = (side, count) => ({
  range: [0, 1],
  tests: testDigits(count).map((digit) => ({ input: toInput(digit, side), label: digit.label })),
  samples: trainingDigits(SAMPLES).map((digit) => toInput(digit, side)),
})

/** @type {(least: number, count: number) => Data} */
function photos(least, count) {
  const bytes = gunzipSync(readTestData('cifar10/test-first-1000.bin.gz'))
  const all = Array.from({ length: bytes.length / CIFAR_RECORD }, (_, at) => {
    const record = bytes.subarray(at * CIFAR_RECORD, (at + 1) * CIFAR_RECORD)
    const input = Float64Array.from(
      record.subarray(1),
      (pixel) => least + ((1 - least) * pixel) / 255,
    )
    return { input, label: record[0] }
  })
  const samples = all.splice(-SAMPLES).map(({ input }) => input)
  return { range: [least, 1], tests: all.slice(0, count), samples }
}

/**
 * All 150 rows are tests, and every tenth is also a sample.
 * @returns {Data}
 */
function flowers() {
  const rows = readIris()
  const tests = rows.map((row) => ({ input: Float64Array.from(row.slice(0, 4)), label: row[4] }))
  return {
    range: [0, 8],
    tests,
    samples: tests.filter((_, at) => at % 10 === 0).map(({ input }) => input),
  }
}
