// Recorded requests are sent again, so that the clients take next to nothing from the two cores.
// Only each client's first reply is decrypted.
import assert from 'node:assert/strict'
import { request } from 'node:http'
import { buffer } from 'node:stream/consumers'
import * as inference from 'cipherloom/inference'
import { median, printTable, short, size } from '../bench/report.mjs'
import { assertClose, compileModel, digits } from './actors.mjs'
import { watchHealth } from './health.mjs'

const AT_ONCE = 8
const ROUNDS = 3
const ROUND_MS = 6000

/** @typedef {{ url: string, init: RequestInit }} Recorded */

/** @param {import('../lib/hosts.mjs').Hosts} hosts */
export async function measureThroughput(hosts) {
  const lola = await compileModel('lola')
  const servers = []
  for (const workers of [1, 2]) {
    const host = await hosts.start(
      'serve',
      { lola },
      { flags: ['--temporary', '--workers', String(workers)] },
    )
    const requests = []
    while (requests.length < 2 * AT_ONCE) requests.push(await record(`${host.url}/lola`, lola))
    servers.push({ host, requests })
  }
  const rows = []
  const stopWatching = await watchHealth(servers[1].host.url)
  for (const clients of [2, 2 * AT_ONCE]) {
    const rates = servers.map(() => /** @type {number[]} */ ([]))
    for (let round = 0; round < ROUNDS; round++)
      for (const [at, { requests }] of servers.entries())
        rates[at].push(await replay(requests.slice(0, clients)))
    const [one, two] = rates.map(median)
    rows.push({
      Keys: clients === 2 ? 'cached' : 'read from the database',
      'One worker (per s)': short(one),
      'Two workers (per s)': short(two),
      Ratio: `${(two / one).toFixed(2)}x`,
      'Peak memory': servers.map(({ host }) => size(host.memory('VmHWM'))).join(', '),
    })
  }
  const slowest = short(Math.max(...(await stopWatching())))
  printTable(
    `LoLa, ${AT_ONCE} requests at once. The slowest health check took ${slowest} ms.`,
    rows,
  )
}

/** @type {(url: string, service: inference.InferenceService) => Promise<Recorded>} */
async function record(url, service) {
  let last = { url, init: {} }
  const client = await inference.connect(url, {
    fetch(target, init = {}) {
      last = { url: String(target), init }
      return fetch(target, init)
    },
  })
  assertClose((await client.run(digits[0])).output, service.runInClear(digits[0]))
  return last
}

/** @param {Recorded[]} requests */
async function replay(requests) {
  const started = performance.now()
  let count = 0
  const keepAsking = async () => {
    while (performance.now() - started < ROUND_MS) {
      const { url, init } = requests[count++ % requests.length]
      const headers = /** @type {Record<string, string>} */ (init.headers)
      /** @type {import('node:http').IncomingMessage} */
      const response = await new Promise((resolve, reject) =>
        request(url, { method: 'POST', headers }, resolve).on('error', reject).end(init.body),
      )
      await buffer(response)
      assert.equal(response.statusCode, 200)
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, keepAsking))
  return (1000 * count) / (performance.now() - started)
}
