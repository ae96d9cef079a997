import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { startServer } from '../../ts/server/lifecycle.js'
import type { ServerLimits } from '../../ts/server/options.js'
import { beginUpload, openSession, post, refusalOf } from './http.js'

async function start(limits: Partial<ServerLimits> = {}, workers = 1) {
  const onError = vi.fn()
  const services = { a: new Uint8Array(1), b: new Uint8Array(1) }
  const workerFile = new URL('./scripted-worker.mjs', import.meta.url)
  const server = await startServer({ services, workers, limits, onError }, workerFile)
  onTestFinished(() => server.close())
  const url = await server.listen(0)
  return { url, onError, session: await openSession(`${url}/a`, 'first') }
}

const ask = async (session: string, command = 'hello') =>
  (await post(`${session}/requests`, command)).json()

describe('workers', () => {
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
    const { url } = await start({}, 2)
    const names = Array.from({ length: 12 }, (_, n) => `client ${n}`)
    const sessions = await Promise.all(names.map((name) => openSession(`${url}/a`, name)))
    const replies = await Promise.all(sessions.map((session, n) => ask(session, `request ${n}`)))
    expect(replies).toMatchObject(names.map((keys, n) => ({ keys, command: `request ${n}` })))
    expect(Math.max(...replies.map((reply) => reply.openSessions))).toBe(2)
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
    const { session } = await start({ sessionIdleMs: 1 })
    await new Promise((resolve) => setTimeout(resolve, 20))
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
  it('wait for room, and are refused once the queue is full', async () => {
    const { session } = await start({ inFlightBytes: 8, queueLength: 1 })
    const reading = await beginUpload(`${session}/requests`, 5)
    const waiting = await beginUpload(`${session}/requests`, 5)
    waiting.upload.end('later')
    const refused = await post(`${session}/requests`, 'x')
    expect(refused.headers.get('retry-after')).toBe('1')
    expect(await refusalOf(refused)).toMatchObject({ status: 503, code: 'SERVER_BUSY' })
    reading.upload.end('first')
    expect(await (await reading.answer).json()).toMatchObject({ command: 'first' })
    expect(await (await waiting.answer).json()).toMatchObject({ command: 'later' })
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
    const { session } = await start({ largeRequestBytes: 100, queueLength: 0 }, 2)
    const large = await beginUpload(`${session}/requests`, 200)
    expect(await ask(session, 'large'.padEnd(101))).toMatchObject({
      error: { code: 'SERVER_BUSY' },
    })
    const ordinary = await ask(session)
    expect(ordinary).toMatchObject({ command: 'hello' })
    large.upload.end('large'.padEnd(200))
    const reply = await (await large.answer).json()
    expect(reply).toMatchObject({ keys: 'first', command: 'large' })
    const next = await ask(session, 'large'.padEnd(101))
    expect(new Set([ordinary.threadId, reply.threadId, next.threadId]).size).toBe(3)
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
