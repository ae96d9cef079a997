// 8,192 oblivious linear evaluations at a 32-bit modulus through cipherloom/ole, and a stream of them.
import assert from 'node:assert/strict'
import { randomInt } from 'node:crypto'
import * as ole from 'cipherloom/ole'
import { createServer } from 'cipherloom/server'
import { printTable, short, size } from '../report.mjs'
import { timeUnit } from '../seal.mjs'
import { mediansByField } from '../timing.mjs'

const ROUNDS = 41
const LENGTH = 8192
const STREAM_LENGTH = 2 ** 22
const WARM_UP_ROUNDS = 10
const MODES = /** @type {const} */ (['communication', 'compute'])
const CASES = /** @type {const} */ ([
  ['vector', '2³²', 2 ** 32],
  ['batch', 'prime', ole.findBatchModulus(32)],
  ['batch', '2³²', 2 ** 32],
])

/** @param {number} modulus @param {number} length */
const randomValues = (modulus, length) => Array.from({ length }, () => randomInt(modulus))

/**
 * Gives a function that times one OLE with preprocessing and one without.
 * @param {ole.Kind} kind
 * @param {ole.CompileOptions & { modulus: number }} options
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
    const reply = sender.respond(request, alpha, beta)
    const outputs = receiver.finish(reply)
    return { total: performance.now() - started, outputs, bytes: request.length + reply.length }
  }
  const { outputs, bytes } = exchange()
  assert.deepEqual(outputs, expected)
  const round = () => {
    const { total } = exchange()
    sender.preprocess(LENGTH, kind)
    return { total, online: exchange().total }
  }
  return { round, bytes, setupBytes: receiver.setup.length }
}

/** @param {number} count */
async function benchmarkExchanges(count) {
  const rows = []
  for (const [kind, name, modulus] of CASES) {
    for (const mode of MODES) {
      const { round, bytes, setupBytes } = await prepare(kind, { modulus, mode })
      const rounds = Array.from({ length: WARM_UP_ROUNDS + count }, () => ({
        unit: timeUnit(),
        ...round(),
      })).slice(WARM_UP_ROUNDS)
      const ms = mediansByField(rounds)
      rows.push({
        OLE: `${kind}, ${name}`,
        Mode: mode,
        'Total (ms)': short(ms.total),
        'Total (R)': short(ms.total / ms.unit),
        'After preprocessing (R)': short(ms.online / ms.unit),
        Traffic: size(bytes),
        'Setup, once': size(setupBytes),
      })
    }
  }
  printTable(`Medians of ${count} rounds.`, rows)
}

async function benchmarkStreams() {
  const rows = []
  for (const [kind, name, modulus] of CASES.slice(0, 2)) {
    const server = await createServer({
      services: { random: await ole.compile({ modulus }) },
      workers: 1,
    })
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
  printTable(
    `A stream of ${STREAM_LENGTH.toLocaleString('en')} random OLEs from a server on loopback:`,
    rows,
  )
}

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkOle(settings) {
  await benchmarkExchanges(settings.count(ROUNDS))
  await benchmarkStreams()
}
