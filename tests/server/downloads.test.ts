import { once } from 'node:events'
import { connect } from 'node:net'
import { expect, it, onTestFinished } from 'vitest'
import { refusalOf } from './http.js'
import { createLargeStudy } from './large-study.js'
import { eventually } from './links.js'
import { serve } from './services.js'

const BYTES = 8e6

async function start(limits = {}) {
  const { server, url, port } = await serve({ services: {}, proxies: 1, limits })
  const path = `/studies/${await createLargeStudy(url, BYTES)}/record`
  const get = (client: number) =>
    server.fetch(new Request(url + path, { headers: { 'x-forwarded-for': `192.0.2.${client}` } }))
  const pipeline = (requests: string[]) => {
    const socket = connect(port, '127.0.0.1').on('error', () => {})
    onTestFinished(() => void socket.destroy())
    socket.write(
      requests.map((extra) => `GET ${path} HTTP/1.1\r\nhost: a\r\n${extra}\r\n`).join(''),
    )
    return socket
  }
  return { server, get, pipeline }
}

it("counts unread answers against each client's share and the whole", async () => {
  const { get } = await start({ outgoingBytes: 2 * BYTES })
  const first = await get(1)
  expect(await refusalOf(get(1))).toMatchObject({ status: 429 })
  const second = await get(2)
  expect(await refusalOf(get(3))).toMatchObject({ status: 503 })
  expect((await first.arrayBuffer()).byteLength).toBe(Number(first.headers.get('content-length')))
  await second.body?.cancel()
  expect([(await get(1)).status, (await get(2)).status]).toEqual([200, 200])
})

it('cuts off a client that stops reading, and gives its room to others', async () => {
  const { get } = await start({ outgoingBytes: BYTES, downloadStallMs: 200 })
  const unread = await get(1)
  await eventually(async () => expect((await get(2)).status).toBe(200))
  await expect(unread.arrayBuffer()).rejects.toThrow('stopped reading')
})

it.each([
  ['too many requests', Array(9).fill('')],
  ['an upgrade behind a request', ['', 'connection: upgrade\r\nupgrade: h2c\r\n']],
])('closes a connection with %s, and waits for none of them', async (_, requests) => {
  const { server, pipeline } = await start()
  let received = 0
  const socket = pipeline(requests).on('data', ({ length }) => {
    received += length
  })
  await once(socket, 'close').catch(() => {})
  expect(received).toBe(0)
  await server.close({ graceMs: 600_000 })
})
