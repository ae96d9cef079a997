// One worker against two. Each server has a process of its own.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { simulateError } from 'cipherloom/analysis'
import * as bfv from 'cipherloom/bfv'
import * as inference from 'cipherloom/inference'
import * as lookup from 'cipherloom/lookup'
import { root } from '../lib/files.mjs'
import { logitError, MOST_CKKS_ERROR } from './logits.mjs'
import { withHost } from './protocols/hosting.mjs'
import { printTable, short, size } from './report.mjs'
import { mediansInTurn, serverMsOf, timed } from './timing.mjs'

const WORKERS = [1, 2]
const ROUNDS = 9
const ROWS = 1_000_000
const BATCH_ROUNDS = 3
const PACKED_IMAGES = 24
/** Of a full batch, every image with this stride is checked against the clear run. */
const CHECKED_STRIDE = 61

/** @typedef {Record<string, string>} Row */
/** @typedef {import('./protocols/hosting.mjs').Host} Host */
/** @typedef {import('./settings.mjs').Settings} Settings */

/** @param {Settings} settings */
export async function benchmarkThreads(settings) {
  const onnx = readFileSync(join(root, 'web/models/lola.onnx'))
  const rounds = settings.count(ROUNDS)
  const rows = []
  for (const exact of [false, true]) {
    rows.push(
      ...(await measureModel(await inference.compile(onnx, { range: [0, 1], exact }), settings)),
    )
  }
  rows.push(...(await measureLookup(rounds)), ...(await measureLibrary(rounds)))
  printTable(
    `Medians of ${rounds} turns. A full batch has ${settings.count(BATCH_ROUNDS)} for its request, and one for the whole call.`,
    rows,
  )
}

/** @type {(service: inference.InferenceService, settings: Settings) => Promise<Row[]>} */
function measureModel(service, settings) {
  const { scheme, batch } = service.plan
  const name = `LoLa, ${scheme.toUpperCase()}`
  const images = Array.from({ length: batch?.size ?? 0 }, (_, image) =>
    Float32Array.from({ length: 784 }, (_, at) => Number((at * (image + 3)) % 29 < 4)),
  )
  /** @type {(output: number[], image: number) => void} */
  const check = (output, image) => {
    const error = logitError(service.runInClear(images[image]), output)
    if (!(error <= (scheme === 'bfv' ? 0 : MOST_CKKS_ERROR)))
      throw new Error(`${name} got image ${image} wrong`)
  }
  return withHosts(service, async (hosts) => {
    const recorders = hosts.map(recordLatestRequest)
    const clients = await inTurn([...hosts.entries()], ([side, { url }]) =>
      inference.connect(url, { workers: WORKERS[side], fetch: recorders[side].fetch }),
    )
    const single = await medians(settings.count(ROUNDS), async (side) => {
      const { output, cost } = await clients[side].run(images[0])
      check(output, 0)
      return cost.serverMs
    })
    /** @type {(side: number, count: number, layout: 'packed' | 'slots') => Promise<number>} */
    const timeBatch = async (side, count, layout) => {
      const [{ outputs }, ms] = await timed(() =>
        clients[side].runBatch(images.slice(0, count), { layout }),
      )
      const stride = layout === 'slots' ? CHECKED_STRIDE : 1
      for (let image = 0; image < count; image += stride) check(outputs[image], image)
      return ms
    }
    const rounds = settings.count(BATCH_ROUNDS)
    const packed = await medians(rounds, (side) => timeBatch(side, PACKED_IMAGES, 'packed'), 0)
    const whole = await medians(1, (side) => timeBatch(side, images.length, 'slots'), 0)
    const request = await medians(rounds, (side) => recorders[side].repeat(), 0)
    const memory = await inTurn(hosts, (host) => host.peakMemory())
    await inTurn(clients, (client) => client.close())
    return [
      rowOf(`${name}, one image: server`, single),
      rowOf(`${name}, a batch of ${PACKED_IMAGES}, an image a request: whole call`, packed),
      rowOf(`${name}, a batch of ${images.length}, one request: server`, request, memory),
      rowOf(`${name}, a batch of ${images.length}: whole call`, whole),
    ]
  })
}

/** A request that is sent again has the cores to itself: no client is encrypting the next one. */
function recordLatestRequest() {
  /** @type {Parameters<typeof fetch>} */
  let latest
  return {
    /** @param {Parameters<typeof fetch>} request */
    fetch(...request) {
      latest = request
      return fetch(...request)
    },
    /** Gives the server's time. */
    async repeat() {
      const response = await fetch(latest[0], { ...latest[1], signal: null })
      await response.arrayBuffer()
      const ms = serverMsOf(response)
      if (!response.ok || !ms) throw new Error(`A repeated request got status ${response.status}`)
      return ms
    },
  }
}

/** @param {number} rounds */
async function measureLookup(rounds) {
  /** @param {number} at */
  const rowAt = (at) => ({
    phone: `+1${String(at).padStart(10, '0')}`,
    name: `${at}`.padEnd(88, '.'),
  })
  function* table() {
    for (let at = 0; at < ROWS; at++) yield rowAt(at)
  }
  return withHosts(await lookup.compile(table(), { key: 'phone' }), async (hosts) => {
    const clients = await inTurn(hosts, ({ url }) => lookup.connect(url))
    const times = await medians(rounds, async (side, round) => {
      const row = rowAt(((round + 9) * 77_773) % ROWS)
      const { output, cost } = await clients[side].run(row.phone)
      if (!isDeepStrictEqual(output, [row])) throw new Error(`${row.phone} came back wrong`)
      return cost.serverMs
    })
    const memory = await inTurn(hosts, (host) => host.peakMemory())
    return [rowOf('Lookup in a million rows of 100 bytes: server', times, memory)]
  })
}

/** @param {number} rounds */
async function measureLibrary(rounds) {
  const context = await bfv.createContext({ degree: 16384, plainModulus: 786433 })
  const rotations = Array.from({ length: 13 }, (_, bit) => 2 ** bit)
  /** @type {(work: (workers: number) => Promise<unknown>) => Promise<number[]>} */
  const timeAll = (work) =>
    medians(rounds, async (side) => (await timed(() => work(WORKERS[side])))[1])
  /** @param {number} workers */
  const simulate = (workers) =>
    simulateError('LP', undefined, { mode: 'fast', trials: 500_000, seed: 1, workers })
  return [
    rowOf(
      '14 BFV keys at degree 16384',
      await timeAll((workers) => context.generateKeys({ rotations, workers })),
    ),
    rowOf('500,000 fast Monte Carlo trials', await timeAll(simulate)),
  ]
}

/**
 * The sides take turns. The warm-up rounds start the threads and give them the keys.
 * @param {number} rounds
 * @param {(side: number, round: number) => Promise<number>} measure
 */
function medians(rounds, measure, warmUp = 3) {
  const runs = WORKERS.map((_, side) => (/** @type {number} */ round) => measure(side, round))
  return mediansInTurn(runs, rounds, warmUp)
}

/** @type {(work: string, times: number[], memory?: number[]) => Row} */
const rowOf = (work, [one, two], memory) => ({
  Work: work,
  'One worker (ms)': short(one),
  'Two workers (ms)': short(two),
  Ratio: `${(one / two).toFixed(2)}x`,
  "Server's peak memory": memory?.map(size).join(', ') ?? '',
})

/**
 * @template Item, Result
 * @param {readonly Item[]} items
 * @param {(item: Item) => Promise<Result>} work
 */
async function inTurn(items, work) {
  const results = []
  for (const item of items) results.push(await work(item))
  return results
}

/**
 * @param {{ toBytes(): Uint8Array }} service
 * @param {(hosts: Host[]) => Promise<Row[]>} use
 */
function withHosts(service, use) {
  const [few, many] = WORKERS
  return withHost(service, (one) => withHost(service, (two) => use([one, two]), many), few)
}
