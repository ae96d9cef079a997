import { compile, connect } from 'cipherloom/inference'
import { createServer } from 'cipherloom/server'
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest'
import { beginUpload, openSession, post, refusalOf } from './http.js'
import { smallModel } from './small-model.js'

const INPUT = [0.25, -1, 0.5, 0]
const onError = vi.fn()
const service = await compile(smallModel, { range: [-1, 1], exact: true })
const wider = await compile(smallModel, { range: [-2, 2], exact: true })
const server = await createServer({ services: { net: service, wider: wider.toBytes() }, onError })
const url = await server.listen(0)
afterAll(() => server.close())

/** A client that has run once, with what it sent. */
async function recordedClient(name: string) {
  const posts: { url: string; body: Uint8Array }[] = []
  const client = await connect(`${url}/${name}`, {
    fetch(target, init) {
      if (init?.body) posts.push({ url: String(target), body: (init.body as Uint8Array).slice() })
      return fetch(target, init)
    },
  })
  await client.run(INPUT)
  return { client, posts, keys: posts[0], request: posts[1] }
}

const { client, keys, request } = await recordedClient('net')

afterEach(async () => {
  expect((await client.run(INPUT)).output).toEqual(service.runInClear(INPUT))
  expect(onError).not.toHaveBeenCalled()
})

describe('a good request', () => {
  it('lists the services and gives their plans', async () => {
    expect(await (await fetch(url)).json()).toEqual({
      services: [
        { name: 'net', protocol: 'inference' },
        { name: 'wider', protocol: 'inference' },
      ],
    })
    expect(await (await fetch(`${url}/net`)).json()).toEqual(service.plan)
    expect(await (await fetch(`${url}/wider/`)).json()).toEqual(wider.plan)
  })

  it('uploads keys once, and once more if the server has dropped them', async () => {
    const { client, posts, request } = await recordedClient('net')
    const uploads = () => posts.filter((sent) => sent.url.endsWith('/sessions'))
    await client.run(INPUT)
    expect(uploads()).toHaveLength(1)
    await fetch(request.url.replace('/requests', ''), { method: 'DELETE' })
    const results = await Promise.all([client.run(INPUT), client.run(INPUT)])
    for (const { output } of results) expect(output).toEqual(service.runInClear(INPUT))
    expect(uploads()).toHaveLength(2)
  })

  it('ends its session when the client closes', async () => {
    const { client, request } = await recordedClient('net')
    expect((await post(request.url, request.body)).status).toBe(200)
    await client.close()
    expect(await refusalOf(post(request.url, request.body))).toMatchObject({
      status: 410,
      code: 'SESSION_EXPIRED',
    })
  })

  it('gets a new, long session id even for the same keys', async () => {
    const sessions = [
      await openSession(`${url}/net`, keys.body),
      await openSession(`${url}/net`, keys.body),
    ]
    expect(new Set(sessions).size).toBe(2)
    for (const session of sessions) expect(session).toMatch(/\/[\w-]{32}$/)
  })
})

describe.each([
  ['key upload', keys],
  ['request', request],
])('a bad %s leaves the server serving:', (_, { url, body }) => {
  const flipped = (at: number) => body.map((byte, index) => (index === at ? byte ^ 4 : byte))
  it.each([
    ['empty', () => new Uint8Array(), 'INVALID_ARGUMENT'],
    ['text', () => Buffer.from('{"pixels": [1, 2, 3]}'), 'DAMAGED_DATA'],
    ['zeros', () => new Uint8Array(body.length), 'DAMAGED_DATA'],
    ['truncated', () => body.subarray(0, -1), 'DAMAGED_DATA'],
    ['a flipped bit at the start', () => flipped(0), 'DAMAGED_DATA'],
    ['a flipped bit in the middle', () => flipped(body.length >> 1), 'DAMAGED_DATA'],
    ['a flipped bit at the end', () => flipped(body.length - 1), 'DAMAGED_DATA'],
  ])('%s', async (_, make, code) => {
    expect(await refusalOf(post(url, make()))).toMatchObject({ status: 400, code })
  })

  it('too long, refused before any of it is sent', async () => {
    const { answer } = await beginUpload(url, 2 ** 40)
    expect(await refusalOf(answer)).toEqual({
      status: 413,
      code: 'LIMIT_EXCEEDED',
      message: expect.stringMatching(/at most \d+ bytes/),
    })
  })

  it('of a content type that needs no CORS check', async () => {
    const init = { method: 'POST', headers: { 'content-type': 'text/plain' }, body: 'x' }
    expect((await refusalOf(fetch(url, init))).message).toContain('application/octet-stream')
  })

  it('cut off halfway', async () => {
    const { upload } = await beginUpload(url, body.length)
    await new Promise((resolve) => upload.write(body.subarray(0, body.length >> 1), resolve))
    upload.destroy()
  })
})

describe('a misdirected request leaves the server serving:', () => {
  it("made under another client's key", async () => {
    const other = await recordedClient('net')
    expect(await refusalOf(post(request.url, other.request.body))).toMatchObject({
      status: 400,
      code: 'KEY_MISMATCH',
    })
  })

  it('made for another service', async () => {
    const other = await recordedClient('wider')
    expect(await refusalOf(post(request.url, other.request.body))).toMatchObject({
      status: 400,
      code: expect.stringMatching(/_MISMATCH$/),
    })
  })

  it('a request in place of keys', async () => {
    expect(await refusalOf(post(keys.url, request.body))).toMatchObject({ status: 400 })
  })

  it.each([
    ['GET', '/nothing'],
    ['GET', '/constructor'],
    ['GET', '/__proto__/manifest'],
    ['GET', '/%E0%A4%A'],
    ['GET', '/net/sessions'],
    ['PUT', '/net'],
    ['POST', '/nothing/sessions'],
    ['DELETE', '/nothing/sessions/x'],
  ])('%s %s', async (method, path) => {
    expect(await refusalOf(fetch(url + path, { method }))).toMatchObject({
      status: 404,
      code: 'NOT_FOUND',
    })
  })

  it('tells a client which services there are', async () => {
    await expect(connect(`${url}/nett`)).rejects.toMatchObject({
      code: 'NOT_FOUND',
      message: expect.stringContaining('net, wider'),
    })
  })
})
