// A PostgreSQL dump, with the methods of mail, search and inference that hosted.ts leaves out.
import { execFileSync } from 'node:child_process'
import { gunzipSync, gzipSync } from 'node:zlib'
import * as inference from 'cipherloom/inference'
import * as search from 'cipherloom/search'
import * as spam from 'cipherloom/spam'
import pg from 'pg'
import { expect, onTestFinished } from 'vitest'
import { startPostgres } from '../../scripts/engines.mjs'
import { smallModel } from '../server/small-model.js'
import { ADDRESS, filter, MAIL, NOTES, serveSamples } from './hosting.js'
import type { Scenario, Shelf } from './shelf.js'

const INBOXES = ['paillier', 'gsw', 'blind']
const SERVICES = [...INBOXES, 'notes', 'exact']

async function emptyDatabase(): Promise<string> {
  const { url, stop } = await startPostgres()
  onTestFinished(stop)
  return url
}

async function store(shelf: Shelf): Promise<void> {
  shelf.put({
    'paillier-service': await spam.compile(filter, { method: 'paillier', keyBits: 2048 }),
    'gsw-service': await spam.compile(filter, { method: 'gsw' }),
    'blind-service': await spam.compile(filter, { method: 'gsw', encryptFilter: true }),
    'notes-service': await search.compile({ method: 'gsw' }),
    'exact-service': await inference.compile(smallModel, { range: [-1, 1], exact: true }),
  })
  const database = await emptyDatabase()
  const { server, fetch } = await serveSamples(shelf, SERVICES, { database })
  for (const name of INBOXES) {
    const own = name === 'blind' ? filter : undefined
    const recipient = await spam.createRecipient(`${ADDRESS}/${name}`, { fetch, filter: own })
    await spam.send(`${ADDRESS}/${name}`, recipient.address, MAIL, { fetch })
    shelf.put({ [`${name}-recipient`]: recipient })
  }
  const collection = await search.createCollection(`${ADDRESS}/notes`, { fetch })
  const id = await collection.add(NOTES[1])
  await server.close()
  const dump = execFileSync('pg_dump', ['--inserts', '--no-owner', database], {
    maxBuffer: 2 ** 28,
  })
  shelf.put({ collection, 'dump.sql.gz': gzipSync(dump) })
  shelf.putJson('facts', { id, score: filter.score(MAIL) })
}

async function open(shelf: Shelf): Promise<void> {
  const { id, score } = shelf.json('facts')
  const database = await emptyDatabase()
  const restorer = new pg.Client(database)
  await restorer.connect()
  // Lines with a backslash first are for psql.
  const statements = String(gunzipSync(shelf.get('dump.sql.gz'))).replace(/^\\.*$/gm, '')
  await restorer.query(statements).finally(() => restorer.end())
  const { fetch } = await serveSamples(shelf, SERVICES, { database })

  for (const name of INBOXES) {
    const url = `${ADDRESS}/${name}`
    const recipient = await spam.loadRecipient(url, shelf.get(`${name}-recipient`), { fetch })
    await spam.send(url, recipient.address, MAIL, { fetch })
    const mail = { text: MAIL, score, spam: true }
    expect(await recipient.receive(), name).toMatchObject([mail, mail])
  }
  const collection = await search.loadCollection(`${ADDRESS}/notes`, shelf.get('collection'), {
    fetch,
  })
  expect((await collection.search('friday')).ids).toEqual([id])
  expect(await collection.read()).toEqual([{ id, text: NOTES[1] }])

  const client = await inference.connect(`${ADDRESS}/exact`, { fetch })
  expect(client.plan.scheme).toBe('bfv')
  const { output } = await client.run([1, 0.5, 0, 0])
  expect(output).toEqual([1, 0.25, 0.5].map((each) => expect.closeTo(each, 1)))
}

export const postgres: Scenario = { store, open }
