// Whole networks over HTTP: accuracy, exactness, time, bytes and the server's memory.

import { readFileSync } from 'node:fs'
import * as inference from 'cipherloom/inference'
import { argmax, testDigits, toInput } from '../../../tests/support/mnist.ts'
import { runFloat } from '../../../tests/support/onnxruntime.ts'
import { checkNames } from '../../lib/commands.mjs'
import { readTestData } from '../data.mjs'
import { logitError, MOST_CKKS_ERROR } from '../logits.mjs'
import { median, percent, printTable, short, size, unlessMissing } from '../report.mjs'
import { sampleUnit, timeUnit } from '../seal.mjs'
import { withHost } from './hosting.mjs'

/** @typedef {import('../settings.mjs').Settings} Settings */
/** @typedef {Awaited<ReturnType<typeof prepare>>} Model */

/** @type {Record<string, () => Uint8Array>} */
export const MODELS = {
  LoLa: () => readFileSync('web/models/lola.onnx'),
  'LoLa-Small': () => readFileSync('web/models/lola-small.onnx'),
  'heman-mnist-demo': () => readTestData('onnx/heman-mnist-demo.onnx'),
  'heman-cryptonets-square': () => readTestData('onnx/heman-cryptonets-square.onnx'),
}

/** @type {Record<string, { options: Partial<inference.CompileOptions>, images: number, only?: string }>} */
const VARIANTS = {
  default: { options: {}, images: 41 },
  exact: { options: { exact: true }, images: 15 },
  dense: { options: { packing: 'dense' }, images: 9, only: 'LoLa' },
  hideModel: { options: { hideModel: true }, images: 7, only: 'LoLa' },
}
const ENCRYPTED_TEST_IMAGES = 500
const TEST_IMAGES = 10_000

/** @param {Settings} settings */
export async function benchmarkModels(settings) {
  const rows = []
  for await (const { onnx, title, options, images } of casesOf(settings)) {
    const model = await prepare(onnx, options, settings.count(images))
    const Scheme = model.service.plan.scheme.toUpperCase()
    rows.push({ ...title, Scheme, Images: model.inputs.length, ...(await runOneByOne(model)).cost })
  }
  printTable('', rows)
}

/** @param {Settings} settings */
export async function benchmarkAccuracy(settings) {
  const rows = []
  for await (const { onnx, title, options } of casesOf(settings)) {
    if (options.packing) continue
    const model = await prepare(onnx, options, settings.count(TEST_IMAGES))
    const { service, inputs } = model
    // BFV's outputs equal the clear run's.
    const outputs =
      service.plan.scheme === 'bfv'
        ? inputs.map((input) => service.runInClear(input))
        : (await runOneByOne({ ...model, inputs: inputs.slice(0, ENCRYPTED_TEST_IMAGES) })).outputs
    const Scheme = service.plan.scheme.toUpperCase()
    rows.push({ ...title, Scheme, ...(await accuracyOf(model, outputs)) })
  }
  printTable('', rows)
}

/** @param {Settings} settings */
async function* casesOf({ models = Object.keys(MODELS) }) {
  checkNames('model', models, Object.keys(MODELS))
  for (const Model of models) {
    const onnx = await unlessMissing(async () => MODELS[Model]())
    if (!onnx) continue
    for (const [Options, { options, images, only = Model }] of Object.entries(VARIANTS)) {
      if (only === Model) yield { onnx, title: { Model, Options }, options, images }
    }
  }
}

/** @param {Settings} settings */
export async function benchmarkBatch(settings) {
  const rows = []
  for (const exact of [false, true]) {
    const { service, inputs } = await prepare(MODELS.LoLa(), { exact }, settings.count(TEST_IMAGES))
    const batch = inputs.slice(0, service.plan.batch?.size)
    /** @type {Record<string, string>} */
    let row = {}
    const memory = await withClient(service, async (client) => {
      const before = sampleUnit(20)
      const { outputs, cost } = await client.runBatch(batch)
      const unitMs = median([...before, ...sampleUnit(20)])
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
  printTable('', rows)
}

/** @param {Model} model */
async function runOneByOne({ service, inputs }) {
  const [serverMs, clientMs, unitMs, outputs] =
    /** @type {[number[], number[], number[], number[][]]} */ ([[], [], [], []])
  const memory = await withClient(service, async (client) => {
    for (const input of inputs) {
      const { output, cost } = await client.run(input)
      outputs.push(output)
      serverMs.push(cost.serverMs)
      clientMs.push(cost.encryptMs + cost.decryptMs)
      timeUnit() // The server has just had the caches.
      unitMs.push(timeUnit())
    }
  })
  const { keyBytes, uploadBytes, downloadBytes } = service.plan
  const cost = {
    'Against the clear run': compareWithClear(service, inputs, outputs),
    'Server (ms)': short(median(serverMs)),
    'Server (R)': short(median(serverMs) / median(unitMs)),
    'Client (ms)': short(median(clientMs)),
    Keys: size(keyBytes),
    Up: size(uploadBytes),
    Down: size(downloadBytes),
    'Peak server memory': size(memory),
  }
  return { outputs, cost }
}

/**
 * @param {Model} model
 * @param {readonly number[][]} outputs for its first inputs
 */
async function accuracyOf({ onnx, service, inputs, labels }, outputs) {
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
  const isExact = service.plan.scheme === 'bfv'
  if (!(worst <= (isExact ? 0 : MOST_CKKS_ERROR))) {
    throw new Error(`An output is ${percent(worst)} off the clear run`)
  }
  return isExact ? 'equal' : `within ${percent(worst)}`
}

/**
 * @param {Uint8Array} onnx
 * @param {Partial<inference.CompileOptions>} options
 * @param {number} images
 */
export async function prepare(onnx, options, images) {
  const service = await inference.compile(onnx, { range: [0, 1], ...options })
  const digits = testDigits(images)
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
function withClient(service, use) {
  return withHost(service, async ({ url, peakMemory }) => {
    const client = await inference.connect(url)
    await use(client)
    await client.close()
    return peakMemory()
  })
}
