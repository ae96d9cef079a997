// Whole networks over HTTP: accuracy, exactness, time, bytes and the server's memory.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as inference from 'cipherloom/inference'
import { argmax, testDigits, toInput } from '../../tests/support/mnist.ts'
import { runFloat } from '../../tests/support/onnxruntime.ts'
import { median, percent, printTable, short, size, time } from './report.mjs'
import { unitOperation } from './seal.mjs'

const DEMO_MODELS = { LoLa: 'web/models/lola.onnx', 'LoLa-Small': 'web/models/lola-small.onnx' }
const OTHER_MODELS = ['heman-mnist-demo', 'heman-cryptonets-square']

/** @param {number} images how many to run encrypted */
export async function benchmarkModels(images) {
  const data = process.env.CIPHERLOOM_TEST_DATA
  const others = data ? OTHER_MODELS.map((name) => [name, join(data, 'onnx', `${name}.onnx`)]) : []
  const unit = unitOperation()
  const [accuracies, costs] = /** @type {Record<string, string>[][]} */ ([[], []])
  for (const [name, path] of [...Object.entries(DEMO_MODELS), ...others]) {
    console.error(`Running ${name}`)
    const { onnx, service, inputs, labels } = await prepare(path)
    const quantized = inputs.map((input) => service.runInClear(input))
    const reference = await runFloat(onnx, service.plan.input.shape, inputs)
    /** @param {readonly number[][]} outputs @param {readonly number[]} classes */
    const share = (outputs, classes) =>
      percent(outputs.filter((output, i) => argmax(output) === classes[i]).length / outputs.length)
    const errors = reference.map(
      (logits, i) =>
        Math.max(...logits.map((logit, k) => Math.abs(logit - quantized[i][k]))) /
        Math.max(...logits.map(Math.abs)),
    )
    accuracies.push({
      Model: name,
      'Plaintext bits': String(service.plan.precision.plainBits),
      Float: share(reference, labels),
      Quantized: share(quantized, labels),
      'Same class as onnxruntime': share(quantized, reference.map(argmax)),
      'Median logit error': percent(median(errors)),
      'The plan says': percent(service.plan.precision.relativeError),
    })

    const [serverMs, clientMs, unitMs] = /** @type {number[][]} */ ([[], [], []])
    let [equal, uploadBytes, downloadBytes, keyBytes] = [0, 0, 0, 0]
    const memory = await withClient(service, async (client) => {
      keyBytes = client.setupCost.keyBytes
      for (let i = 0; i < images; i++) {
        const { output, cost } = await client.run(inputs[i])
        equal += Number(isDeepStrictEqual(output, quantized[i]))
        serverMs.push(cost.serverMs)
        clientMs.push(cost.encryptMs + cost.decryptMs)
        unit() // The server has just had the caches.
        unitMs.push(time(unit))
        ;({ uploadBytes, downloadBytes } = cost)
      }
    })
    if (equal < images) process.exitCode = 1
    costs.push({
      Model: name,
      'Equal to quantized': `${equal} of ${images}`,
      'Server (ms)': short(median(serverMs)),
      'R (ms)': short(median(unitMs)),
      'Server (R)': short(median(serverMs) / median(unitMs)),
      'Client (ms)': short(median(clientMs)),
      Keys: size(keyBytes),
      Up: size(uploadBytes),
      Down: size(downloadBytes),
      'Peak server memory': size(memory),
    })
  }
  printTable(
    'On the 10,000 MNIST test images, compiled with range [0, 1] and no samples.',
    accuracies,
  )
  printTable('One image a request; times are medians.', costs)
}

export async function benchmarkBatch() {
  const { service, inputs } = await prepare(DEMO_MODELS.LoLa)
  const batch = inputs.slice(0, service.plan.degree)
  const unit = unitOperation()
  const measureUnit = () => Array.from({ length: 20 }, () => time(unit))
  /** @type {Record<string, string>} */
  let row = {}
  const memory = await withClient(service, async (client) => {
    const before = measureUnit()
    const { outputs, cost } = await client.runBatch(batch)
    const unitMs = median([...before, ...measureUnit()])
    const equal = outputs.filter((output, i) =>
      isDeepStrictEqual(output, service.runInClear(batch[i])),
    ).length
    if (equal < batch.length) process.exitCode = 1
    row = {
      'Equal to quantized': `${equal} of ${batch.length}`,
      'Server (s)': short(cost.serverMs / 1000),
      'Server, an image (R)': short(cost.serverMs / batch.length / unitMs),
      'Client (s)': short((cost.encryptMs + cost.decryptMs) / 1000),
      Up: size(cost.uploadBytes),
      Down: size(cost.downloadBytes),
    }
  })
  printTable('LoLa, one full batch.', [{ ...row, 'Peak server memory': size(memory) }])
}

/** @param {string} path */
async function prepare(path) {
  const onnx = readFileSync(path)
  const service = await inference.compile(onnx, { range: [0, 1] })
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
