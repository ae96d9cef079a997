import * as lookup from 'cipherloom/lookup'
import { createServer } from 'cipherloom/server'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { connectTo, people, serve } from './support.js'

test('repeated keys give every row over HTTP, and a miss costs the same', async () => {
  const rows = [
    { key: 'a', value: '1' },
    { key: 'a', value: '2' },
    { key: 'b', value: '3' },
  ]
  const table = await lookup.compile(rows, { key: 'key' })
  const server = await createServer({ services: { table }, workers: 1 })
  try {
    const client = await lookup.connect(`${await server.listen(0)}/table`)
    const [hit, miss] = await Promise.all([client.run('a'), client.run('z')])
    expect([hit.output, miss.output]).toEqual([rows.slice(0, 2), []])
    const { uploadBytes, downloadBytes } = table.plan
    for (const { cost } of [hit, miss]) expect(cost).toMatchObject({ uploadBytes, downloadBytes })
    expect(client.plan).toEqual(table.plan)
    expect(client.plan).toMatchObject({ rows: 3, columns: ['key', 'value'], securityBits: 128 })
    expect(client.plan.clientLearns).toMatch(/neighbouring rows/)
    await client.close()
    await expect(client.run('a')).rejects.toThrow(failure('CLOSED', /Connect again/))
  } finally {
    await server.close()
  }
})

const PIECES = [...'ab0+ ,"\\\n\0\x1b\xfd\xff\ufeff\ufffd語😀', '']

test.each([1, 2, 3, 4, 5, 6, 7, 8])('random table %i answers as a filter does', async (seed) => {
  const random = new Random(seed)
  const text = (most) =>
    Array.from({ length: random.int(0, most) }, () => random.pick(PIECES)).join('')
  const keys = Array.from({ length: 3 ** seed }, () => text(6))
  const rows = Array.from({ length: 3 ** seed }, () => ({
    ...random.maybe({ note: text(20).repeat(random.pick([1, 1, 1, 40])) }),
    // The square makes a few keys common.
    key: keys[Math.floor(keys.length * random.next() ** 2)],
    ...random.maybe({ '': text(3) }),
  }))
  const { find } = await serve(rows)
  for (const key of [keys[0], 'missing', ...random.shuffled(keys).slice(0, 4)]) {
    expect(await find(key)).toStrictEqual(rows.filter((row) => row.key === key))
  }
})

test('100,000 rows of 100 bytes keep to their sizes, with little padding', async () => {
  const rows = people(100_000)
  const { find, client, traffic } = await serve(rows)
  for (const at of [0, 54_321, 99_999]) expect(await find(rows[at].key)).toEqual([rows[at]])
  const { keyBytes, uploadBytes, downloadBytes, buckets, bucketBytes } = client.plan
  const sent = [traffic.keys, traffic.requests[0], traffic.replies[0]].map(({ length }) => length)
  expect(sent).toEqual([keyBytes, uploadBytes, downloadBytes])
  expect(keyBytes).toBeLessThan(8e6)
  expect(uploadBytes + downloadBytes).toBeLessThan(500e3)
  expect(buckets * bucketBytes).toBeLessThan(15e6)
})

test('keys that repeat a great deal come back whole and in order', async () => {
  const rows = people(9000).map((row, at) => (at % 3 ? { ...row, key: `common ${at % 6}` } : row))
  const { find } = await serve(rows)
  for (const key of ['common 1', 'common 5', rows[3].key]) {
    expect(await find(key)).toEqual(rows.filter((row) => row.key === key))
  }
})

test('equivalent spellings are one key, others are not, and rows keep theirs', async () => {
  const spellings = ['Zo\u00eb', 'Zoe\u0308', 'zo\u00eb', 'Zo\u00eb ', '10²', '102', '007', '7']
  const rows = spellings.map((key) => ({ key }))
  const { find } = await serve([...rows, ...people(2000)])
  for (const [at, key] of spellings.entries()) {
    expect(await find(key)).toEqual(at < 2 ? rows.slice(0, 2) : [rows[at]])
  }
})

test('any name can be a column, or the key', async () => {
  const json = '[{"__proto__":"constructor","toString":"\ufeffx","constructor":""}]'
  const service = await lookup.compile(JSON.parse(json), { key: '__proto__' })
  const { find } = await connectTo(service.toBytes())
  expect(JSON.stringify(await find('constructor'))).toBe(json)
  expect(await find('__proto__')).toEqual([])
})

test('an empty table finds nothing, and a file may start at an odd address', async () => {
  expect(await (await serve([])).find('')).toEqual([])
  const file = (await lookup.compile(people(3).values(), { key: 'key' })).toBytes()
  const { find } = await connectTo(Uint8Array.from([0, ...file]).subarray(1))
  expect(await find('+15552')).toEqual(people(3).slice(2))
})
