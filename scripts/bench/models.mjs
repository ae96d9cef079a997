// Whole networks over HTTP: accuracy, exactness, time, bytes and the server's memory.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as inference from 'cipherloom/inference'
import { argmax, testDigits, toInput } from '../../tests/support/mnist.ts'
import { runFloat } from '../../tests/support/onnxruntime.ts'
import { median, percent, printTable, short, size, time } from './report.mjs'
import { unitOperation } from './seal.mjs'

const DEMO_MODELS = { LoLa: 'web/models/lola.onnx', 'LoLa-Small': 'web/models/lola-small.onnx' }
const OTHER_MODELS = ['heman-mnist-demo', 'heman-cryptonets-square']

/** @type {Record<string, Partial<inference.CompileOptions>>} */
const VARIANTS = {
  default: {},
  exact: { exact: true },
  dense: { packing: 'dense' },
  hideModel: { hideModel: true },
}
/** These run on a fiftieth of the images, and the exact variant on a tenth. */
const LOLA_ONLY = ['dense', 'hideModel']

/** @param {number} images how many to run encrypted */
export async function benchmarkModels(images) {
  const data = process.env.CIPHERLOOM_TEST_DATA
  const others = data ? OTHER_MODELS.map((name) => [name, join(data, 'onnx', `${name}.onnx`)]) : []
  const unit = unitOperation()
  const [accuracies, costs] = /** @type {Record<string, string>[][]} */ ([[], []])
  for (const [name, path] of [...Object.entries(DEMO_MODELS), ...others]) {
    for (const [variant, options] of Object.entries(VARIANTS)) {
      const isSlow = LOLA_ONLY.includes(variant)
      if (isSlow && name !== 'LoLa') continue
      console.error(`Running ${name}, ${variant}`)
      const model = await prepare(path, options)
      const { plan } = model.service
      const title = { Model: name, Options: variant, Scheme: plan.scheme.toUpperCase() }
      const count = variant === 'default' ? images : Math.ceil(images / (isSlow ? 50 : 10))
      const { outputs, cost } = await runOneByOne(model, count, unit)
      costs.push({ ...title, ...cost })
      if (variant !== 'dense') accuracies.push({ ...title, ...(await accuracyOf(model, outputs)) })
    }
  }
  printTable('On the MNIST test images, compiled with range [0, 1] and no samples.', accuracies)
  printTable('One image a request; times are medians.', costs)
}

export async function benchmarkBatch() {
  const unit = unitOperation()
  const measureUnit = () => Array.from({ length: 20 }, () => time(unit))
  const rows = []
  for (const exact of [false, true]) {
    const { service, inputs } = await prepare(DEMO_MODELS.LoLa, { exact })
    const batch = inputs.slice(0, service.plan.batch?.size)
    /** @type {Record<string, string>} */
    let row = {}
    const memory = await withClient(service, async (client) => {
      const before = measureUnit()
      const { outputs, cost } = await client.runBatch(batch)
      const unitMs = median([...before, ...measureUnit()])
      row = {
        Scheme: service.plan.scheme.toUpperCase(),
        Images: String(batch.length),
        'Against the clear run': compareWithClear(service, batch, outputs),
        'Server (s)': short(cost.serverMs / 1000),
        'Server, an image (R)': short(cost.serverMs / batch.length / unitMs),
        'Client (s)': short((cost.encryptMs + cost.decryptMs) / 1000),
        Up: size(cost.uploadBytes),
        Down: size(cost.downloadBytes),
      }
    })
    rows.push({ ...row, 'Peak server memory': size(memory) })
  }
  printTable('LoLa, one full batch.', rows)
}

/** @typedef {Awaited<ReturnType<typeof prepare>>} Model */

/**
 * @param {Model} model
 * @param {number} images
 * @param {() => unknown} unit
 */
async function runOneByOne({ service, inputs }, images, unit) {
  const [serverMs, clientMs, unitMs, outputs] =
    /** @type {[number[], number[], number[], number[][]]} */ ([[], [], [], []])
  const memory = await withClient(service, async (client) => {
    for (const input of inputs.slice(0, images)) {
      const { output, cost } = await client.run(input)
      outputs.push(output)
      serverMs.push(cost.serverMs)
      clientMs.push(cost.encryptMs + cost.decryptMs)
      unit() // The server has just had the caches.
      unitMs.push(time(unit))
    }
  })
  const { keyBytes, single } = service.plan
  const cost = {
    'Against the clear run': compareWithClear(service, inputs, outputs),
    'Server (ms)': short(median(serverMs)),
    'Server (R)': short(median(serverMs) / median(unitMs)),
    'Client (ms)': short(median(clientMs)),
    Keys: size(keyBytes),
    Up: size(single.uploadBytes),
    Down: size(single.downloadBytes),
    'Peak server memory': size(memory),
  }
  return { outputs, cost }
}

/**
 * BFV's outputs equal the clear run's, so it is judged on all images. CKKS is judged on those that
 * ran encrypted.
 * @param {Model} model
 * @param {readonly number[][]} encrypted
 */
async function accuracyOf({ onnx, service, inputs, labels }, encrypted) {
  const isExact = service.plan.scheme === 'bfv'
  const outputs = isExact ? inputs.map((input) => service.runInClear(input)) : encrypted
  const reference = await runFloat(onnx, service.plan.input.shape, inputs.slice(0, outputs.length))
  /** @param {readonly number[][]} results @param {readonly number[]} classes */
  const share = (results, classes) =>
    percent(results.filter((result, i) => argmax(result) === classes[i]).length / results.length)
  const errors = reference.map((logits, i) => logitError(logits, outputs[i]))
  return {
    Images: String(outputs.length),
    Float: share(reference, labels),
    Ours: share(outputs, labels),
    'Same class as onnxruntime': share(outputs, reference.map(argmax)),
    'Median logit error': percent(median(errors)),
    Worst: percent(Math.max(...errors)),
    'The plan says': percent(service.precision.relativeError),
  }
}

/**
 * @param {inference.InferenceService} service
 * @param {readonly inference.Input[]} inputs
 * @param {readonly number[][]} outputs
 */
function compareWithClear(service, inputs, outputs) {
  const errors = outputs.map((output, i) => logitError(service.runInClear(inputs[i]), output))
  const worst = Math.max(...errors)
  if (service.plan.scheme === 'ckks') return `within ${percent(worst)}`
  if (worst > 0) process.exitCode = 1
  return `${errors.filter((error) => error === 0).length} of ${errors.length} equal`
}

/**
 * The worst, as a share of the largest logit.
 * @param {readonly number[]} logits
 * @param {readonly number[]} output
 */
function logitError(logits, output) {
  const errors = logits.map((logit, k) => Math.abs(logit - output[k]))
  return Math.max(...errors) / Math.max(...logits.map(Math.abs))
}

/**
 * @param {string} path
 * @param {Partial<inference.CompileOptions>} options
 */
async function prepare(path, options) {
  const onnx = readFileSync(path)
  const service = await inference.compile(onnx, { range: [0, 1], ...options })
  const digits = testDigits()
  const side = service.plan.input.shape.at(-1)
  return {
    onnx,
    service,
    inputs: digits.map((digit) => toInput(digit, side)),
    labels: digits.map(({ label }) => label),
  }
}

/**
 * Returns the peak resident memory of the server's process, in bytes.
 * @param {inference.InferenceService} service
 * @param {(client: inference.Client) => Promise<void>} use
 * @returns {Promise<number>}
 */
async function withClient(service, use) {
  const file = 'build/benchmark.loom'
  mkdirSync('build', { recursive: true })
  writeFileSync(file, service.toBytes())
  const server = fork(new URL('./server-process.mjs', import.meta.url), [file])
  try {
    const [url] = await once(server, 'message')
    const client = await inference.connect(url)
    await use(client)
    await client.close()
    server.send('memory')
    return (await once(server, 'message'))[0]
  } finally {
    server.disconnect()
  }
}
