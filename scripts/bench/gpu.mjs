// The WebGPU back end against one CPU thread. A software adapter's times would mean nothing.
import assert from 'node:assert/strict'
import * as gsw from 'cipherloom/gsw'
import * as lookup from 'cipherloom/lookup'
import { createServer } from 'cipherloom/server'
import { platform } from '#gpu'
import { loadHost } from '../../dist/protocols/hosts.js'
import { clientOn } from '../../dist/protocols/lookup/connect.js'
import { localChannel } from '../../dist/runtime/local-channel.js'
import { rowAt } from './protocols/lookup.mjs'
import { Missing, printTable, short } from './report.mjs'
import { mediansInTurn, timed } from './timing.mjs'

/** The first of them is the GPU's trial. */
const WARM_UP_ROUNDS = 2

/** @typedef {() => Promise<number>} Timed gives its milliseconds */

/** @param {{ isQuick?: boolean }} [settings] */
export async function benchmarkGpu({ isQuick = false } = {}) {
  const device = await platform.openDevice().catch(() => undefined)
  device?.close()
  if (!device?.adapter.isHardware) throw new Missing('No hardware GPU was found')
  // A GPU that failed would quietly leave its work to the CPU.
  platform.log = (message) => assert.match(message, /runs on the GPU/)
  platform.mode = () => 'force'
  // Only the server's threads read it.
  process.env.CIPHERLOOM_GPU = 'off'

  const rounds = isQuick ? 1 : 11
  const rows = await raceBatches(isQuick ? [1, 8] : [16, 256], rounds)
  for (const count of isQuick ? [10_000] : [100_000, 1_000_000]) {
    rows.push(await raceLookups(count, rounds))
  }
  printTable(`${device.adapter.name}, with all transfers. Medians of ${rounds} rounds.`, rows)
}

/**
 * @param {string} name
 * @param {number} rounds
 * @param {Timed} onCpu
 * @param {Timed} onGpu
 */
async function race(name, rounds, onCpu, onGpu) {
  const [cpu, gpu] = await mediansInTurn([onCpu, onGpu], rounds, WARM_UP_ROUNDS)
  return {
    Work: name,
    'CPU (ms)': short(cpu),
    'GPU (ms)': short(gpu),
    Ratio: `${short(cpu / gpu)}x`,
  }
}

/**
 * Each round has new operands, so the GPU's time includes their upload.
 * @param {[number, number]} counts of products of matrices, and of selections between vectors
 * @param {number} rounds
 */
async function raceBatches([products, selections], rounds) {
  const context = await gsw.createContext()
  const { secretKey } = await context.generateKeys()
  /** @type {(gpu: boolean) => Timed} */
  const multiplying = (gpu) => async () => {
    /** @type {[gsw.Ciphertext, gsw.Ciphertext][]} */
    const pairs = Array.from({ length: products }, () => [
      secretKey.encrypt(1),
      secretKey.encrypt(1),
    ])
    const [results, ms] = await timed(() => context.evaluator({ gpu }).multiplyMany(pairs))
    for (const each of results) assert.equal(secretKey.decrypt(each), 1)
    return ms
  }
  /** @type {(gpu: boolean) => Timed} */
  const selecting = (gpu) => async () => {
    const bit = secretKey.encrypt(1)
    /** @type {[gsw.Ciphertext, gsw.Ciphertext, gsw.Ciphertext][]} */
    const triples = Array.from({ length: selections }, () => [
      bit,
      secretKey.encryptVector([1]),
      secretKey.encryptVector([0]),
    ])
    const [results, ms] = await timed(() => context.evaluator({ gpu }).selectMany(triples))
    for (const each of results) assert.deepEqual(secretKey.decrypt(each), [1])
    return ms
  }
  return [
    await race(`${products} ring-GSW products`, rounds, multiplying(false), multiplying(true)),
    await race(`${selections} selections of vectors`, rounds, selecting(false), selecting(true)),
  ]
}

/**
 * @param {number} count
 * @param {number} rounds
 */
async function raceLookups(count, rounds) {
  const rows = Array.from({ length: count }, (_, index) => rowAt(index))
  const table = await lookup.compile(rows, { key: 'phone' })
  const server = await createServer({ services: { table }, workers: 1 })
  try {
    const onCpu = await lookup.connect(`${await server.listen(0)}/table`)
    const onGpu = await clientOn(localChannel(await loadHost(table.toBytes())))
    /** @type {(client: lookup.Client) => Timed} */
    const asking = (client) => async () => {
      const { output, cost } = await client.run(rows[count >> 1].phone)
      assert.deepEqual(output, [rows[count >> 1]])
      return cost.serverMs
    }
    const name = `Lookup in ${count.toLocaleString('en')} rows`
    return await race(name, rounds, asking(onCpu), asking(onGpu))
  } finally {
    await server.close()
  }
}
