// All durable state: sessions' keys, studies, mail and documents.

import type { ServerLimits } from '../limits.js'
import { notFound } from '../refusals.js'
import type { Database, Field } from './database.js'
import { Expiry } from './expiry.js'
import { nameOf, type Owner } from './owner.js'
import { openPostgres } from './postgres.js'
import {
  checkOwnersRoom,
  checkRoom,
  LEAST_STUDY_BYTES,
  makeRoomForKeys,
  ROW_BYTES,
} from './room.js'
import { migrate } from './schema.js'
import { openSqlite } from './sqlite.js'

/** A study's message, a mail or a document. */
export interface Item {
  readonly name: string
  readonly bytes: Uint8Array
  /** Listings show it: a mail's manifest, or a document's tag. */
  readonly note?: string
  readonly parts?: readonly Uint8Array[]
}

export interface Listed {
  readonly name: string
  readonly note: string
  readonly parts: number
  readonly bytes: number
}

export interface StoreSettings {
  readonly dataFolder?: string | undefined
  readonly databaseUrl?: string | undefined
  readonly limits: ServerLimits
}

type Bytes = Uint8Array<ArrayBuffer>

const ONE_ITEM = 'owner = ? AND name = ?'

export class Store {
  readonly expiry: Expiry
  readonly #database: Database
  readonly #limits: ServerLimits

  private constructor(database: Database, limits: ServerLimits) {
    this.#database = database
    this.#limits = limits
    this.expiry = new Expiry(database, limits)
  }

  static async open({ dataFolder, databaseUrl, limits }: StoreSettings): Promise<Store> {
    const database = await (databaseUrl ? openPostgres(databaseUrl) : openSqlite(dataFolder))
    try {
      await migrate(database)
    } catch (error) {
      await database.close()
      throw error
    }
    return new Store(database, limits)
  }

  /** An owner that is there already stays as it is. What it holds counts for `client`. */
  async register(owner: Owner, registration: Uint8Array, client: string): Promise<void> {
    const name = nameOf(owner)
    const bytes = Math.max(
      registration.length + ROW_BYTES,
      owner.kind === 'study' ? LEAST_STUDY_BYTES : 0,
    )
    const isSession = owner.kind === 'session'
    if (isSession) await this.expiry.recordUses()
    await this.#database.transaction(isSession ? 'sessions' : name, async (query) => {
      if ((await query('SELECT 1 FROM cipherloom_owners WHERE name = ?', name)).length > 0) return
      if (isSession) await makeRoomForKeys(query, this.#limits, bytes)
      else await checkRoom(query, this.#limits, { client, bytes, isNew: true })
      const row = [name, owner.kind, isSession ? '' : client, Date.now(), bytes]
      await query('INSERT INTO cipherloom_owners VALUES (?, ?, ?, ?, ?, 0)', ...row)
      await query('INSERT INTO cipherloom_registrations VALUES (?, ?)', name, registration)
    })
  }

  async has(owner: Owner): Promise<boolean> {
    const statement = 'SELECT 1 FROM cipherloom_owners WHERE name = ?'
    return (await this.#value(statement, nameOf(owner))) !== undefined
  }

  /** Puts off the owner's expiry. */
  touch(owner: Owner): void {
    this.expiry.touch(nameOf(owner))
  }

  registration(owner: Owner): Promise<Bytes | undefined> {
    return this.#value('SELECT bytes FROM cipherloom_registrations WHERE owner = ?', nameOf(owner))
  }

  async destroy(owner: Owner): Promise<void> {
    const name = nameOf(owner)
    await this.#database.transaction(owner.kind === 'session' ? 'sessions' : name, (query) =>
      query('DELETE FROM cipherloom_owners WHERE name = ?', name),
    )
  }

  /** False if the name is taken, as when a receipt was lost and the item is sent again. */
  add(owner: Owner, { name, bytes, note = '', parts = [] }: Item): Promise<boolean> {
    const key = nameOf(owner)
    const size = [bytes, ...parts].reduce((sum, { length }) => sum + length + ROW_BYTES, 0)
    return this.#database.transaction(key, async (query) => {
      const same = await query(`SELECT 1 FROM cipherloom_items WHERE ${ONE_ITEM}`, key, name)
      if (same.length > 0) return false
      const [totals] = await query<[string, number, number]>(
        `UPDATE cipherloom_owners SET held = held + ?, items = items + 1, used = ?
        WHERE name = ? RETURNING client, items, held`,
        size,
        Date.now(),
        key,
      )
      // It may have been deleted during the upload.
      if (!totals) notFound(owner.kind)
      const [client, items, held] = totals
      checkOwnersRoom(owner.kind, this.#limits, { items, held })
      await checkRoom(query, this.#limits, { client, bytes: 0, isNew: false })
      const [[number]] = await query<[number]>(
        `INSERT INTO cipherloom_items (owner, name, note, parts, held, bytes)
        VALUES (?, ?, ?, ?, ?, ?) RETURNING number`,
        ...[key, name, note, parts.length, size, bytes],
      )
      for (const [place, part] of parts.entries())
        await query('INSERT INTO cipherloom_parts VALUES (?, ?, ?)', number, place, part)
      return true
    })
  }

  /** In the order of their arrival. */
  async list(owner: Owner, skipped = 0): Promise<Listed[]> {
    const rows = await this.#database.query<[string, string, number, number]>(
      `SELECT name, note, parts, length(bytes) FROM cipherloom_items WHERE owner = ?
      ORDER BY number LIMIT ${Number.MAX_SAFE_INTEGER} OFFSET ?`,
      nameOf(owner),
      skipped,
    )
    return rows.map(([name, note, parts, bytes]) => ({ name, note, parts, bytes }))
  }

  item(owner: Owner, name: string): Promise<Bytes | undefined> {
    return this.#value(`SELECT bytes FROM cipherloom_items WHERE ${ONE_ITEM}`, nameOf(owner), name)
  }

  part(owner: Owner, name: string, place: number): Promise<Bytes | undefined> {
    const statement = `SELECT cipherloom_parts.bytes
      FROM cipherloom_items JOIN cipherloom_parts ON item = number WHERE ${ONE_ITEM} AND place = ?`
    return this.#value(statement, nameOf(owner), name, place)
  }

  remove(owner: Owner, name: string): Promise<void> {
    const key = nameOf(owner)
    return this.#database.transaction(key, async (query) => {
      const removal = `DELETE FROM cipherloom_items WHERE ${ONE_ITEM} RETURNING held`
      const update =
        'UPDATE cipherloom_owners SET held = held - ?, items = items - 1 WHERE name = ?'
      for (const [held] of await query<[number]>(removal, key, name)) await query(update, held, key)
    })
  }

  /** Manifests are never removed, so that a mail opens after its filter was replaced. */
  async keepManifest(name: string, bytes: Uint8Array): Promise<void> {
    if (await this.manifest(name)) return
    await this.#database.transaction('manifests', (query) =>
      query('INSERT INTO cipherloom_manifests VALUES (?, ?) ON CONFLICT DO NOTHING', name, bytes),
    )
  }

  manifest(name: string): Promise<Bytes | undefined> {
    return this.#value('SELECT bytes FROM cipherloom_manifests WHERE name = ?', name)
  }

  /** For each kind that has any. */
  usage(): Promise<[kind: Owner['kind'], owners: number, bytes: number][]> {
    const statement = 'SELECT kind, count(*), sum(held) FROM cipherloom_owners GROUP BY kind'
    return this.#database.query(statement)
  }

  async ping(): Promise<void> {
    await this.#value('SELECT 1')
  }

  async close(): Promise<void> {
    this.expiry.stop()
    // If this fails, owners only expire up to one sweep's pause early.
    await this.expiry.recordUses().catch(() => {})
    await this.#database.close()
  }

  async #value<Value>(statement: string, ...fields: Field[]): Promise<Value | undefined> {
    return (await this.#database.query<[Value]>(statement, ...fields))[0]?.[0]
  }
}
