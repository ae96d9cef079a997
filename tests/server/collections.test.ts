import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as search from 'cipherloom/search'
import { createServer } from 'cipherloom/server'
import Sqlite from 'libsql'

import { expect, onTestFinished, test } from 'vitest'
import { writeRequest } from '../../ts/protocols/search/messages.js'
import { settingOf } from '../../ts/protocols/search/setting.js'
import { loadCore } from '../../ts/runtime/load-core.js'

import { numbered, recorder } from '../protocols/search/support.js'
import { failure } from '../support/errors.js'
import { BINARY, refusalOf } from './http.js'

async function serve(options = {}, method = 'bfv') {
  const docs = await search.compile({ method })
  const server = await createServer({ services: { docs }, workers: 1, ...options })
  onTestFinished(() => server.close())
  return { server, url: `${await server.listen(0)}/docs` }
}

function folder() {
  const data = mkdtempSync(join(tmpdir(), 'cipherloom-search-'))
  onTestFinished(() => rmSync(data, { recursive: true }))
  return data
}

test('documents outlive the server, can be read under another method, and can be destroyed', async () => {
  const data = folder()
  const first = await serve({ data })
  const created = await search.createCollection(first.url)
  const [id] = [await created.add('confidential plans'), await created.add('lunch')]
  const saved = created.toBytes()
  await first.server.close()
  for (const name of readdirSync(data))
    expect(readFileSync(join(data, name)).includes('confidential')).toBe(false)

  const second = await serve({ data }, 'gsw')
  const stranded = await search.loadCollection(second.url, saved)
  await expect(stranded.search('plans')).rejects.toThrow(failure('PARAMETER_MISMATCH', /new one/))
  expect(await stranded.read([id])).toEqual([{ id, text: 'confidential plans' }])
  await second.server.close()

  const { url } = await serve({ data })
  const collection = await search.loadCollection(url, saved)
  expect((await collection.search('plans')).ids).toEqual([id])
  await collection.destroy()
  await expect(search.loadCollection(url, saved)).rejects.toThrow(
    failure('NOT_FOUND', /collection/),
  )
  const sqlite = new Sqlite(join(data, 'cipherloom.db'))
  expect(sqlite.prepare('SELECT count(*) FROM cipherloom_parts').raw().all()).toEqual([[0]])
  sqlite.close()
})

test("every route needs the collection's own token", async () => {
  const { url } = await serve()
  const [own, other] = [recorder(), recorder()]
  const collection = await search.createCollection(url, { fetch: own.fetch })
  await (await search.createCollection(url, { fetch: other.fetch })).list()
  own.seen.length = 0
  const id = await collection.add('text')
  await collection.search('text')
  await collection.read()
  const base = own.seen[0].line.slice('POST '.length, -'/documents'.length)
  const requests = [
    ...own.seen,
    { line: `DELETE ${base}/documents/${id}` },
    { line: `DELETE ${base}` },
  ]
  for (const token of [{}, other.seen.at(-1).headers]) {
    for (const { line, sent } of requests) {
      const [method, address] = line.split(' ')
      const init = {
        method,
        headers: { ...BINARY, ...token },
        body: method === 'POST' ? sent : null,
      }
      expect(await refusalOf(fetch(address, init))).toMatchObject({ code: 'ACCESS_DENIED' })
    }
  }
  // An upload that is repeated is kept once, and no other collection can name it.
  const [upload, , query] = own.seen
  const post = (address, { headers }, body) =>
    fetch(address, { method: 'POST', headers: { ...BINARY, ...headers }, body })
  expect((await post(`${base}/documents`, upload, upload.sent)).status).toBe(201)
  expect(await collection.list()).toEqual([id])
  const listing = other.seen.at(-1)
  const searches = listing.line.slice('GET '.length).replace(/documents$/, 'searches')
  expect(await refusalOf(post(searches, listing, query.sent))).toMatchObject({ code: 'NOT_FOUND' })
})

test("a request's work is limited", async () => {
  const { url } = await serve({}, 'gsw')
  const { seen, fetch: recording } = recorder()
  const collection = await search.createCollection(url, { fetch: recording })
  const id = await collection.add('text')
  const { line, headers } = seen.at(-1)
  const route = (path) => line.slice('POST '.length).replace(/documents$/, path)
  const setting = settingOf(await loadCore(), 'gsw')
  for (const [parts, words, message] of [
    [9, 1, /9 parts, and may have at most 8/],
    [1, 9, /9 clear words/],
    [0, 1, /nothing/],
  ]) {
    const names = Array(parts).fill({ id, position: 0 })
    const body = writeRequest(setting, { clear: Array(words).fill([1, 2]) }, names)
    const answer = fetch(route('searches'), { method: 'POST', headers, body })
    expect((await refusalOf(answer)).message).toMatch(message)
  }
  const bodies = fetch(route(`bodies/${Array(65).fill(id)}`), { headers })
  expect(await refusalOf(bodies)).toMatchObject({ code: 'LIMIT_EXCEEDED' })
  await expect(collection.add(numbered(1001).join(' '))).rejects.toThrow(
    failure('LIMIT_EXCEEDED', /1000 distinct/),
  )
})

test('documents count against dataBytes, and removing one makes room', async () => {
  const { url } = await serve({ limits: { dataBytes: 3e6 } })
  const collection = await search.createCollection(url)
  const text = numbered(255 * 25).join(' ')
  const id = await collection.add(text)
  for (const refused of [() => collection.add(text), () => search.createCollection(url)])
    await expect(refused()).rejects.toThrow(failure('LIMIT_EXCEEDED', /dataBytes/))
  await collection.remove(id)
  expect([await collection.add(text)]).toEqual(await collection.list())
})
