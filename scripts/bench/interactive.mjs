// ReLU networks in the interactive protocol: agreement, time, traffic and each side's memory.
import { fork } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import * as inference from 'cipherloom/inference'
import { argmax } from '../../tests/support/mnist.ts'
import { runFloat } from '../../tests/support/onnxruntime.ts'
import { delayingProxy } from './delaying-proxy.mjs'
import { reluModels } from './interactive-models.mjs'
import { median, percent, printTable, short, size, time } from './report.mjs'
import { unitOperation } from './seal.mjs'

const TEST_INPUTS = 200
const ROUND_TRIPS_MS = [0, 40]
const WEIGHT_BITS = [2, 3, 4, 5, 6, 8, 10]
const SERVICE_FILE = 'build/benchmark-interactive.loom'

/** @typedef {import('./interactive-models.mjs').Model} Model */
/** @typedef {Record<string, string | number>} Row */

/**
 * @param {number} runs how many to run encrypted, for each model and round trip
 * @param {string[] | undefined} names by default all models
 */
export async function benchmarkInteractive(runs, names) {
  const unit = unitOperation()
  const [agreements, costs] = /** @type {Row[][]} */ ([[], []])
  for (const model of reluModels(TEST_INPUTS)) {
    if (names?.includes(model.name) === false) continue
    console.error(`Running ${model.name}`)
    const [alone, sampled] = [await compile(model, { samples: [] }), await compile(model, {})]
    const reference = await referenceOf(model, sampled.service)
    for (const { service, seconds } of [alone, sampled]) {
      const title = {
        Model: model.name,
        'Ranges from': service.precision.measuredOn,
        'Build (s)': short(seconds),
      }
      agreements.push({ ...title, ...agreementOf(model, service, reference) })
    }
    const inputs = answeredInputs(model, sampled.service, runs)
    for (const roundTripMs of ROUND_TRIPS_MS) {
      const title = { Model: model.name, 'Round trip (ms)': roundTripMs }
      costs.push({ ...title, ...(await costOf(sampled.service, inputs, roundTripMs, unit)) })
    }
  }
  if (costs.length === 0) return
  printTable('Interactive services by runInClear, against onnxruntime.', agreements)
  printTable('One input a run; times are medians, from the input to the output.', costs)
}

/** @param {number} images */
export async function benchmarkWeightBits(images) {
  const rows = []
  for (const model of reluModels(images)) {
    if (model.name !== 'cifar') continue
    for (const weightBits of WEIGHT_BITS) {
      console.error(`Running ${model.name} with ${weightBits} weight bits`)
      const { service } = await compile(model, { weightBits })
      const { uploadBytes, downloadBytes } = service.plan.single
      const agreement = agreementOf(model, service, await referenceOf(model, service))
      rows.push({
        weightBits,
        ...agreement,
        Traffic: size(uploadBytes + downloadBytes),
      })
    }
  }
  if (rows.length > 0) printTable('The CIFAR-10 network against its weight bits.', rows)
}

/**
 * @param {Model} model
 * @param {Partial<inference.CompileOptions>} options
 */
async function compile({ onnx, range, samples, weightBits }, options) {
  const started = performance.now()
  const service = await inference.compile(onnx, {
    range,
    samples,
    interactive: true,
    ...(weightBits && { weightBits }),
    ...options,
  })
  return { service, seconds: (performance.now() - started) / 1000 }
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
  const errors = reference.flatMap((logits, at) => {
    const misses = outputs[at]?.map((value, k) => Math.abs(value - logits[k]))
    return misses ? Math.max(...misses) / Math.max(...logits.map(Math.abs)) : []
  })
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

/** @type {(service: inference.InferenceService, inputs: number[][], roundTripMs: number, unit: () => unknown) => Promise<Row>} */
async function costOf(service, inputs, roundTripMs, unit) {
  mkdirSync('build', { recursive: true })
  writeFileSync(SERVICE_FILE, service.toBytes())
  const measureUnit = () => Array.from({ length: 20 }, () => time(unit))
  const before = measureUnit()
  const server = fork(new URL('./server-process.mjs', import.meta.url), [SERVICE_FILE])
  const client = fork(new URL('./client-process.mjs', import.meta.url))
  let proxy
  try {
    const url = new URL(await replyOf(server))
    if (roundTripMs > 0) proxy = await delayingProxy(url, roundTripMs / 2)
    client.send({ url: String(proxy?.url ?? url), inputs })
    /** @type {{ connectMs: number, memory: number, runs: { output: number[], cost: inference.Cost, ms: number }[] }} */
    const { connectMs, memory, runs } = await replyOf(client)
    server.send('memory')
    const serverMemory = await replyOf(server)
    const unitMs = median([...before, ...measureUnit()])
    const equal = runs.filter(({ output }, at) =>
      isDeepStrictEqual(output, service.runInClear(inputs[at])),
    )
    if (equal.length < runs.length) process.exitCode = 1
    const ms = median(runs.map((run) => run.ms))
    return {
      'Equal to the clear run': `${equal.length} of ${runs.length}`,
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
    for (const child of [client, server]) if (child.connected) child.disconnect()
    proxy?.close()
  }
}

/** @type {(child: import('node:child_process').ChildProcess) => Promise<any>} */
const replyOf = (child) =>
  new Promise((resolve, reject) => {
    child
      .once('message', resolve)
      .once('exit', () => reject(new Error('A process of the benchmark failed')))
  })
