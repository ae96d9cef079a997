import { createDecipheriv, createHash } from 'node:crypto'
import * as search from 'cipherloom/search'
import { createServer } from 'cipherloom/server'
import { afterAll, expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { bodyOffset, resealed } from '../../support/tamper.js'
import { numbered, recorder } from './support.js'

const services = { bfv: await search.compile(), gsw: await search.compile({ method: 'gsw' }) }
const server = await createServer({ services, workers: 1 })
const origin = await server.listen(0)
const url = `${origin}/bfv`
afterAll(() => server.close())

async function filled(texts, address = url, options = {}) {
  const collection = await search.createCollection(address, options)
  const ids = []
  for (const text of texts) ids.push(await collection.add(text))
  const places = async (keywords, how?) =>
    (await collection.search(keywords, how)).ids.map((id) => ids.indexOf(id))
  return { collection, ids, places }
}

/** A fetch that changes the answers of matching requests. */
const changing = (pattern, change) => async (address, init) => {
  const response = await fetch(address, init)
  if (!pattern.test(address)) return response
  return new Response(change(new Uint8Array(await response.arrayBuffer())))
}

test.each([
  { method: 'bfv', count: 16, words: 600, asked: 7, searches: 12 },
  { method: 'gsw', count: 2, words: 5, asked: 2, searches: 2 },
])('$method equals a clear search of random documents', async (size) => {
  const random = new Random(3)
  const vocabulary = numbered(size.words + 1)
  const documents = Array.from({ length: size.count }, (_, at) =>
    random.shuffled(vocabulary).slice(0, at === 0 ? size.words : random.int(1, size.words - 1)),
  )
  const texts = documents.map((words) => words.join(' '))
  const { places } = await filled(texts, `${origin}/${size.method}`)
  const outcomes = new Set()
  for (let round = 0; round < size.searches; round++) {
    const keywords = random.shuffled(vocabulary).slice(0, size.asked - (round >> 1))
    const [match, encrypted] = [round % 3 === 0 ? 'all' : 'any', round % 2 === 0]
    const holds = documents.map((words) =>
      keywords[match === 'all' ? 'every' : 'some']((word) => words.includes(word)),
    )
    for (const each of holds) outcomes.add(each)
    expect(await places(keywords, { match, encrypted })).toEqual(
      holds.flatMap((each, at) => (each ? [at] : [])),
    )
  }
  expect(outcomes.size).toBe(2)
})

test('a document may span requests, and its words may lie in different parts', async () => {
  const { collection, ids } = await filled(['w1 short', numbered(66_000).join(' '), 'w65999'])
  const { ids: found, cost } = await collection.search(['w1', 'w30000', 'w65999'])
  expect([found, cost.requests]).toEqual([[ids[1]], 2])
  expect(cost.downloadBytes).toBeLessThan((261 * collection.plan.partBytes) / 100)
})

test('any text comes back whole, and keywords need not be single words', async () => {
  const texts = ['', '\uFEFFNew York 🙂', 'york is NEW to 黑猫', 'Invoice 2024-117, Straße', '白猫']
  const { collection, ids, places } = await filled(texts)
  expect(await collection.read()).toEqual(texts.map((text, at) => ({ id: ids[at], text })))
  expect(await places('new york')).toEqual([1, 2])
  expect(await places('猫')).toEqual([2, 4])
  expect(await places(['STRASSE 117', '黑猫', 'new invoice'], { match: 'any' })).toEqual([2, 3])
  await collection.remove(ids[2])
  await collection.remove(ids[2])
  expect([await places('york'), await collection.list()]).toEqual([[1], ids.toSpliced(2, 1)])
  await expect(collection.read([ids[0], ids[2]])).rejects.toThrow(failure('NOT_FOUND', /id 1/))
})

test('many and large bodies are read in batches', async () => {
  const texts = [' '.repeat(2 ** 23), ...numbered(70), '.'.repeat(2 ** 20)]
  const { collection } = await filled(texts)
  expect((await collection.read()).map(({ text }, at) => text === texts[at])).toEqual(
    texts.map(() => true),
  )
})

test('the traffic depends neither on encrypted keywords nor on the matches', async () => {
  const { seen, fetch } = recorder()
  const { collection } = await filled(['secret plans', 'secret lunch', ''], url, { fetch })
  const everything = Buffer.concat(seen.flatMap(({ sent, received }) => [sent, received]))
  expect(['secret', 'plans'].some((word) => everything.includes(word))).toBe(false)

  const trace = async (keywords, match, how?) => {
    seen.length = 0
    await collection.read((await collection.search(keywords, { match })).ids, how)
    const shape = seen.map((each) => [each.line, each.sent.length, each.received.length])
    return { shape, query: seen[1].sent.subarray(-1000).toString('hex') }
  }
  const traces = [
    await trace('secret', 'all'),
    await trace('secret', 'all'),
    await trace('absent', 'all'),
    await trace(['plans', 'a b', 'long'.repeat(99), '猫'], 'any'),
  ]
  for (const { shape } of traces) expect(shape).toEqual(traces[0].shape)
  expect(new Set(traces.map(({ query }) => query)).size).toBe(traces.length)
  expect((await trace('plans', 'all', { reveal: true })).shape).not.toEqual(traces[0].shape)
})

test('bodies and clear queries are as the docs specify', async () => {
  const { seen, fetch } = recorder()
  const { collection, ids } = await filled(['Hello'], url, { fetch })
  const seed = Buffer.from(collection.toBytes().slice(-36, -4))
  const hash = (...parts) => {
    const shake = createHash('shake256', { outputLength: 32 })
    for (const part of parts) shake.update(Uint32Array.of(part.length)).update(part)
    return shake.digest()
  }
  const upload = seen.at(-1).sent
  const body = upload.subarray(bodyOffset(upload) + 8).subarray(0, 12 + 5 + 16)
  const cipher = createDecipheriv('aes-256-gcm', hash('bodies', seed), body.subarray(0, 12))
  cipher.setAuthTag(body.subarray(-16))
  expect(`${cipher.update(body.subarray(12, -16))}${cipher.final()}`).toBe('Hello')
  expect(ids[0].slice(1)).toBe(createHash('sha256').update(body).digest('base64url').slice(1))
  await collection.search('HELLO', { encrypted: false })
  expect(seen.at(-1).sent.subarray(-12, -4)).toEqual(hash('word', seed, 'hello').subarray(0, 8))
})

test('a document that is removed during a search is left out', async () => {
  const { collection, ids } = await filled(['cat', 'cat dog', 'dog'])
  const removing = async (address, init) => {
    if (address.endsWith('searches')) await collection.remove(ids[1])
    return fetch(address, init)
  }
  const other = await search.loadCollection(url, collection.toBytes(), { fetch: removing })
  expect((await other.search('dog')).ids).toEqual([ids[2]])
})

test('a changed body is refused, and a forged reply retires the key but loses no text', async () => {
  const { collection, ids } = await filled(['one', 'two'])
  const load = (fetch) => search.loadCollection(url, collection.toBytes(), { fetch })
  const edit = (change) => (bytes) => resealed(bytes, (copy) => change(copy, bodyOffset(bytes)))
  const changed = await load(
    changing(
      /bodies/,
      edit((copy, at) => copy[at + 9]++),
    ),
  )
  await expect(changed.read([ids[1]])).rejects.toThrow(failure('DAMAGED_DATA', /not the one/))

  const forged = await load(
    changing(
      /searches/,
      edit((copy, at) => copy.fill(7, at, at + 999)),
    ),
  )
  await expect(forged.search('one')).rejects.toThrow(failure('DECRYPTION_FAILED', /retired/))
  const { seen, fetch } = recorder()
  const later = await search.loadCollection(url, forged.toBytes(), { fetch })
  await expect(later.search('one')).rejects.toThrow(failure('KEY_RETIRED', /retired/))
  expect(seen.at(-1).line).toMatch(/searches$/)
  expect((await later.read()).map(({ text }) => text)).toEqual(['one', 'two'])
  later.wipe()
  await expect(later.list()).rejects.toThrow(failure('KEY_RETIRED', /wiped/))
})

test("adding goes on after the key is retired, so the server doesn't see the failure", async () => {
  const { collection } = await filled(['one'])
  const { seen, fetch } = recorder()
  const forge = changing(/searches/, (bytes) => resealed(bytes, (copy) => copy.fill(7, 100, 999)))
  const cheated = await search.loadCollection(url, collection.toBytes(), {
    fetch: (address, init) => (/searches/.test(address) ? forge : fetch)(address, init),
  })
  const add = async (text) => {
    await cheated.add(text)
    return [seen.at(-1).line, seen.at(-1).sent.length]
  }
  const before = await add('two')
  await expect(cheated.search('one')).rejects.toThrow(failure('DECRYPTION_FAILED', /retired/))
  expect(await add('six')).toEqual(before)
  expect((await cheated.read()).map(({ text }) => text)).toEqual(['one', 'two', 'six'])
})

test('a list with an invented, repeated or enlarged document is refused', async () => {
  const { collection } = await filled(['one'])
  for (const forge of [
    (own) => [own, { ...own, id: 'A'.repeat(43) }],
    (own) => [own, own],
    (own) => [{ ...own, parts: 300 }],
  ]) {
    const fetch = changing(/documents$/, (bytes) =>
      JSON.stringify({ documents: forge(JSON.parse(Buffer.from(bytes)).documents[0]) }),
    )
    await expect(search.loadCollection(url, collection.toBytes(), { fetch })).rejects.toThrow(
      failure('DAMAGED_DATA', /list/),
    )
  }
})

test('bad input is refused before anything is sent', async () => {
  const { seen, fetch } = recorder()
  const { collection } = await filled([], url, { fetch })
  expect(await collection.search('x')).toMatchObject({ ids: [], cost: { requests: 0 } })
  seen.length = 0
  for (const [call, code, message] of [
    [() => collection.add(5), 'INVALID_ARGUMENT', /string/],
    [() => collection.add('a\ud800'), 'INVALID_ARGUMENT', /surrogate/],
    [() => collection.add('é'.repeat(2 ** 22 + 1)), 'LIMIT_EXCEEDED', /8 MiB/],
    [() => collection.add(numbered(100_001).join(' ')), 'LIMIT_EXCEEDED', /100000 distinct/],
    [() => collection.search([]), 'INVALID_ARGUMENT', /at least one/],
    [() => collection.search(['a', '?!']), 'INVALID_ARGUMENT', /Keyword 1 has no letter/],
    [() => collection.search([2024]), 'INVALID_ARGUMENT', /Keyword 0 must/],
    [() => collection.search(numbered(41)), 'LIMIT_EXCEEDED', /40 distinct/],
    [() => collection.search('a', { match: 'most' }), 'INVALID_ARGUMENT', /match/],
    [() => collection.remove('..'), 'INVALID_ARGUMENT', /an id/],
    [() => collection.read('id'), 'INVALID_ARGUMENT', /array/],
    [() => search.compile({ method: 'ckks' }), 'INVALID_ARGUMENT', /"bfv", "gsw"/],
  ])
    await expect(call()).rejects.toThrow(failure(code, message))
  expect(seen).toEqual([])
})
