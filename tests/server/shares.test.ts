import { expect, it, onTestFinished, vi } from 'vitest'
import { Demand } from '../../ts/server/compute/demand.js'
import type { ServerLimits } from '../../ts/server/limits.js'
import { openSession, post, refusalOf } from './http.js'
import { eventually } from './links.js'
import { startWith } from './scripted-server.js'

async function start(limits: Partial<ServerLimits> = {}) {
  const onError = vi.fn()
  const options = { services: { a: new Uint8Array(1) }, workers: 2, limits, onError }
  const server = await startWith('shares-worker.mjs', options)
  onTestFinished(() => server.close({ graceMs: 0 }))
  const url = await server.listen(0)
  const session = await openSession(`${url}/a`, 'mine')
  const send = (request = {}) => post(`${session}/requests`, JSON.stringify(request))
  const ask = async (request = {}) => (await send(request)).json()
  const expectBusy = (count: number) =>
    eventually(async () =>
      expect(await (await fetch(`${url}/metrics`)).text()).toContain(`busy_threads ${count}`),
    )
  return { send, ask, expectBusy, onError }
}

const BOTH = [0, 1].map((index) => ({ index, keys: 'mine' }))
const LARGE = { padding: ' '.repeat(200) }

it('a short request is split once a second thread has its keys, and a tiny one never', async () => {
  const { ask, expectBusy } = await start()
  expect(await ask({ workMs: 100 })).toHaveLength(1)
  await expectBusy(0)
  const shares = await ask({ workMs: 100 })
  expect(shares).toMatchObject(BOTH)
  expect(shares[0].threadId).not.toBe(shares[1].threadId)
  expect(await ask({ workMs: 10 })).toHaveLength(1)
})

it("a share's refusal or crash is the request's, and both threads come back", async () => {
  const { send, ask, expectBusy, onError } = await start()
  for (const commands of [['refuse'], [null, 'refuse']]) {
    const message = `Share ${commands.length - 1} is bad.`
    expect(await refusalOf(send({ commands }))).toEqual({
      status: 400,
      code: 'DAMAGED_DATA',
      message,
    })
    await expectBusy(0)
  }
  expect(onError).not.toHaveBeenCalled()
  for (const commands of [['exit'], [null, 'exit']]) {
    expect(await refusalOf(send({ commands }))).toMatchObject({ status: 500, code: 'SERVER_ERROR' })
    await expectBusy(0)
    expect(await ask()).toMatchObject(BOTH)
  }
  expect(onError.mock.calls.map(([{ message }]) => message.includes('code: 7'))).toEqual([
    true,
    true,
  ])
})

it('a large request has helpers of its own, which hold up nobody and are stopped with it', async () => {
  const { send, ask, expectBusy, onError } = await start({
    largeRequestBytes: 100,
    computeMs: 4000,
    queueLength: 0,
  })
  const [ordinary] = await ask({ workMs: 0 })
  const shares = await ask(LARGE)
  expect(shares).toMatchObject(BOTH)
  expect(new Set([ordinary, ...shares].map(({ threadId }) => threadId)).size).toBe(3)
  const spinning = refusalOf(send({ ...LARGE, commands: [null, 'spin'] }))
  await expectBusy(1)
  const [meanwhile, ...others] = await ask()
  expect(others).toEqual([])
  // The idle thread gave its memory up.
  expect(meanwhile.threadId).not.toBe(ordinary.threadId)
  expect(await spinning).toMatchObject({ status: 503, code: 'TIMED_OUT' })
  await expectBusy(0)
  expect(onError).not.toHaveBeenCalled()
})

it('threads are shared out by the most jobs at once in the last second', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const demand = new Demand(4)
  const shareAmong = (jobs: number): Promise<number> =>
    demand.count(async () => (jobs > 1 ? shareAmong(jobs - 1) : demand.fairShare))
  expect([await shareAmong(1), await shareAmong(2), await shareAmong(1)]).toEqual([4, 2, 2])
  expect([await shareAmong(9), await shareAmong(1)]).toEqual([1, 1])
  vi.advanceTimersByTime(1000)
  expect(await shareAmong(1)).toBe(4)
})
