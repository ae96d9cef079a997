import { describe, expect, it, onTestFinished, vi } from 'vitest'
import type { ServerLimits } from '../../ts/server/limits.js'
import { beginUpload, openSession, post, refusalOf } from './http.js'
import { eventually } from './links.js'
import { startWith } from './scripted-server.js'

async function start(limits: Partial<ServerLimits> = {}, workers = 1) {
  const onError = vi.fn()
  const services = { a: new Uint8Array(1), b: new Uint8Array(1) }
  const server = await startWith('scripted-worker.mjs', { services, workers, limits, onError })
  onTestFinished(() => server.close({ graceMs: 0 }))
  const url = await server.listen(0)
  return { url, onError, session: await openSession(`${url}/a`, 'first') }
}

const ask = async (session: string, command = 'hello') =>
  (await post(`${session}/requests`, command)).json()

const expectMetric = (url: string, line: RegExp) =>
  eventually(async () => expect(await (await fetch(`${url}/metrics`)).text()).toMatch(line))

describe('workers', () => {
  it('are stopped when they compute too long, and a request that waits too long is refused', async () => {
    const { url, session, onError } = await start({ computeMs: 3000, queueMs: 50 })
    const spinning = refusalOf(post(`${session}/requests`, 'spin'))
    await expectMetric(url, /^cipherloom_busy_threads 1/m)
    expect(await ask(session)).toMatchObject({ error: { code: 'SERVER_BUSY' } })
    expect((await fetch(`${url}/health`)).status).toBe(200)
    expect(await spinning).toMatchObject({ status: 503, code: 'TIMED_OUT' })
    await eventually(async () => expect(await ask(session)).toMatchObject({ command: 'hello' }))
    expect(onError).not.toHaveBeenCalled()
  })

  it.each([
    ['exit', 'code: 7'],
    ['trap', 'private detail'],
  ])('are replaced after an %s, which only the log explains', async (command, logged) => {
    const { session, onError } = await start()
    const before = await ask(session)
    const refusal = await refusalOf(post(`${session}/requests`, command))
    expect(refusal).toMatchObject({ status: 500, code: 'SERVER_ERROR' })
    expect(refusal.message).not.toContain(logged)
    expect(onError.mock.calls.map(([error]) => error.message)).toEqual([
      expect.stringContaining(logged),
    ])
    const after = await ask(session)
    expect(after).toMatchObject({ keys: 'first', command: 'hello' })
    expect(after.threadId).not.toBe(before.threadId)
  })

  it("outlive a service's refusal", async () => {
    const { session, onError } = await start()
    const before = await ask(session)
    expect(await refusalOf(post(`${session}/requests`, 'refuse'))).toEqual({
      status: 400,
      code: 'NOISE_BUDGET_EXCEEDED',
      message: 'Too deep.',
    })
    expect(await ask(session)).toEqual(before)
    expect(onError).not.toHaveBeenCalled()
  })

  it('answer many clients with their own keys, and keep few sessions open', async () => {
    const { url } = await start({ cachedKeyBytes: 27 }, 2)
    const names = Array.from({ length: 12 }, (_, n) => `client ${n}`)
    const sessions = await Promise.all(names.map((name) => openSession(`${url}/a`, name)))
    const replies = await Promise.all(sessions.map((session, n) => ask(session, `request ${n}`)))
    expect(replies).toMatchObject(names.map((keys, n) => ({ keys, command: `request ${n}` })))
    expect(Math.max(...replies.map((reply) => reply.openSessions))).toBe(3)
  })

  it('answer the requests that were queued behind a crash', async () => {
    const { session } = await start()
    const commands = ['exit', 'one', 'trap', 'two', 'exit', 'three']
    const replies = await Promise.all(commands.map((command) => ask(session, command)))
    expect(replies.flatMap(({ command }) => command ?? [])).toEqual(['one', 'two', 'three'])
  })
})

describe('the key store', () => {
  it('drops the least recently used keys when it is full', async () => {
    const { url, session } = await start({ storedKeyBytes: 15_000 })
    const second = await openSession(`${url}/a`, 'second'.padEnd(10_000))
    await ask(session)
    const third = await openSession(`${url}/a`, 'third'.padEnd(10_000))
    expect(await ask(second)).toMatchObject({ error: { code: 'SESSION_EXPIRED' } })
    expect([await ask(session), await ask(third)]).toMatchObject([
      { keys: 'first' },
      { keys: 'third' },
    ])
  })

  it('drops idle keys', async () => {
    const { url, session } = await start({ sessionIdleMs: 1 })
    await expectMetric(url, /cipherloom_stored gauge\n\n/)
    expect(await ask(session)).toMatchObject({ error: { code: 'SESSION_EXPIRED' } })
  })

  it("doesn't lend one service's session to another", async () => {
    const { session } = await start()
    const elsewhere = session.replace('/a/', '/b/')
    expect(await ask(elsewhere)).toMatchObject({ error: { code: 'SESSION_EXPIRED' } })
    await fetch(elsewhere, { method: 'DELETE' })
    expect(await ask(session)).toMatchObject({ keys: 'first' })
  })
})

describe('uploads', () => {
  it('wait for room, and are refused unread once the queue is full', async () => {
    const { url, session } = await start({ inFlightBytes: 8, queueLength: 1 })
    post(`${session}/requests`, 'spin').catch(() => {})
    await expectMetric(url, /^cipherloom_busy_threads 1/m)
    post(`${session}/requests`, 'later').catch(() => {})
    await expectMetric(url, /^cipherloom_waiting 1/m)
    const refused = await (await beginUpload(`${session}/requests`, 5)).answer
    expect(refused.headers.get('retry-after')).toBe('1')
    expect(await refusalOf(refused)).toMatchObject({ status: 503, code: 'SERVER_BUSY' })
  })

  it('hold up nobody while they trickle in, and are dropped for it', async () => {
    const { session } = await start({ inFlightBytes: 8, queueLength: 0, uploadStallMs: 2000 })
    const { upload, answer } = await beginUpload(`${session}/requests`, 1_000_000)
    const trickle = setInterval(() => upload.write('x'), 50)
    onTestFinished(() => clearInterval(trickle))
    expect(await ask(session)).toMatchObject({ command: 'hello' })
    expect(await refusalOf(answer)).toMatchObject({ status: 408, code: 'NETWORK_ERROR' })
  })

  it('come back whole from the disk, within the room that they have there', async () => {
    const { session } = await start({ spoolBytes: 900_000 })
    const long = Array.from({ length: 130_000 }, (_, n) => n).join()
    for (const _ of [1, 2]) expect((await ask(session, long)).command).toBe(long)
    const { upload, answer } = await beginUpload(`${session}/requests`, 1_000_000)
    upload.write(new Uint8Array(900_001))
    expect((await refusalOf(answer)).message).toContain('spoolBytes')
  })

  it('give their room back when the client hangs up or stalls', async () => {
    const { session, onError } = await start({ inFlightBytes: 8, uploadStallMs: 1000 })
    const cut = await beginUpload(`${session}/requests`, 8)
    cut.upload.write('half', () => cut.upload.destroy())
    const stalled = await beginUpload(`${session}/requests`, 8)
    stalled.upload.write('half')
    expect(await refusalOf(stalled.answer)).toMatchObject({ status: 408, code: 'NETWORK_ERROR' })
    expect(await ask(session)).toMatchObject({ command: 'hello' })
    expect(onError).not.toHaveBeenCalled()
  })

  it("run one at a time in a new thread if large, and don't hold up others", async () => {
    const { url, session } = await start({ largeRequestBytes: 100, queueLength: 0 }, 2)
    const ordinary = await ask(session)
    const replies = [
      await ask(session, 'large'.padEnd(101)),
      await ask(session, 'large'.padEnd(101)),
    ]
    expect(replies[0]).toMatchObject({ keys: 'first', command: 'large' })
    expect(new Set([ordinary, ...replies].map(({ threadId }) => threadId)).size).toBe(3)
    post(`${session}/requests`, 'spin'.padEnd(101)).catch(() => {})
    await expectMetric(url, /^cipherloom_busy_threads 1/m)
    expect(await ask(session, 'large'.padEnd(101))).toMatchObject({
      error: { code: 'SERVER_BUSY' },
    })
    expect(await ask(session)).toEqual(ordinary)
  })

  it('need no declared length, and are cut off at the limit', async () => {
    const { session } = await start()
    const short = await beginUpload(`${session}/requests`)
    short.upload.write('chun')
    short.upload.end('ked')
    expect(await (await short.answer).json()).toMatchObject({ command: 'chunked' })
    const endless = await beginUpload(`${session}/requests`)
    endless.upload.write(new Uint8Array(1_000_001))
    expect(await refusalOf(endless.answer)).toMatchObject({ status: 413, code: 'LIMIT_EXCEEDED' })
  })
})
