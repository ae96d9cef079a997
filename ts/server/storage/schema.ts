import { CipherloomError } from '../../runtime/errors.js'
import type { Database } from './database.js'

export type Migration = (types: Database['types']) => readonly string[]

/** A database's version is the number of these that it has had, so new ones go at the end. */
export const MIGRATIONS: readonly Migration[] = [
  ({ bytes, serial }) => [
    `CREATE TABLE cipherloom_owners (
      name TEXT PRIMARY KEY,
      kind TEXT NOT NULL,
      client TEXT NOT NULL,
      used BIGINT NOT NULL,
      held BIGINT NOT NULL,
      items BIGINT NOT NULL
    )`,
    'CREATE INDEX cipherloom_owners_by_use ON cipherloom_owners (kind, used)',
    // Apart from the owners, since SQLite writes a whole row again to change one number.
    `CREATE TABLE cipherloom_registrations (
      owner TEXT PRIMARY KEY REFERENCES cipherloom_owners ON DELETE CASCADE,
      bytes ${bytes} NOT NULL
    )`,
    `CREATE TABLE cipherloom_items (
      number ${serial},
      owner TEXT NOT NULL REFERENCES cipherloom_owners ON DELETE CASCADE,
      name TEXT NOT NULL,
      note TEXT NOT NULL,
      parts BIGINT NOT NULL,
      held BIGINT NOT NULL,
      bytes ${bytes} NOT NULL,
      UNIQUE (owner, name)
    )`,
    `CREATE TABLE cipherloom_parts (
      item BIGINT NOT NULL REFERENCES cipherloom_items ON DELETE CASCADE,
      place BIGINT NOT NULL,
      bytes ${bytes} NOT NULL,
      PRIMARY KEY (item, place)
    )`,
    `CREATE TABLE cipherloom_manifests (name TEXT PRIMARY KEY, bytes ${bytes} NOT NULL)`,
  ],
]

/** Servers that start together take turns, and a migration that fails changes nothing. */
export function migrate(database: Database, migrations = MIGRATIONS): Promise<void> {
  return database.transaction('schema', async (query) => {
    await query('CREATE TABLE IF NOT EXISTS cipherloom_migrations (version BIGINT PRIMARY KEY)')
    const [[version]] = await query<[number]>('SELECT count(*) FROM cipherloom_migrations')
    if (version > migrations.length) {
      const message = 'A later Cipherloom wrote this database. Update the package.'
      throw new CipherloomError('UNSUPPORTED_VERSION', message)
    }
    for (let next = version; next < migrations.length; next++) {
      for (const statement of migrations[next](database.types)) await query(statement)
      await query('INSERT INTO cipherloom_migrations VALUES (?)', next + 1)
    }
  })
}
