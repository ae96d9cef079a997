// 8,192 oblivious linear evaluations at a 32-bit modulus through cipherloom/ole, and a stream of them.
import assert from 'node:assert/strict'
import { randomInt } from 'node:crypto'
import * as ole from 'cipherloom/ole'
import { createServer } from 'cipherloom/server'
import { median, printTable, ROUNDS, short, size, time } from './report.mjs'
import { sealOperations } from './seal.mjs'

const LENGTH = 8192
const STREAM_LENGTH = 2 ** 22
const WARM_UP_ROUNDS = 10
const MODES = /** @type {const} */ (['communication', 'compute'])
const CASES = /** @type {const} */ ([
  ['vector', '2^32', 2 ** 32],
  ['batch', 'prime', ole.findBatchModulus(32)],
  ['batch', '2^32', 2 ** 32],
])

/** @param {number} modulus @param {number} length */
const randomValues = (modulus, length) => Array.from({ length }, () => randomInt(modulus))

/**
 * Gives a function that times each step of one OLE with preprocessing and one without.
 * @param {ole.Kind} kind
 * @param {ole.Options & { modulus: number }} options
 */
async function prepare(kind, options) {
  const receiver = await ole.createReceiver(options)
  const sender = await ole.createSender(receiver.setup)
  const [xs, alpha, beta] = [0, 1, 2].map(() => randomValues(options.modulus, LENGTH))
  const x = kind === 'vector' ? xs[0] : xs
  const expected = alpha.map((slope, i) => {
    const line = BigInt(slope) * BigInt(xs[kind === 'vector' ? 0 : i]) + BigInt(beta[i])
    return Number(line % BigInt(options.modulus))
  })
  const exchange = () => {
    const started = performance.now()
    const request = receiver.request(x)
    const asked = performance.now()
    const reply = sender.respond(request, alpha, beta)
    const answered = performance.now()
    const outputs = receiver.finish(reply)
    const ended = performance.now()
    const steps = { request: asked - started, respond: answered - asked, finish: ended - answered }
    return { ...steps, total: ended - started, outputs, bytes: request.length + reply.length }
  }
  const { outputs, bytes } = exchange()
  assert.deepEqual(outputs, expected)
  const round = () => {
    const { request, respond, finish, total } = exchange()
    const preprocess = time(() => sender.preprocess(LENGTH, kind))
    return { request, respond, finish, total, preprocess, online: exchange().total }
  }
  return { round, bytes, setupBytes: receiver.setup.length }
}

async function benchmarkExchanges() {
  const { multiply } = sealOperations(LENGTH, [1]).operations
  const rows = []
  for (const [kind, name, modulus] of CASES) {
    for (const mode of MODES) {
      const { round, bytes, setupBytes } = await prepare(kind, { modulus, mode })
      const rounds = Array.from({ length: WARM_UP_ROUNDS + ROUNDS }, () => ({
        unit: time(multiply),
        ...round(),
      })).slice(WARM_UP_ROUNDS)
      /** @param {keyof (typeof rounds)[number]} step */
      const ms = (step) => median(rounds.map((each) => each[step]))
      rows.push({
        OLE: `${kind}, ${name}`,
        Mode: mode,
        'Request (ms)': short(ms('request')),
        'Respond (ms)': short(ms('respond')),
        'Finish (ms)': short(ms('finish')),
        'Total (ms)': short(ms('total')),
        'Total (R)': short(ms('total') / ms('unit')),
        'Preprocess (ms)': short(ms('preprocess')),
        'Total after it (ms)': short(ms('online')),
        'Total after it (R)': short(ms('online') / ms('unit')),
        Traffic: size(bytes),
        'Setup, once': size(setupBytes),
      })
    }
  }
  printTable(`${LENGTH} OLEs at a 32-bit modulus, both sides. Medians of ${ROUNDS} rounds.`, rows)
}

async function benchmarkStreams() {
  const rows = []
  for (const [kind, name, modulus] of CASES.slice(0, 2)) {
    const server = await createServer({ services: { random: await ole.compile({ modulus }) } })
    const client = await ole.connect(`${await server.listen(0)}/random`)
    const x = kind === 'vector' ? randomInt(modulus) : randomValues(modulus, STREAM_LENGTH)
    const started = performance.now()
    let count = 0
    for await (const { values } of client.stream(x, { length: STREAM_LENGTH })) {
      count += values.length
    }
    const microseconds = (1000 * (performance.now() - started)) / count
    rows.push({ OLE: `${kind}, ${name}`, 'Each (µs)': short(microseconds) })
    await client.close()
    await server.close()
  }
  printTable(`A stream of ${STREAM_LENGTH} random OLEs from a server's workers, on loopback.`, rows)
}

export async function benchmarkOle() {
  await benchmarkExchanges()
  await benchmarkStreams()
}
