import { once } from 'node:events'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { describe, expect, it } from 'vitest'
import { openLink } from '../../ts/runtime/web-socket.js'
import { failure } from '../support/errors.js'
import { BINARY, openSession, post } from './http.js'
import {
  answerOn,
  ask,
  blockWorker,
  commandOf,
  eventually,
  rawSocket,
  startForTest,
} from './links.js'

describe('who gets a link', () => {
  it('is decided by the origin and the service', async () => {
    const { url, onError } = await startForTest({ cors: ['https://app.example'] })
    for (const origin of [undefined, url, url.replace('http', 'https'), 'https://app.example']) {
      expect((await rawSocket(url, { origin })).socket.extensions).toBe('')
    }
    for (const origin of [
      'https://other.example',
      'http://app.example',
      'http://127.0.0.1',
      'null',
    ]) {
      await expect(rawSocket(url, { origin }), origin).rejects.toThrow('403')
    }
    await expect(openLink(`${url}/plain`)).rejects.toThrow(failure('NOT_FOUND', /not interactive/))
    await expect(openLink(`${url}/none`)).rejects.toThrow(failure('NOT_FOUND', /has: script/))
    await expect(openLink(`${url}/a/b`)).rejects.toThrow(failure('NOT_FOUND', /no such service/))
    await openLink(`${url}/script/?token=1#part`)

    // Other upgrades are declined, and the request is answered as usual.
    const session = await openSession(`${url}/plain`, 'keys')
    const headers = { ...BINARY, connection: 'upgrade', upgrade: 'h2c' }
    const offer = request(`${session}/requests`, { method: 'POST', headers }).end('echo')
    expect(await text((await once(offer, 'response'))[0])).toBe('echo')
    expect(onError).not.toHaveBeenCalled()
  })

  it('is limited, as are runs, and a place comes free however its holder leaves', async () => {
    const { url, open } = await startForTest({
      cors: ['*'],
      limits: { openLinks: 3, runsAtOnce: 1 },
    })
    const [first, second] = [await open(), await open()]
    const { socket } = await rawSocket(url, { origin: 'https://any.example' })
    await expect(open()).rejects.toThrow(failure('SERVER_BUSY', /links/))
    socket.terminate()
    const third = await eventually(open)

    await ask(first, 'run', true)
    await expect(ask(second, 'run', true)).rejects.toThrow(failure('SERVER_BUSY', /runs/))
    await ask(first, 'run', false)
    await ask(third, 'run', true)
    third.close()
    await eventually(async () => ask(await open(), 'run', true))
  })
})

describe('the clock', () => {
  it('gives the place of a link that has long been idle to a new client', async () => {
    const { open } = await startForTest({ limits: { openLinks: 1, runStallMs: 300 } })
    const idle = await open()
    const next = await eventually(open)
    await expect(idle.receive()).rejects.toThrow(failure('SESSION_EXPIRED', /idle/))
    expect(next.isClosed).toBe(false)
  })

  it('ends a run whose client stops sending or reading, and leaves idle links', async () => {
    const { open } = await startForTest({ limits: { runStallMs: 300 } })
    const [idle, silent, deaf] = [await open(), await open(), await open()]
    await silent.send(commandOf('run', true))
    await deaf.send(commandOf('run', true))
    await deaf.send(commandOf('write', 100))
    await eventually(() => expect([silent.isClosed, deaf.isClosed]).toEqual([true, true]))
    for (const link of [silent, deaf]) {
      await expect(link.receive()).rejects.toThrow(failure('NETWORK_ERROR', /0\.3 s.*runStallMs/))
    }
    expect((await ask(idle, 'status')).sent).toBe(8)
  })

  it('closes an idle link, but counts neither a run nor the time that a worker computes', async () => {
    const { open } = await startForTest({ workers: 2, limits: { linkIdleMs: 500 } })
    const computing = await open()
    const resume = await blockWorker((command) => computing.send(command))
    const running = await open()
    await ask(running, 'run', true)
    // The first of these waits for the blocked worker, and the second has the free one.
    const [queued, idle] = [await open(), await open()]
    await eventually(() => expect(idle.isClosed).toBe(true))
    await expect(idle.receive()).rejects.toThrow(failure('SESSION_EXPIRED', /idle/))
    expect([running, computing, queued].filter((link) => link.isClosed)).toEqual([])
    resume()
  })
})

describe('workers', () => {
  it('leave requests and other links answered while one computes, and stop with the server', async () => {
    const { server, url, open, onError } = await startForTest({ workers: 2 })
    const [first, second] = [await open(), await open()]
    const resume = await blockWorker((command) => first.send(command))
    expect((await fetch(url)).status).toBe(200)
    const session = await openSession(`${url}/plain`, 'keys')
    expect(await (await post(`${session}/requests`, 'echo')).text()).toBe('echo')
    expect(await ask(second, 'read', 0)).toEqual([])
    resume()
    expect(await answerOn(first)).toBeNull()

    await blockWorker((command) => first.send(command))
    await server.close()
    for (const link of [first, second]) {
      await expect(link.receive()).rejects.toThrow(failure('NETWORK_ERROR', /connection closed/))
    }
    await expect(open()).rejects.toThrow(failure('NETWORK_ERROR', /ECONNREFUSED/))
    expect(onError).not.toHaveBeenCalled()
  })

  it('end only their own links in a crash, which only the log explains', async () => {
    const { open, onError } = await startForTest({ workers: 2 })
    // Links go to the worker with the fewest, so the first and the third share one.
    const [bystander, survivor] = [await open(), await open()]
    const before = await ask(survivor, 'status')
    for (const [command, logged] of [
      ['trap', 'private detail'],
      ['exit', 'code: 7'],
    ]) {
      const victim = await open()
      expect((await ask(victim, 'status')).threadId).not.toBe(before.threadId)
      await expect(ask(victim, command)).rejects.toThrow(failure('SERVER_ERROR', /Its log says/))
      const errors = onError.mock.calls.splice(0).map(([error]) => error.message)
      expect(errors).toEqual([expect.stringContaining(logged)])
      expect(await ask(survivor, 'status')).toEqual(before)
    }
    await expect(bystander.receive()).rejects.toThrow(failure('SERVER_ERROR', /Its log says/))
  })
})
