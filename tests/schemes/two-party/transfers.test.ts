import { createCipheriv } from 'node:crypto'
import { expect, test } from 'vitest'
import { localLinks } from '../../../ts/runtime/link.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { Ring } from '../../../ts/schemes/rlwe/ring.js'
import { Secret } from '../../../ts/schemes/rlwe/secret.js'
import {
  BASE_PLAN,
  offerBaseSeeds,
  takeBaseSeeds,
} from '../../../ts/schemes/two-party/base-transfers.js'
import { Line } from '../../../ts/schemes/two-party/line.js'
import { residuesOf } from '../../../ts/schemes/two-party/shares.js'
import { Transfers } from '../../../ts/schemes/two-party/transfers.js'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'

const core = await loadCore()
const linesOf = (links = localLinks()) =>
  links.map((link) => new Line(core, link, new Uint8Array(16)))
const lines = linesOf()
const secret = Secret.generate(new Ring(core, BASE_PLAN.ring))
const [clientKeys, serverKeys] = await Promise.all([
  takeBaseSeeds(lines[0], secret),
  offerBaseSeeds(lines[1], secret.ring, secret.generatePublicKey()),
])
const pair = () => [
  new Transfers(core, lines[0], 'client', clientKeys),
  new Transfers(core, lines[1], 'server', serverKeys),
]

const seedAt = (keys, group, place) =>
  keys.subarray(32 * (16 * group + place), 32 * (16 * group + place + 1))
const bitOf = (bytes, at) =>
  (new Uint8Array(bytes.buffer, bytes.byteOffset)[at >> 3] >> (at & 7)) & 1
/** OpenSSL's ChaCha20, whose IV is the last four words of the state. */
const chacha = (key, words, length) =>
  createCipheriv('chacha20', key, Buffer.from(Uint32Array.from(words).buffer)).update(
    Buffer.alloc(length),
  )

test('the client gets all seeds of a group but the one that its secret names', () => {
  for (let group = 0; group < 32; group++) {
    const missing = (clientKeys[16384 + (group >> 1)] >> (4 * (group & 1))) & 15
    expect(seedAt(clientKeys, group, 0)).toEqual(new Uint8Array(32))
    for (let place = 1; place < 16; place++)
      expect(seedAt(clientKeys, group, place)).toEqual(seedAt(serverKeys, group, place ^ missing))
  }
  expect(serverKeys.subarray(16384, 16400)).toEqual(new Uint8Array(16))
})

test('the server gets the pad that it chose, and both pads and choices are balanced and fresh', async () => {
  const sides = pair()
  const [client, server] = await Promise.all(sides.map((side) => side.randomBits(9000)))
  expect(server.pads).toEqual(
    client.pads.map((zero, at) => zero ^ (client.factors[at] & server.factors[at])),
  )
  const [later] = await Promise.all(sides.map((side) => side.randomBits(9000)))
  const others = server.pads.map((pad, at) => pad ^ client.factors[at] ^ server.factors[at])
  for (const words of [
    server.factors,
    client.factors,
    client.pads,
    others,
    later.pads.map((pad, at) => pad ^ client.pads[at]),
  ]) {
    let ones = 0
    for (let at = 0; at < 288_000; at++) ones += bitOf(words, at)
    expect(Math.abs(ones - 144_000)).toBeLessThan(2000)
  }
})

test("pads are the documented hash of the documented rows, by OpenSSL's ChaCha20", async () => {
  const [, { pads }] = await Promise.all(pair().map((side) => side.randomBits(128)))
  const streams = Array.from({ length: 512 }, (_, seed) =>
    chacha(seedAt(serverKeys, 0, seed), [0, 0, 1, 0], 256),
  )
  for (let transfer = 0; transfer < 2048; transfer += 23) {
    const row = new Uint8Array(16)
    for (const [seed, stream] of streams.entries())
      row[seed >> 5] ^= (bitOf(stream, transfer) * (seed & 15)) << (4 * ((seed >> 4) & 1))
    const block = chacha(Buffer.concat([row, serverKeys.subarray(-16)]), [transfer, 1, 0, 0], 1)
    expect(bitOf(pads, 2048 + transfer)).toBe(block[0] & 1)
  }
})

test.each([
  [2 ** 21, 2 ** 49],
  [2 ** 21, 562949953421231],
  [2097169, 2 ** 21],
  [2097169, 4194319],
])('shares modulo %i become shares modulo %i, also at the edges', async (from, to) => {
  const random = new Random(from % 97)
  const values = [-(2 ** 19), 2 ** 19 - 1, 0, -1].flatMap((value) => new Array(40).fill(value))
  const edges = [
    0,
    1,
    from - 1,
    Math.floor(from / 2),
    Math.ceil(from / 2) - 1,
    Math.ceil(from / 2),
    Math.floor(from / 4),
  ]
  const mine = values.map((_, at) => edges[at % 40] ?? random.int(0, from - 1))
  const shares = [mine, values.map((value, at) => (value - mine[at] + 2 * from) % from)]
  const [x, y] = await Promise.all(
    pair().map((side, at) =>
      residuesOf(
        side,
        {
          form: 'additive',
          words: BigInt64Array.from(shares[at], BigInt),
          bits: 20,
          modulus: from,
        },
        to,
      ),
    ),
  )
  expect(values.map((value, at) => (x[at] + y[at] - BigInt(value)) % BigInt(to))).toEqual(
    values.map(() => 0n),
  )
})

test('a line refuses frames that are repeated, of another length or of another service', async () => {
  const links = localLinks()
  const [near, far] = linesOf(links)
  await near.send(Uint8Array.of(1, 2))
  const frame = await links[1].receive()
  for (const _ of [1, 2]) await links[0].send(frame)
  expect(await far.receive(2)).toEqual(Uint8Array.of(1, 2))
  await expect(far.receive(2)).rejects.toThrow(failure('DAMAGED_DATA', /order/))
  for (const [id, length, code] of [
    [0, 1, 'DAMAGED_DATA'],
    [0, 3, 'DAMAGED_DATA'],
    [1, 2, 'PARAMETER_MISMATCH'],
  ] as const) {
    await links[0].send(frame)
    await expect(
      new Line(core, links[1], new Uint8Array(16).fill(id)).receive(length),
    ).rejects.toThrow(failure(code, /./))
  }
})
