import { deepStrictEqual } from 'node:assert'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import * as ole from 'cipherloom/ole'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { loadHost } from '../../../ts/protocols/hosts.js'
import { expectUniform } from '../../cpp/support/statistics.js'
import { failure } from '../../support/errors.js'
import { type Running, startNode } from '../../support/processes.js'
import { Random } from '../../support/random.js'
import { bodyOffset, resealed } from '../../support/tamper.js'
import { inTheClear, PRIME, someValues } from './support.js'

const CHUNK = 65536
const folder = mkdtempSync(join(tmpdir(), 'cipherloom-ole-'))
const files = {
  prime: (await ole.compile({ modulus: PRIME })).toBytes(),
  lifted: (await ole.compile({ modulus: 1000, mode: 'compute' })).toBytes(),
}
let server: Running
let urls: Record<keyof typeof files, string>

beforeAll(async () => {
  for (const [name, bytes] of Object.entries(files))
    writeFileSync(join(folder, `${name}.loom`), bytes)
  const command = ['serve', 'prime.loom', 'lifted.loom', '--port', '0', '--quiet', '--json']
  server = await startNode([resolve('dist/cli/main.js'), ...command], /url/, { cwd: folder })
  urls = JSON.parse(server.line).services
})

afterAll(async () => {
  await server?.stop()
  rmSync(folder, { recursive: true })
})

async function collect(chunks: AsyncIterable<ole.Chunk>): Promise<ole.Chunk[]> {
  const all: ole.Chunk[] = []
  for await (const chunk of chunks) all.push(chunk)
  return all
}

/** A `fetch` that hands each request for a chunk to `intercept`. */
function onChunks(intercept: (send: () => Promise<Response>) => Promise<Response>): typeof fetch {
  return (url, init) =>
    String(url).endsWith('/requests') ? intercept(() => fetch(url, init)) : fetch(url, init)
}

test.each([
  ['prime', 'vector', 3 * CHUNK + 5],
  ['prime', 'batch', CHUNK + 1],
  ['lifted', 'batch', CHUNK],
] as const)('the owner of the %s service shares a %s stream of %i', async (name, kind, length) => {
  const service = await ole.loadService(files[name])
  const { modulus } = service.plan
  const client = await ole.connect(urls[name])
  const xs = someValues(new Random(length), modulus, kind === 'vector' ? 1 : length)
  let count = 0
  for await (const chunk of client.stream(kind === 'vector' ? xs[0] : xs, { length })) {
    const { alpha, beta } = service.redeem(chunk.ticket)
    const x = kind === 'vector' ? xs[0] : xs.slice(count)
    expect(chunk.offset).toBe(count)
    deepStrictEqual(chunk.values, inTheClear(modulus, x, alpha, beta))
    count += chunk.values.length
  }
  expect(count).toBe(length)
  await client.close()
})

test('a request that is sent again gets new, uniform values', async () => {
  const service = await ole.loadService(files.lifted)
  const chunks: Buffer[] = []
  const twice = onChunks(async (send) => {
    for (const _ of [0, 1]) chunks.push(Buffer.from(await (await send()).arrayBuffer()))
    return new Response(new Uint8Array(chunks[1]))
  })
  const client = await ole.connect(urls.lifted, { fetch: twice })
  await collect(client.stream(1, { length: 10000 }))
  await client.close()
  const [first, second] = chunks.map((chunk) => {
    const start = bodyOffset(chunk) + 4
    return service.redeem(chunk.subarray(start, start + chunk.readUInt32LE(start - 4)))
  })
  const pairs = (left: number[], right: number[]) =>
    left.map((value, i) => 10 * Math.floor(value / 100) + Math.floor(right[i] / 100))
  expectUniform(pairs(first.alpha, second.alpha), 100)
  expectUniform(pairs(first.beta, second.beta), 100)
  expectUniform(pairs(first.alpha, first.beta), 100)
})

test('an endless stream asks for three chunks ahead, and can be left', async () => {
  let requests = 0
  const counting = onChunks((send) => {
    requests++
    return send()
  })
  const client = await ole.connect(urls.prime, { fetch: counting })
  const stream = client.stream(1, { length: 2 ** 50 })[Symbol.asyncIterator]()
  await stream.next()
  expect(requests).toBe(3)
  await client.close()
  await expect(stream.next()).rejects.toThrow(failure('CLOSED', /Connect again/))
})

test('a ticket works once, unchanged, at its own service', async () => {
  const client = await ole.connect(urls.prime)
  const [{ ticket }] = await collect(client.stream([1, 2]))
  await client.close()
  const service = await ole.loadService(files.prime)
  const foreign = failure('KEY_MISMATCH', /didn't issue/)
  const longer = resealed(ticket, (copy) => copy.writeUInt32LE(3, bodyOffset(ticket) + 32))
  expect(() => service.redeem(longer)).toThrow(foreign)
  const other = await ole.compile({ modulus: PRIME })
  expect(() => other.redeem(ticket)).toThrow(foreign)
  expect(service.redeem(ticket).alpha).toHaveLength(2)
  expect(() => service.redeem(ticket)).toThrow(failure('INVALID_ARGUMENT', /redeemed before/))
})

test('a client refuses bad input before it sends, and a chunk that comes again', async () => {
  let first: ArrayBuffer | undefined
  const replaying = onChunks(async (send) => {
    first ??= await (await send()).arrayBuffer()
    return new Response(first)
  })
  const client = await ole.connect(urls.prime, { fetch: replaying })
  await expect(collect(client.stream(1))).rejects.toThrow(failure('INVALID_ARGUMENT', /length/))
  const misfit = collect(client.stream([1], { length: 2 }))
  await expect(misfit).rejects.toThrow(failure('INVALID_ARGUMENT', /sets the length/))
  const late = collect(client.stream([...Array(CHUNK).fill(0), PRIME]))
  await expect(late).rejects.toThrow(failure('OUT_OF_RANGE', /x\[65536\]/))
  await expect(collect(client.stream([]))).rejects.toThrow(failure('INVALID_ARGUMENT', /empty/))
  expect(first).toBeUndefined()
  await collect(client.stream([1n], { length: 1n }))
  await expect(collect(client.stream([1]))).rejects.toThrow(
    failure('DAMAGED_DATA', /another request/),
  )
  await client.close()
})

test('a host refuses another modulus, and a chunk without a length or too long', async () => {
  const host = await loadHost(files.prime)
  const [receiver, other] = await Promise.all(
    [PRIME, 256].map((modulus) => ole.createReceiver({ modulus })),
  )
  expect(() => host.openSession(other.setup)).toThrow(failure('PARAMETER_MISMATCH', /modulus/))
  const session = host.openSession(receiver.setup)
  const open = receiver.request(1)
  const long = resealed(open, (copy) => copy.writeUInt32LE(CHUNK + 1, bodyOffset(open) + 33))
  for (const request of [open, long]) {
    expect(() => session.respond(request)).toThrow(failure('INVALID_ARGUMENT', /1 to 65536/))
  }
})
