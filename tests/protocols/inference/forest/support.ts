import { env, InferenceSession, Tensor } from 'onnxruntime-web'
import { expect } from 'vitest'
import { loadHost } from '../../../../ts/protocols/hosts.js'
import { answerOf } from '../../../../ts/protocols/inference/forest/answer.js'
import { connectForest } from '../../../../ts/protocols/inference/forest/client.js'
import { readForestManifest } from '../../../../ts/protocols/inference/forest/manifest.js'
import { readNode, sumInClear } from '../../../../ts/protocols/inference/forest/trees.js'
import { loadCore } from '../../../../ts/runtime/load-core.js'
import { localChannel } from '../../../../ts/runtime/local-channel.js'
import { unseal } from '../../../../ts/runtime/wire.js'

env.wasm.numThreads = 1
export const core = await loadCore()

const ARRAYS = {
  float32: (values) => Float32Array.from(values),
  float64: (values) => Float64Array.from(values),
  int64: (values) => BigInt64Array.from(values, BigInt),
}

/** onnxruntime's label and scores for each row. */
export async function reference(onnx: Uint8Array, rows: number[][], type = 'float32') {
  const session = await InferenceSession.create(onnx, { logSeverityLevel: 4 })
  const x0 = new Tensor(ARRAYS[type](rows.flat()), [rows.length, rows[0].length])
  const { label, scores } = await session.run({ x0 })
  await session.release()
  const width = scores.data.length / rows.length
  return rows.map((_, at) => ({
    label: typeof label?.data[at] === 'bigint' ? Number(label.data[at]) : label?.data[at],
    scores: [...scores.data.slice(at * width, (at + 1) * width)],
  }))
}

export function expectAnswer(answer, { label, scores }, context = '', within = 2e-6): void {
  const ours = answer.probabilities ?? answer.output
  // onnxruntime divides 0 by 0 when SOFTMAX_ZERO has only zeros.
  const wanted = scores.every(Number.isNaN) ? scores.map(() => 0) : scores
  const agrees = wanted.every(
    (score, at) => Math.abs(ours[at] - score) <= within * Math.max(1, Math.abs(score)),
  )
  if (agrees && ours.length === scores.length && answer.label === label) return
  expect({ label: answer.label, scores: ours }, context).toEqual({ label, scores })
}

export function partsOf(service) {
  const { body } = unseal(core, service.toBytes(), 'forest service')
  const manifest = readForestManifest(core, body.block())
  return { manifest, trees: body.list(() => readNode(body, manifest)) }
}

/** Whole answers from the service's file, without encryption. */
export function answersInClear(service, rows: number[][]) {
  const { manifest, trees } = partsOf(service)
  return rows.map((row) => answerOf(manifest, sumInClear(manifest, trees, Float64Array.from(row))))
}

/** `wrap` may replace parts of the channel. */
export async function connectLocally(service, wrap = (_channel) => ({})) {
  const channel = localChannel(await loadHost(service.toBytes()))
  return connectForest(core, { ...channel, ...wrap(channel) })
}
