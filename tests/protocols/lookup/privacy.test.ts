import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { bucketOf, fingerprintOf } from '../../../ts/protocols/lookup/hashing.js'
import { compile } from '../../../ts/protocols/lookup/index.js'
import { readManifest } from '../../../ts/protocols/lookup/manifest.js'
import { offsetOf, POLYNOMIAL_BYTES } from '../../../ts/protocols/lookup/shape.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { failure } from '../../support/errors.js'
import { bodyOffset, resealed } from '../../support/tamper.js'
import { connectTo, people } from './support.js'

const core = await loadCore()
const rows = people(3000)
const file = (await compile(rows, { key: 'key' })).toBytes()
const manifest = readManifest(core, (await connectTo(file)).host.manifest)
const bucketFor = (key) =>
  bucketOf(fingerprintOf(core, manifest.serviceId, key), manifest.salt, manifest.buckets)
const TABLE_START = bodyOffset(file) + 4

/** Independent uniform bytes agree in 1 place of 256. */
const agreement = (x, y) => x.filter((byte, at) => byte === y[at]).length / x.length

test('a fingerprint is SHAKE256 of the id and the normalized key', () => {
  const hash = createHash('shake256').update(manifest.serviceId).update('Zo\u00eb 😀').digest()
  expect(fingerprintOf(core, manifest.serviceId, 'Zoe\u0308 😀')).toBe(hash.readInt32LE())
})

test('repeats, hits and misses have one size, and no bytes in common beyond chance', async () => {
  const { find, traffic } = await connectTo(file)
  for (const key of [rows[7].key, rows[7].key, rows[8].key, '', 'x'.repeat(100_000)])
    await find(key)
  for (const [first, ...others] of [traffic.requests, traffic.replies]) {
    for (const other of others) {
      expect(other.length).toBe(first.length)
      expect(agreement(first, other)).toBeLessThan(2 / 256)
    }
  }
})

test('a table of one letter and padding looks uniform, as the noise bound assumes', async () => {
  const dull = (await compile([{ key: 'z'.repeat(40_000) }], { key: 'key' })).toBytes()
  const values = new Int16Array(dull.buffer, TABLE_START, (5 * POLYNOMIAL_BYTES) / 2)
  const correlation = (lag) =>
    values.reduce((sum, x, at) => sum + x * values.at(at - lag), 0) / values.length / (2 ** 32 / 12)
  expect(correlation(0)).toBeCloseTo(1, 1)
  for (const lag of [1, 2, 3, 4, 4096]) expect(correlation(lag)).toBeCloseTo(0, 1)
})

test('a damaged bucket retires the key, but the requests go on as before', async () => {
  const victim = rows[0].key
  const bystander = rows.find(({ key }) => bucketFor(key) !== bucketFor(victim))
  const start = TABLE_START + offsetOf(manifest, bucketFor(victim), 0)
  const damaged = resealed(file, (copy) => copy.fill(0, start, start + POLYNOMIAL_BYTES))
  const { find, traffic } = await connectTo(damaged)
  expect(await find(bystander.key)).toEqual([bystander])
  await expect(find(victim)).rejects.toThrow(failure('DECRYPTION_FAILED', /no rows of a table/))
  expect(traffic.requests).toHaveLength(2)
  await expect(find(bystander.key)).rejects.toThrow(failure('KEY_RETIRED', /retired/))
  const [before, , after] = traffic.requests
  const header = bodyOffset(before) + 16
  expect(after.length).toBe(before.length)
  expect(after.subarray(0, header)).toEqual(before.subarray(0, header))
  expect(traffic.replies).toHaveLength(3)
})

test('so does a reply with too much noise', async () => {
  const forge = (reply) => resealed(reply, (copy) => copy.fill(0x55, 100, 1000))
  const { find, traffic } = await connectTo(file, forge)
  await expect(find('a')).rejects.toThrow(failure('DECRYPTION_FAILED', /noise/))
  await expect(find('a')).rejects.toThrow(failure('KEY_RETIRED', /retired/))
  expect(traffic.requests).toHaveLength(2)
})

test('a reply that is damaged on the way, or is an old one, never meets the key', async () => {
  let change = (reply) => reply
  const { find, traffic } = await connectTo(file, (reply) => change(reply))
  await find('a')
  change = (reply) => reply.map((byte, at) => byte ^ Number(at === 5000))
  await expect(find('a')).rejects.toThrow(failure('DAMAGED_DATA', /checksum/))
  change = () => traffic.replies[0]
  await expect(find('a')).rejects.toThrow(failure('DAMAGED_DATA', /another request/))
  change = (reply) => reply
  expect(await find(rows[1].key)).toEqual([rows[1]])
})

test('a key with a long run of marks is not normalized, which would stall its neighbours', async () => {
  const [marked, reordered] = ['\u0301\u0316', '\u0316\u0301'].map((pair) => `a${pair.repeat(16)}`)
  const { find } = await connectTo((await compile([{ key: marked }], { key: 'key' })).toBytes())
  expect([await find(marked), await find(reordered)]).toEqual([[{ key: marked }], []])
})
