// Processes that are killed, and a disk that fills.
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Redis } from 'ioredis'
import Sqlite from 'libsql'
import { Random } from '../../tests/support/random.ts'
import { printTable } from '../bench/report.mjs'
import { freePort, startPostgres, startRedis } from '../engines.mjs'
import { ACTORS, compileServices, countUploads, perform } from './actors.mjs'

const KILLS = 50
const CLUSTER_FAULTS = 12
const LARGEST_SMALL_DISK = 2 ** 28

/** @typedef {import('../lib/hosts.mjs').Hosts} Hosts */

/** @type {(title: string, tally: Awaited<ReturnType<typeof perform>>) => void} */
const report = (title, { answered, checked, errors }) => {
  assert(checked > 0 && Object.keys(errors).length > 0, 'Nothing was written, or no fault was felt')
  printTable(title, [
    {
      'Steps, all right': answered,
      'Writes found afterwards': checked,
      Errors: JSON.stringify(errors),
    },
  ])
}

/** @type {(names: string[], stage: import('./actors.mjs').Stage) => Promise<import('./actors.mjs').Actor[]>} */
const cast = (names, stage) => Promise.all(names.map((name) => ACTORS[name](stage)))

/** @param {Hosts} hosts */
export async function killServer(hosts) {
  const services = await compileServices()
  const { inbox, notes, square } = services
  const flags = ['--port', String(await freePort())]
  const start = () => hosts.start('serve', { inbox, notes, square }, { flags })
  let server = await start()
  const uploads = countUploads()
  const stage = {
    url: server.url,
    services,
    options: { retries: 0, fetch: uploads.fetch },
    keepsAll: true,
  }
  const actors = await cast(['inbox', 'inbox', 'notes', 'notes', 'study', 'square'], stage)
  const random = new Random(1)
  const tally = await perform(actors, async () => {
    for (let kill = 0; kill < KILLS; kill++) {
      await sleep(random.int(100, 1200))
      await server.kill()
      server = await start()
    }
  }, ['NETWORK_ERROR'])
  assert.equal(uploads.count, 1, 'A session was lost')
  report(`${KILLS} kills of the server, with no retries.`, tally)
}

/** @param {Hosts} hosts */
export async function breakCluster(hosts) {
  const [postgres, redis, services] = await Promise.all([
    startPostgres(),
    startRedis(),
    compileServices(),
  ])
  try {
    const flags = ['--database', postgres.url, '--queue', redis.url, '--workers', '1']
    const start = (/** @type {'serve' | 'worker'} */ command) =>
      hosts.start(command, services, { flags })
    const fronts = await Promise.all([start('serve'), start('serve')])
    const workers = await Promise.all([start('worker'), start('worker')])
    const random = new Random(1)
    /** @type {typeof fetch} */
    const balancing = (url, init) =>
      fetch(String(url).replace(fronts[0].url, random.pick(fronts).url), init)
    const stage = {
      url: fronts[0].url,
      services,
      options: { retries: 0, fetch: balancing },
      keepsAll: true,
    }
    const actors = await cast([...Object.keys(ACTORS), 'digits', 'digits', 'table', 'inbox'], stage)
    let orphans = 0
    const tally = await perform(actors, async () => {
      for (let fault = 0; fault < CLUSTER_FAULTS; fault++) {
        await sleep(random.int(2000, 5000))
        const victim = fault % 3
        if (victim === 2) await redis.restart()
        else {
          await workers[victim].kill()
          orphans += await countOrphans(redis.url)
          workers[victim] = await start('worker')
        }
      }
      await sleep(5000)
    }, ['SERVER_BUSY'])
    report(
      `Two servers and two workers: ${(2 * CLUSTER_FAULTS) / 3} kills of a worker and ${CLUSTER_FAULTS / 3} restarts of Redis, with no retries.`,
      tally,
    )
    assert(orphans > 0, 'No kill hit a job')
    await Promise.all([...fronts, ...workers].map((host) => host.kill()))
  } finally {
    await Promise.all([postgres.stop(), redis.stop()])
  }
}

/**
 * Jobs that stay active for longer than a living worker would take.
 * @param {string} url
 */
async function countOrphans(url) {
  const client = new Redis(url)
  const active = async () =>
    (
      await Promise.all(
        (await client.keys('cipherloom:*:active')).map((key) => client.lrange(key, 0, -1)),
      )
    ).flat()
  const before = await active()
  const after = await sleep(3000).then(active)
  client.disconnect()
  return after.filter((job) => before.includes(job)).length
}

/** @type {(hosts: Hosts, disk: string | undefined) => Promise<void>} */
export async function fillDisk(hosts, disk) {
  if (!disk)
    return console.error('Leaving out the full disk: name a small file system with --small-disk')
  const { blocks, bsize } = statfsSync(disk)
  if (blocks * bsize > LARGEST_SMALL_DISK)
    throw new Error('--small-disk gets filled, so it may have at most 256 MiB')
  const data = mkdtempSync(join(disk, 'cipherloom-'))
  try {
    const ballast = join(data, 'ballast')
    writeFileSync(ballast, new Uint8Array(Math.floor((blocks * bsize) / 2)))
    const services = await compileServices()
    const server = await hosts.start('serve', services, { flags: ['--data', data] })
    const stage = { url: server.url, services, options: { retries: 0 }, keepsAll: true }
    const actors = await cast(['inbox', 'notes', 'study', 'square'], stage)
    const tally = await perform(actors, async () => {
      while (statfsSync(disk).bavail * bsize > 2 ** 20) await sleep(200)
      await sleep(3000)
      rmSync(ballast)
      await sleep(1000)
    }, ['STORAGE_FULL'])

    await server.kill()
    const sqlite = new Sqlite(join(data, 'cipherloom.db'))
    assert.deepEqual(sqlite.prepare('PRAGMA integrity_check').raw().all(), [['ok']])
    sqlite.close()
    report('A disk that fills, and then gets room again.', tally)
  } finally {
    rmSync(data, { recursive: true })
  }
}
