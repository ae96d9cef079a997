// Bad requests and many clients, on a server whose memory is capped.
import assert from 'node:assert/strict'
import { connect } from 'node:net'
import { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import * as inference from 'cipherloom/inference'
import { createLargeStudy } from '../../tests/server/large-study.ts'
import { printTable, short, size } from '../bench/report.mjs'
import {
  ACTORS,
  assertClose,
  compileModel,
  compileServices,
  countUploads,
  digits,
  perform,
} from './actors.mjs'

const CAP = { memoryBytes: 1e9 }
const AT_ONCE = 48
const CLIENTS = 1000
const ROUTES = ['digits/sessions', 'inbox/mailboxes', 'notes/collections', 'studies']

/** @typedef {(head: (lines: string) => string, socket: import('node:net').Socket) => void} Sending */

const chunk = `10000\r\n${'x'.repeat(0x10000)}\r\n`
const nested = '[{"a":'.repeat(10_000)

/** @type {(socket: import('node:net').Socket) => void} */
function trickle(socket) {
  const timer = setInterval(() => socket.write('x'), 500)
  socket.once('close', () => clearInterval(timer))
}

function* endlessly() {
  for (;;) yield chunk
}

/** @type {Record<string, Sending>} */
const BAD_REQUESTS = {
  'Declares 1 TB': (head, socket) => socket.write(head(`content-length: ${2 ** 40}\r\n\r\n`)),
  'Never ends': (head, socket) => {
    socket.write(head('transfer-encoding: chunked\r\n\r\n'))
    Readable.from(endlessly()).pipe(socket)
  },
  '1 MB of headers': (head, socket) => socket.write(head(`x: ${'x'.repeat(1e6)}\r\n\r\n`)),
  'Nested 20,000 deep': (head, socket) =>
    socket.write(head(`content-length: ${nested.length}\r\n\r\n${nested}`)),
  Truncated: (head, socket) => socket.end(head('content-length: 50000\r\n\r\nLOOM')),
  'Slow headers': (head, socket) => socket.write(head('x: '), () => trickle(socket)),
  'Slow body': (head, socket) =>
    socket.write(head('content-length: 50000\r\n\r\n'), () => trickle(socket)),
}

/** @param {import('../lib/hosts.mjs').Hosts} hosts */
export async function sendBadRequests(hosts) {
  const services = await compileServices()
  const server = await hosts.start('serve', services, CAP)
  const stage = { url: server.url, services, options: { retries: 0 } }
  const bystander = await ACTORS.digits(stage)
  const rows = []
  for (const [kind, send] of Object.entries(BAD_REQUESTS)) {
    const [statuses, started] = [new Set(), performance.now()]
    let ms = 0
    const { answered } = await perform([bystander], async () => {
      const routes = Array.from({ length: AT_ONCE }, (_, n) => ROUTES[n % ROUTES.length])
      await Promise.all(
        routes.map(async (route) => statuses.add(await statusOf(server.url, route, send))),
      )
      ms = performance.now() - started
    })
    assert(
      [...statuses].every((status) => /^4|closed/.test(status)),
      `${kind}: ${[...statuses]}`,
    )
    rows.push({
      Request: kind,
      Answers: [...statuses].sort().join(', '),
      'All refused in (s)': short(ms / 1000),
      'Right answers to another client': answered,
    })
  }
  rows.push(await leaveUnread(server.url, bystander))
  printTable(
    `${AT_ONCE} of each at once. The server's memory peaked at ${size(server.memory('VmHWM'))}.`,
    rows,
  )
}

/**
 * Each connection of another client asks four times for a study of 7 MB, and reads nothing.
 * @type {(url: string, bystander: import('./actors.mjs').Actor) => Promise<Record<string, string | number>>}
 */
async function leaveUnread(url, bystander) {
  const id = await createLargeStudy(url, 7e6)
  const { hostname, port, host } = new URL(url)
  const started = performance.now()
  const sockets = Array.from({ length: AT_ONCE }, () =>
    connect({ port: Number(port), host: hostname, localAddress: '127.0.0.2' }).on(
      'error',
      () => {},
    ),
  )
  for (const socket of sockets)
    socket.write(`GET /studies/${id}/record HTTP/1.1\r\nhost: ${host}\r\n\r\n`.repeat(4))
  const isHeld = async () =>
    !/^cipherloom_outgoing_bytes \d{1,6}$/m.test(await (await fetch(`${url}/metrics`)).text())
  const { answered } = await perform([bystander], async () => {
    do await sleep(1000)
    while (await isHeld())
  })
  for (const socket of sockets) socket.destroy()
  return {
    Request: 'Answers left unread',
    Answers: '429, or cut off',
    'All refused in (s)': short((performance.now() - started) / 1000),
    'Right answers to another client': answered,
  }
}

/** @type {(url: string, route: string, send: Sending) => Promise<string>} */
function statusOf(url, route, send) {
  const { hostname, port, host } = new URL(url)
  const socket = connect(Number(port), hostname)
  send(
    (lines) =>
      `POST /${route} HTTP/1.1\r\nhost: ${host}\r\ncontent-type: application/octet-stream\r\n${lines}`,
    socket,
  )
  return new Promise((resolve) => {
    socket.on('error', () => {}).once('close', () => resolve('closed'))
    socket.once('data', (answer) => {
      resolve(String(answer).split(' ')[1])
      socket.destroy()
    })
  })
}

/** @param {import('../lib/hosts.mjs').Hosts} hosts */
export async function registerMany(hosts) {
  const service = await compileModel('lola-small')
  const server = await hosts.start('serve', { digits: service }, CAP)
  const uploads = countUploads()
  /** @type {Uint8Array[]} */
  const saved = []
  /** @param {(client: inference.Client, n: number) => Promise<void>} use */
  const visitAll = async (use) => {
    let next = 0
    const visit = async () => {
      for (let n = next++; n < CLIENTS; n = next++) {
        const client = await inference.connect(`${server.url}/digits`, {
          keys: saved[n],
          fetch: uploads.fetch,
          retries: 0,
        })
        saved[n] = client.toBytes()
        await use(client, n)
        await client.close()
      }
    }
    await Promise.all([visit(), visit(), visit(), visit()])
    return size(server.memory('VmHWM'))
  }
  const registered = await visitAll(async () => {})
  const served = await visitAll(async (client, n) => {
    const input = digits[n % digits.length]
    assertClose((await client.run(input)).output, service.runInClear(input))
  })
  assert.equal(uploads.count, CLIENTS, 'Keys were uploaded twice')
  printTable(`${CLIENTS} clients of LoLa-Small register, and come back for one request each.`, [
    {
      'Stored keys': size(CLIENTS * service.plan.keyBytes),
      'Peak memory, registering': registered,
      Answering: served,
    },
  ])
}
