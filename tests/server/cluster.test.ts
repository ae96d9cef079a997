// Two servers and their workers, on real PostgreSQL and Redis.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as program from 'cipherloom/program'
import * as search from 'cipherloom/search'
import { createWorker } from 'cipherloom/server'
import * as spam from 'cipherloom/spam'
import { Redis } from 'ioredis'
import { afterAll, expect, it, onTestFinished } from 'vitest'
import { startPostgres, startRedis } from '../../scripts/engines.mjs'
import { eventually } from './links.js'
import { compileTimes, filter, serve, services, temporaryFolder } from './services.js'

const [postgres, redis] = await Promise.all([startPostgres(), startRedis()])
afterAll(() => Promise.all([postgres.stop(), redis.stop()]))
const shared = { database: postgres.url, queue: redis.url, onError() {} }

async function work(options = {}) {
  const jobs = []
  const worker = await createWorker({
    ...shared,
    services,
    workers: 1,
    log: (job) => jobs.push(job),
    ...options,
  })
  onTestFinished(() => worker.close())
  return jobs
}

async function keysIn(pattern: string) {
  const client = new Redis(redis.url)
  return client.keys(pattern).finally(() => client.disconnect())
}

it('answers any request on any server, by a worker, and leaves no bytes in Redis', async () => {
  const [first, second] = [await serve(shared), await serve(shared)]
  const [jobs, otherJobs] = [await work(), await work()]
  let turn = 0
  const options = {
    fetch: (url, init) => fetch(turn++ % 2 ? url.replace(first.url, second.url) : url, init),
    retries: 0,
  }
  const client = await program.connect(`${first.url}/triple`, options)
  const results = await Promise.all([1, 2, 3, 4, 5, 6].map((x) => client.run({ x })))
  expect(results.map(({ output }) => output)).toEqual([3, 6, 9, 12, 15, 18])
  const recipient = await spam.createRecipient(`${first.url}/inbox`, options)
  await spam.send(`${first.url}/inbox`, recipient.address, 'cheap offer', options)
  expect(await recipient.receive()).toMatchObject([
    { text: 'cheap offer', score: filter.score('cheap offer') },
  ])
  const collection = await search.createCollection(`${first.url}/notes`, options)
  const ids = [await collection.add('red fox'), await collection.add('blue fox')]
  expect((await collection.search('blue')).ids).toEqual([ids[1]])
  expect(jobs.length + otherJobs.length).toBe(8)
  await eventually(async () => expect(await keysIn('cipherloom-bytes:*')).toEqual([]))
})

it('gives no job to a worker with another build, and says that none is free', async () => {
  const { url } = await serve({ ...shared, limits: { queueMs: 500 } })
  const jobs = await work({ services: { triple: await compileTimes(4) } })
  const client = await program.connect(`${url}/triple`, { retries: 0 })
  await expect(client.run({ x: 1 })).rejects.toMatchObject({
    code: 'SERVER_BUSY',
    message: expect.stringContaining('No worker'),
  })
  expect(jobs).toEqual([])
})

it('hands on the job of a worker that is killed', async () => {
  const cwd = temporaryFolder()
  // Slow enough to be caught in the act.
  const inputs = { x: program.integer(0, 100) }
  const above = await program.compile(inputs, ({ x }) => x.greaterThan(50))
  writeFileSync(join(cwd, 'above.loom'), above.toBytes())
  const { url } = await serve({ ...shared, services: { above } })
  const flags = ['--database', postgres.url, '--queue', redis.url]
  const child = spawn(
    process.execPath,
    [resolve('dist/cli/main.js'), 'worker', 'above.loom', ...flags],
    { cwd },
  )
  onTestFinished(() => void child.kill('SIGKILL'))
  await once(child.stdout, 'data')
  const running = (await program.connect(`${url}/above`, { retries: 0 })).run({ x: 51 })
  await eventually(async () => expect(await keysIn('cipherloom:above*:active')).toHaveLength(1))
  child.kill('SIGKILL')
  const jobs = await work({ services: { above } })
  expect((await running).output).toBe(1)
  expect(jobs).toHaveLength(1)
})

it('reports that Redis is down, and answers the requests whose jobs it lost', async () => {
  const faults = []
  const { url } = await serve({ ...shared, onError: (error) => faults.push(error) })
  const health = async () => (await fetch(`${url}/health`)).json()
  const [patient, hasty] = await Promise.all(
    [30, 0].map((retries) => program.connect(`${url}/triple`, { retries })),
  )
  const [running, failing] = [patient.run({ x: 2 }), hasty.run({ x: 3 }).catch((error) => error)]
  await eventually(async () => expect(await keysIn('cipherloom-bytes:*:request')).toHaveLength(2))
  await work({ services: { people: services.people } })
  await redis.pause()
  expect(await failing).toMatchObject({ code: 'SERVER_BUSY' })
  expect(await health()).toEqual({ status: 'down', database: 'ok', queue: 'down' })
  await redis.restart()
  await work()
  expect((await running).output).toBe(6)
  expect(await health()).toMatchObject({ status: 'ok' })
  expect(faults.length).toBeGreaterThan(0)
})

it('closes while Redis is down, and refuses to start without an engine', async () => {
  const { server } = await serve(shared)
  const worker = await createWorker({ ...shared, services })
  await Promise.all([redis.pause(), postgres.pause()])
  onTestFinished(() => Promise.all([redis.restart(), postgres.restart()]))
  await Promise.all([server.close(), worker.close({ graceMs: 100 })])
  await expect(serve(shared)).rejects.toThrow('Cannot use PostgreSQL')
  await expect(serve({ data: temporaryFolder(), queue: redis.url })).rejects.toThrow(
    'Cannot use Redis',
  )
})
