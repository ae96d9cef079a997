import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { median, printTable, short, size } from '../bench/report.mjs'
import { ACTORS, compileServices, perform } from './actors.mjs'
import { watchHealth } from './health.mjs'

const CLIENTS = 32
const PERIODS = 5
/** From the second period, when the caches are full, to the last. */
const MOST_GROWTH = 1.1

/** @type {(hosts: import('../lib/hosts.mjs').Hosts, minutes: number) => Promise<void>} */
export async function soak(hosts, minutes) {
  const services = await compileServices()
  const { url, memory } = await hosts.start('serve', services)
  const kinds = Object.values(ACTORS)
  const stage = { url, services, options: { retries: 0 } }
  const actors = await Promise.all(
    Array.from({ length: CLIENTS }, (_, n) => kinds[n % kinds.length](stage)),
  )
  const stopWatching = await watchHealth(url)
  /** @type {number[]} */
  const medians = []
  const { answered } = await perform(actors, async () => {
    while (medians.length < PERIODS) {
      const [samples, end] = [[memory()], performance.now() + (minutes * 60_000) / PERIODS]
      while (performance.now() < end) samples.push(await sleep(1000).then(() => memory()))
      medians.push(median(samples))
    }
  })
  const health = await stopWatching()
  printTable(`${CLIENTS} clients of all services for ${minutes} minutes, with no retries.`, [
    {
      'Steps, all right': answered,
      'Median memory of each fifth': medians.map(size).join(', '),
      Peak: size(memory('VmHWM')),
      'Health, median (ms)': short(median(health)),
      'Slowest (ms)': short(Math.max(...health)),
    },
  ])
  assert(medians[PERIODS - 1] < MOST_GROWTH * medians[1], 'The memory keeps growing')
}
