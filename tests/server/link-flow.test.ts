import { once } from 'node:events'
import { afterAll, afterEach, describe, expect, it, onTestFinished } from 'vitest'
import { WebSocketServer } from 'ws'
import { CipherloomError } from '../../ts/runtime/errors.js'
import { type Link, MOST_LINK_MESSAGE_BYTES } from '../../ts/runtime/link.js'
import { openLink } from '../../ts/runtime/web-socket.js'
import { failure } from '../support/errors.js'
import {
  answerOn,
  ask,
  blockWorker,
  CREDIT,
  commandOf,
  DATA,
  eventually,
  MEBIBYTE,
  REFUSAL,
  rawSocket,
  startScripted,
  WELCOME,
} from './links.js'

const { server, url, open, onError } = await startScripted()
const bystander = await open()
afterAll(() => server.close())

afterEach(async () => {
  expect(await ask(bystander, 'read', 0)).toEqual([])
  expect(onError).not.toHaveBeenCalled()
})

const upTo = (count: number) => Array.from({ length: count }, (_, at) => at)
const sentSoFar = async () => (await ask(bystander, 'status')).sent

async function write(link: Link, count: number, length = MEBIBYTE) {
  for (const at of upTo(count)) await link.send(new Uint8Array(length).fill(at))
}

async function read(link: Link, count: number) {
  for (const at of upTo(count)) {
    expect(Buffer.alloc(MEBIBYTE, at).equals(await link.receive())).toBe(true)
  }
}

describe('a link', () => {
  it('holds a long stream back until its client reads, and then loses nothing', async () => {
    const [link, before] = [await open(), await sentSoFar()]
    await link.send(commandOf('write', 100))
    await eventually(async () => expect(await sentSoFar()).toBe(before + 8))
    for (const _ of upTo(20)) expect(await sentSoFar()).toBe(before + 8)
    await read(link, 100)
    expect(await answerOn(link)).toBeNull()
  })

  it('holds a client back while the worker computes', async () => {
    const link = await open()
    const resume = await blockWorker((command) => link.send(command))
    await link.send(commandOf('read', 9))
    await write(link, 8, MOST_LINK_MESSAGE_BYTES)
    const ninth = link.send(Uint8Array.of(8))
    expect(await Promise.race([ninth, fetch(url).then(() => 'held')])).toBe('held')
    resume()
    expect([await answerOn(link), await answerOn(link)]).toEqual([null, upTo(9)])
  })

  it('lets both ends send at once, far more than either will hold', async () => {
    const link = await open()
    await link.send(commandOf('swap', 30))
    await Promise.all([write(link, 30), read(link, 30)])
    expect(await answerOn(link)).toEqual(upTo(30))
  })

  it("brings a service's error to the client, unless it is one of a client's own", async () => {
    await expect(ask(await open(), 'refuse', 'DAMAGED_DATA')).rejects.toThrow(
      failure('DAMAGED_DATA', /^Too deep\.$/),
    )
    await expect(ask(await open(), 'refuse', 'KEY_RETIRED')).rejects.toThrow(
      failure('SERVER_ERROR', /log/),
    )
    expect(onError.mock.calls.splice(0)).toMatchObject([[{ code: 'KEY_RETIRED' }]])
  })
})

describe('the server cuts off a client that', () => {
  const violation = (words: string) => ({
    code: 'PROTOCOL_VIOLATION',
    message: expect.stringContaining(words),
  })

  it.each([
    ['text', 'hello', violation('text')],
    ['an empty message', Uint8Array.of(), violation('unknown')],
    ['an error', Uint8Array.of(REFUSAL), violation('unknown')],
    ['unearned credit', Uint8Array.of(CREDIT), violation('unsent')],
    ['too long a message', new Uint8Array(MOST_LINK_MESSAGE_BYTES + 2), { status: 1009 }],
  ])('sends %s', async (_, message, expected) => {
    const { socket, ending } = await rawSocket(url)
    socket.send(message)
    expect(await ending).toMatchObject(expected)
  })

  it.each([
    [9, MEBIBYTE],
    [8200, 0],
  ])('floods a busy worker with %i messages of %i bytes', async (count, length) => {
    const { send, ending } = await rawSocket(url)
    const resume = await blockWorker((command) => send(DATA, command))
    for (const _ of upTo(count)) send(DATA, new Uint8Array(length))
    expect(await ending).toMatchObject(violation('room'))
    resume()
  })

  it('gives credit without reading', async () => {
    const [{ socket, send, ending }, before] = [await rawSocket(url), await sentSoFar()]
    socket.pause()
    send(DATA, commandOf('write', 1000))
    // The system's own buffers take a few megabytes more than the server's 24.
    let credits = 0
    while (credits < 100) {
      const target = before + credits + 4
      let tries = 0
      while ((await sentSoFar()) < target && tries < 200) tries++
      if (tries === 200) break
      for (; credits + before < target; credits++) send(CREDIT)
    }
    expect(credits).toBeLessThan(100)
    socket.resume()
    expect(await ending).toMatchObject(violation('unread'))
  })
})

describe('a client', () => {
  /** A link to a server that is only a socket. */
  async function linkToRawServer() {
    const raw = new WebSocketServer({ host: '127.0.0.1', port: 0, perMessageDeflate: true })
    onTestFinished(() => raw.close())
    await once(raw, 'listening')
    const opening = openLink(`http://127.0.0.1:${raw.address().port}/any`)
    const [socket, request] = await once(raw, 'connection')
    socket.send(Uint8Array.of(WELCOME))
    return { link: await opening, socket, tcp: request.socket }
  }

  it('sends no byte when it closes, and so no reason', async () => {
    const { link, socket, tcp } = await linkToRawServer()
    const before = tcp.bytesRead
    link.close(new CipherloomError('DECRYPTION_FAILED', 'Secret.'))
    await once(socket, 'close')
    expect([tcp.bytesRead, socket.extensions]).toEqual([before, ''])
    await expect(link.send(Uint8Array.of(1))).rejects.toThrow(
      failure('DECRYPTION_FAILED', /Secret/),
    )
  })

  const forged = Buffer.from('\u0003{"error":{"code":"OVERFLOW","message":"Forged."}}')
  it.each([
    ['text', ['hello'], 'PROTOCOL_VIOLATION'],
    ['a second welcome', [Uint8Array.of(WELCOME)], 'PROTOCOL_VIOLATION'],
    ['a flood', new Array(9).fill(new Uint8Array(1 + MEBIBYTE)), 'PROTOCOL_VIOLATION'],
    ['too long a message', [new Uint8Array(MOST_LINK_MESSAGE_BYTES + 2)], 'LIMIT_EXCEEDED'],
    ["an error that only a client's own state can cause", [forged], 'SERVER_ERROR'],
  ] as const)('leaves a server that sends %s', async (_, messages, code) => {
    const { link, socket } = await linkToRawServer()
    for (const message of messages) socket.send(message)
    await once(socket, 'close')
    await expect(link.receive()).rejects.toThrow(failure(code, /./))
  })
})
