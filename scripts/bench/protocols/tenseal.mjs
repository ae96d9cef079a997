// heman-mnist-demo in Cipherloom and in TenSEAL, by turns.
import assert from 'node:assert/strict'
import * as inference from 'cipherloom/inference'
import { runFloat } from '../../../tests/support/onnxruntime.ts'
import { logitError } from '../logits.mjs'
import { inPython } from '../race/contestants.mjs'
import { median, percent, printTable, short, size } from '../report.mjs'
import { sampleUnit } from '../seal.mjs'
import { withHost } from './hosting.mjs'
import { MODELS, prepare } from './models.mjs'

const IMAGES = 7
/** Ours runs an image this often in its turn, and the last counts: the rest refill the caches. */
const OUR_RUNS = 3
/** TenSEAL's logits are off by several percent. Past this, they are wrong. */
const MOST_ERROR = 0.25

/** @typedef {{ output: number[], cost: Omit<inference.Cost, 'networkMs'> }} Run */

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkTenseal(settings) {
  const { onnx, service, inputs } = await prepare(
    MODELS['heman-mnist-demo'](),
    {},
    settings.count(IMAGES),
  )
  const reference = await runFloat(onnx, service.plan.input.shape, inputs)
  const [ours, theirs] = /** @type {Run[][]} */ ([[], []])
  const unitMs = /** @type {number[]} */ ([])
  const peer = await inPython('tenseal_mnist')
  const theirKeyBytes = await withHost(service, async ({ url }) => {
    await peer.call('setUp', 'network', { onnx: [...onnx] })
    const client = await inference.connect(url)
    for (const input of inputs) {
      for (let run = 1; run < OUR_RUNS; run++) await client.run(input)
      ours.push(await client.run(input))
      unitMs.push(...sampleUnit(3))
      theirs.push(await peer.call('result', 'run', [...input]))
    }
    await client.close()
    return peer.call('result', 'keyBytes')
  }).finally(peer.close)

  /** @param {Run[]} runs */
  const serverMs = (runs) => median(runs.map(({ cost }) => cost.serverMs))
  /** @type {(Library: string, runs: Run[], keyBytes: number) => Record<string, string>} */
  const rowOf = (Library, runs, keyBytes) => {
    const error = Math.max(...runs.map(({ output }, at) => logitError(reference[at], output)))
    assert(error < MOST_ERROR, `${Library}'s logits are off by ${percent(error)}`)
    const ratio = runs === ours ? '' : ` (**${short(serverMs(runs) / serverMs(ours))}x**)`
    return {
      Library,
      'Server (ms)': `${short(serverMs(runs))}${ratio}`,
      'Server (R)': short(serverMs(runs) / median(unitMs)),
      'Client (ms)': short(median(runs.map(({ cost }) => cost.encryptMs + cost.decryptMs))),
      Keys: size(keyBytes),
      Up: size(runs[0].cost.uploadBytes),
      Down: size(runs[0].cost.downloadBytes),
      'Worst logit error': percent(error),
    }
  }
  printTable(`Medians of ${inputs.length} images.`, [
    rowOf('Cipherloom', ours, service.plan.keyBytes),
    rowOf('TenSEAL', theirs, theirKeyBytes),
  ])
}
