// ReLU networks in the interactive protocol: agreement, time, traffic and each side's memory.
import { fork } from 'node:child_process'
import { isDeepStrictEqual } from 'node:util'
import * as inference from 'cipherloom/inference'
import { argmax } from '../../../tests/support/mnist.ts'
import { runFloat } from '../../../tests/support/onnxruntime.ts'
import { logitError } from '../logits.mjs'
import { median, percent, printTable, short, size } from '../report.mjs'
import { sampleUnit } from '../seal.mjs'
import { timed } from '../timing.mjs'
import { delayingProxy } from './delaying-proxy.mjs'
import { replyOf, withHost } from './hosting.mjs'
import { cifarVariants, reluModels } from './interactive-models.mjs'

const TEST_INPUTS = 200
const ROUND_TRIPS_MS = [0, 40]
const WEIGHT_BITS = [2, 3, 4, 5, 6, 8, 10]
const RUNS = 3

/** @typedef {import('./interactive-models.mjs').Model} Model */
/** @typedef {Record<string, string | number>} Row */
/** @typedef {import('../settings.mjs').Settings} Settings */

/** @param {Settings} settings */
export async function benchmarkInteractive(settings) {
  const rows = []
  for await (const model of reluModels(TEST_INPUTS, settings.models)) {
    rows.push(...(await costsOf(model, (await compile(model, {})).service, settings)))
  }
  printTable(`Medians of ${settings.count(RUNS)} runs.`, rows)
}

/** @param {Settings} settings */
export async function benchmarkAgreement(settings) {
  const rows = []
  for await (const model of reluModels(settings.count(TEST_INPUTS), settings.models)) {
    rows.push(...(await agreementsOf(model)).rows)
  }
  printTable('', rows)
}

/** @param {Settings} settings */
export async function benchmarkVariants(settings) {
  const [agreements, costs] = /** @type {Row[][]} */ ([[], []])
  for (const model of cifarVariants(settings.count(TEST_INPUTS))) {
    const { rows, service } = await agreementsOf(model)
    agreements.push(...rows)
    costs.push(...(await costsOf(model, service, settings)))
  }
  printTable(`Medians of ${settings.count(RUNS)} runs.`, costs)
  printTable('', agreements)
}

/**
 * Without samples and with them. It also gives the second service.
 * @param {Model} model
 */
async function agreementsOf(model) {
  const [alone, sampled] = [await compile(model, { samples: [] }), await compile(model, {})]
  const reference = await referenceOf(model, sampled.service)
  const rows = [alone, sampled].map(({ service, seconds }) => ({
    Model: model.name,
    'Ranges from': service.precision.measuredOn,
    'Build (s)': short(seconds),
    ...agreementOf(model, service, reference),
  }))
  return { rows, service: sampled.service }
}

/** @type {(model: Model, service: inference.InferenceService, settings: Settings) => Promise<Row[]>} */
async function costsOf(model, service, settings) {
  const inputs = answeredInputs(model, service, settings.count(RUNS))
  const rows = []
  for (const roundTripMs of ROUND_TRIPS_MS) {
    const cost = await withHost(service, (host) => costOf(service, host, inputs, roundTripMs))
    rows.push({ Model: model.name, 'Round trip (ms)': roundTripMs, ...cost })
  }
  return rows
}

/** @param {Settings} settings */
export async function benchmarkWeightBits(settings) {
  const rows = []
  for await (const model of reluModels(settings.count(TEST_INPUTS), ['cifar'])) {
    for (const weightBits of settings.isQuick ? [10] : WEIGHT_BITS) {
      console.error(`Running ${model.name} with ${weightBits} weight bits`)
      const { service } = await compile(model, { weightBits })
      const { uploadBytes, downloadBytes } = service.plan
      const agreement = agreementOf(model, service, await referenceOf(model, service))
      rows.push({
        weightBits,
        ...agreement,
        Traffic: size(uploadBytes + downloadBytes),
      })
    }
  }
  printTable('', rows)
}

/**
 * @param {Model} model
 * @param {Partial<inference.CompileOptions>} options
 */
async function compile({ onnx, range, samples, weightBits }, options) {
  const usual = { range, samples, interactive: true, ...(weightBits && { weightBits }) }
  const [service, ms] = await timed(() => inference.compile(onnx, { ...usual, ...options }))
  return { service, seconds: ms / 1000 }
}

/** @type {(model: Model, service: inference.InferenceService) => Promise<number[][]>} */
const referenceOf = ({ onnx, tests }, { plan }) =>
  runFloat(
    onnx,
    plan.input.shape,
    tests.map(({ input }) => input),
  )

/** @type {(model: Model, service: inference.InferenceService, reference: number[][]) => Row} */
function agreementOf({ tests }, service, reference) {
  const outputs = tests.map(({ input }) => unlessOverflow(() => service.runInClear(input)))
  const classes = outputs.map((output) => output && argmax(output))
  /** @type {(x: (number | undefined)[], y: number[]) => string} */
  const share = (x, y) => percent(x.filter((each, at) => each === y[at]).length / x.length)
  const [labels, floatClasses] = [tests.map(({ label }) => label), reference.map(argmax)]
  const errors = outputs.flatMap((output, at) => (output ? logitError(reference[at], output) : []))
  return {
    Inputs: tests.length,
    Float: share(floatClasses, labels),
    Ours: share(classes, labels),
    'Same class': share(classes, floatClasses),
    Overflows: tests.length - errors.length,
    'Median logit error': percent(median(errors)),
    Worst: percent(Math.max(...errors)),
  }
}

/**
 * The first that don't overflow, since a run that does reports no cost.
 * @type {(model: Model, service: inference.InferenceService, count: number) => number[][]}
 */
function answeredInputs({ tests }, service, count) {
  const inputs = []
  for (const { input } of tests) {
    if (inputs.length < count && unlessOverflow(() => service.runInClear(input)))
      inputs.push([...input])
  }
  return inputs
}

/** @param {() => number[]} run */
function unlessOverflow(run) {
  try {
    return run()
  } catch (error) {
    if (/** @type {{ code?: string }} */ (error).code === 'OVERFLOW') return undefined
    throw error
  }
}

/** @type {(service: inference.InferenceService, host: import('./hosting.mjs').Host, inputs: number[][], roundTripMs: number) => Promise<Row>} */
async function costOf(service, host, inputs, roundTripMs) {
  const before = sampleUnit(10)
  const client = fork(new URL('./client-process.mjs', import.meta.url))
  let proxy
  try {
    const url = new URL(host.url)
    if (roundTripMs > 0) proxy = await delayingProxy(url, roundTripMs / 2)
    client.send({ url: String(proxy?.url ?? url), inputs })
    /** @type {{ connectMs: number, memory: number, runs: { output: number[], cost: inference.Cost, ms: number }[] }} */
    const { connectMs, memory, runs } = await replyOf(client)
    const serverMemory = await host.peakMemory()
    const unitMs = median([...before, ...sampleUnit(10)])
    const equal = runs.filter(({ output }, at) =>
      isDeepStrictEqual(output, service.runInClear(inputs[at])),
    )
    if (equal.length < runs.length) throw new Error('An output differs from the clear run')
    const ms = median(runs.map((run) => run.ms))
    return {
      'Connect (R)': short(connectMs / unitMs),
      'Run (s)': short(ms / 1000),
      'Run (R)': short(ms / unitMs),
      Rounds: service.plan.layers?.reduce((sum, { rounds }) => sum + rounds, 0) ?? 0,
      Keys: size(service.plan.keyBytes),
      Up: size(runs[0].cost.uploadBytes),
      Down: size(runs[0].cost.downloadBytes),
      'Client memory': size(memory),
      'Server memory': size(serverMemory),
    }
  } finally {
    if (client.connected) client.disconnect()
    proxy?.close()
  }
}
