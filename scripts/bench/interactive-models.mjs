// The ReLU networks of the interactive benchmark, each with test inputs and other inputs as samples.
import { existsSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { testDigits, toInput, trainingDigits } from '../../tests/support/mnist.ts'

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

/**
 * Those whose files are there. CIPHERLOOM_IRIS names scikit-learn's iris.csv, and CIPHERLOOM_CIFAR_MODELS
 * more variants of the CIFAR-10 network, with commas between them.
 * @param {number} count test inputs, of which CIFAR-10 has at most 950
 * @returns {Generator<Model>}
 */
export function* reluModels(count) {
  const {
    CIPHERLOOM_TEST_DATA: folder = '',
    CIPHERLOOM_IRIS: iris = '',
    CIPHERLOOM_CIFAR_MODELS: variants,
  } = process.env
  const shared = (/** @type {string} */ name) => join(folder, 'onnx', `${name}.onnx`)
  const cifar = join(folder, 'cifar10', 'test-first-1000.bin.gz')
  const ours = ['web/models/cifar.onnx', ...(variants?.split(',') ?? [])]
  /** @type {{ files: string[], load: () => Data }[]} */
  const sources = [
    { files: [shared('winml-iris-mlp'), iris], load: () => flowers(iris) },
    { files: [shared('zoo-mnist-8')], load: () => digits(28, count) },
    { files: [shared('heman-lenet5')], load: () => digits(32, count) },
    { files: [shared('winml-cifar10-cnn'), cifar], load: () => photos(cifar, -1, count) },
    ...ours.map((path) => ({ files: [path, cifar], load: () => photos(cifar, 0, count) })),
  ]
  for (const { files, load } of sources) {
    const name = basename(files[0], '.onnx')
    if (files.every(existsSync))
      yield { name, onnx: readFileSync(files[0]), weightBits: WEIGHT_BITS.get(name), ...load() }
    else console.error(`Leaving out ${name}: it or its data is missing`)
  }
}

/** @type {(side: number, count: number) => Data} */
const digits = (side, count) => ({
  range: [0, 1],
  tests: testDigits(count).map((digit) => ({ input: toInput(digit, side), label: digit.label })),
  samples: trainingDigits(SAMPLES).map((digit) => toInput(digit, side)),
})

/** @type {(path: string, least: number, count: number) => Data} */
function photos(path, least, count) {
  const bytes = gunzipSync(readFileSync(path))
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
 * @type {(path: string) => Data}
 */
function flowers(path) {
  const rows = readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map(Number))
  const tests = rows.map((row) => ({ input: Float64Array.from(row.slice(0, 4)), label: row[4] }))
  return {
    range: [0, 8],
    tests,
    samples: tests.filter((_, at) => at % 10 === 0).map(({ input }) => input),
  }
}
