import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import pg from 'pg'
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { readLimits } from '../../dist/server/limits.js'
import { openPostgres } from '../../dist/server/storage/postgres.js'
import { MIGRATIONS, migrate } from '../../dist/server/storage/schema.js'
import { openSqlite } from '../../dist/server/storage/sqlite.js'
import { Store } from '../../dist/server/storage/store.js'
import { startPostgres } from '../../scripts/engines.mjs'

const postgres = await startPostgres()
afterAll(() => postgres.stop())

let databases = 0
const PLACES = {
  async SQLite() {
    const dataFolder = mkdtempSync(join(tmpdir(), 'cipherloom-store-'))
    onTestFinished(() => rmSync(dataFolder, { recursive: true }))
    return { settings: { dataFolder }, openDatabase: () => openSqlite(dataFolder) }
  },
  async PostgreSQL() {
    const client = new pg.Client(postgres.url)
    await client.connect()
    await client.query(`CREATE SCHEMA test${++databases}`)
    await client.end()
    const databaseUrl = `${postgres.url}?options=-csearch_path%3Dtest${databases}`
    return { settings: { databaseUrl }, openDatabase: () => openPostgres(databaseUrl) }
  },
}

const DAY_MS = 86_400_000
const ownerOf = (kind, address, service = 'a') => ({ kind, service, address })
const [box, otherBox] = [ownerOf('mailbox', 'x'), ownerOf('mailbox', 'y')]
const filled = (length, byte = 0) => new Uint8Array(length).fill(byte)
const namesIn = async (store, owner, skipped = 0) =>
  (await store.list(owner, skipped)).map(({ name }) => name)
const refusal = (code, text) => ({ code, message: expect.stringContaining(text) })

describe.each(Object.keys(PLACES))('the store on %s', (engine) => {
  async function start(limits = {}) {
    const { settings, openDatabase } = await PLACES[engine]()
    const open = async () => {
      const store = await Store.open({ ...settings, limits: readLimits(limits) })
      onTestFinished(() => store.close())
      return store
    }
    // Two servers that start together.
    const [store, twin] = await Promise.all([open(), open()])
    return { store, twin, open, openDatabase }
  }

  it('agrees with a map on seeded random changes, through either server', async () => {
    const { store, twin } = await start()
    const step = fc.record({
      isAdding: fc.boolean(),
      name: fc.constantFrom('a', 'b', "'; DROP TABLE x; --", '?', '$1', 'ü'),
      bytes: fc.uint8Array({ minLength: 1, maxLength: 40 }),
      parts: fc.array(fc.uint8Array({ minLength: 1 }), { maxLength: 2 }),
    })
    const check = async (steps) => {
      await store.register(box, filled(3), 'c')
      const model = new Map()
      for (const [at, { isAdding, ...item }] of steps.entries()) {
        const server = at % 2 ? store : twin
        if (!isAdding) {
          await server.remove(box, item.name)
          model.delete(item.name)
        } else {
          expect(await server.add(box, item)).toBe(!model.has(item.name))
          if (!model.has(item.name)) model.set(item.name, item)
        }
      }
      expect(await namesIn(store, box)).toEqual([...model.keys()])
      let held = 3 + 256
      for (const { name, bytes, parts } of model.values()) {
        expect(await twin.item(box, name)).toEqual(bytes)
        for (const place of [0, 1]) expect(await twin.part(box, name, place)).toEqual(parts[place])
        for (const { length } of [bytes, ...parts]) held += length + 256
      }
      expect(await store.usage()).toEqual([['mailbox', 1, held]])
      await twin.destroy(box)
    }
    await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 12 }), check), {
      seed: 1,
      numRuns: 20,
    })
  })

  it('keeps owners apart, and the first registration of each', async () => {
    const { store } = await start()
    const owners = [box, otherBox, ownerOf('collection', 'x'), ownerOf('mailbox', 'x', 'b')]
    for (const [at, owner] of owners.entries()) await store.register(owner, filled(2, at), 'c')
    await store.register(box, filled(2, 9), 'c')
    await store.add(box, { name: 'm', bytes: filled(5), parts: [filled(1)] })
    for (const [at, owner] of owners.entries()) {
      expect(await store.registration(owner)).toEqual(filled(2, at))
      if (owner !== box) await store.remove(owner, 'm')
      expect(await namesIn(store, owner)).toEqual(owner === box ? ['m'] : [])
      expect(await store.part(owner, 'm', 0)).toEqual(owner === box ? filled(1) : undefined)
    }
  })

  it('gives a contested name to one writer, and never reorders a listing', async () => {
    const { store, twin } = await start()
    await store.register(box, filled(1), 'c')
    const seen = []
    const writes = Array.from({ length: 40 }, async (_, n) => {
      const isFirst = await (n % 2 ? store : twin).add(box, {
        name: `${n >> 1}`,
        bytes: filled(9, n),
      })
      seen.push(await namesIn(store, box))
      return isFirst
    })
    const wins = await Promise.all(writes)
    const names = await namesIn(twin, box)
    expect(wins.filter(Boolean)).toHaveLength(20)
    for (const [n, won] of wins.entries())
      if (won) expect(await store.item(box, `${n >> 1}`)).toEqual(filled(9, n))
    for (const earlier of seen) expect(earlier).toEqual(names.slice(0, earlier.length))
    expect(await namesIn(store, box, 18)).toEqual(names.slice(18))
  })

  it('holds each quota, and a refused write leaves nothing', async () => {
    const { store } = await start({ dataBytes: 80_000, clientDataBytes: 30_000 })
    const [own, others] = [ownerOf('collection', 'own'), ownerOf('collection', 'others')]
    await store.register(box, filled(1), 'a')
    await store.register(own, filled(1), 'b')
    await store.register(others, filled(1), 'c')
    await store.add(box, { name: '1', bytes: filled(25_000) })
    await store.add(own, { name: '1', bytes: filled(29_000) })
    const usage = await store.usage()
    for (const [write, advice] of [
      [() => store.add(box, { name: '2', bytes: filled(1) }), 'mailbox is full'],
      [
        () => store.add(own, { name: '2', bytes: filled(1), parts: [filled(900)] }),
        'clientDataBytes',
      ],
      [() => store.add(others, { name: '1', bytes: filled(26_000) }), 'limits.dataBytes'],
      [() => store.register(otherBox, filled(1), 'd'), 'limits.dataBytes'],
    ])
      await expect(write()).rejects.toMatchObject(refusal('LIMIT_EXCEEDED', advice))
    expect(await store.usage()).toEqual(usage)
    await store.remove(box, '1')
    expect(await store.add(others, { name: '1', bytes: filled(26_000) })).toBe(true)
    await expect(store.add(otherBox, { name: '1', bytes: filled(1) })).rejects.toMatchObject({
      code: 'NOT_FOUND',
    })
  })

  it('removes only what went unused for its own time', async () => {
    const { store } = await start()
    const [idle, used] = [ownerOf('session', 'idle'), ownerOf('session', 'used')]
    const crowd = Array.from({ length: 20 }, (_, n) => ownerOf('session', `${n}`))
    for (const owner of [idle, used, box, otherBox, ...crowd])
      await store.register(owner, filled(1), 'c')
    await store.add(box, { name: 'm', bytes: filled(1) })
    const kept = () => Promise.all([idle, used, box, otherBox].map((owner) => store.has(owner)))
    const started = Date.now()
    const clock = vi.spyOn(Date, 'now').mockReturnValue(started + DAY_MS / 2)
    store.touch(used)
    store.touch(otherBox)
    clock.mockRestore()
    await store.expiry.sweep(started + DAY_MS + 1)
    expect(await kept()).toEqual([false, true, true, true])
    expect(await store.usage()).toContainEqual(['session', 1, 257])
    await store.expiry.sweep(started + 365 * DAY_MS + 1)
    expect(await kept()).toEqual([false, false, false, true])
    expect(await store.item(box, 'm')).toBeUndefined()
  })

  it('migrates whole or not at all, and refuses a later version', async () => {
    const { store, open, openDatabase } = await start()
    await store.register(box, filled(4, 7), 'c')
    const database = await openDatabase()
    onTestFinished(() => database.close())
    const addColumn = "ALTER TABLE cipherloom_owners ADD COLUMN colour TEXT DEFAULT 'red'"
    await expect(
      migrate(database, [...MIGRATIONS, () => [addColumn, 'NONSENSE']]),
    ).rejects.toThrow()
    expect(await (await open()).registration(box)).toEqual(filled(4, 7))
    for (const _ of [1, 2]) await migrate(database, [...MIGRATIONS, () => [addColumn]])
    expect(await database.query('SELECT name, colour FROM cipherloom_owners')).toEqual([
      ['mailbox/a/x', 'red'],
    ])
    await expect(open()).rejects.toMatchObject({ code: 'UNSUPPORTED_VERSION' })
  })
})

it('says to come back while PostgreSQL is down, and has lost nothing after its crash', async () => {
  const store = await Store.open({ ...(await PLACES.PostgreSQL()).settings, limits: readLimits() })
  onTestFinished(() => store.close())
  await store.register(box, filled(4, 7), 'c')
  await postgres.pause()
  await expect(store.register(otherBox, filled(1), 'c')).rejects.toMatchObject({
    code: 'SERVER_BUSY',
  })
  await postgres.restart()
  expect(await store.registration(box)).toEqual(filled(4, 7))
})
