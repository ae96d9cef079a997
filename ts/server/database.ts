// The server's durable state, in SQLite. A write is on the disk before it is acknowledged.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'libsql'
import { CipherloomError } from '../runtime/errors.js'

const STUDIES_AND_MAIL = `
  CREATE TABLE studies (id TEXT PRIMARY KEY, created INTEGER NOT NULL, record BLOB NOT NULL);
  CREATE TABLE study_messages (
    number INTEGER PRIMARY KEY,
    study TEXT NOT NULL REFERENCES studies,
    slot TEXT NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (study, slot)
  );
  CREATE TABLE manifests (id TEXT PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE mailboxes (
    service TEXT NOT NULL,
    address TEXT NOT NULL,
    created INTEGER NOT NULL,
    registration BLOB NOT NULL,
    PRIMARY KEY (service, address)
  );
  CREATE TABLE mails (
    number INTEGER PRIMARY KEY,
    service TEXT NOT NULL,
    address TEXT NOT NULL,
    id TEXT NOT NULL,
    received INTEGER NOT NULL,
    manifest TEXT NOT NULL REFERENCES manifests,
    bytes BLOB NOT NULL,
    UNIQUE (service, address, id)
  );`
const COLLECTIONS = `
  CREATE TABLE collections (
    service TEXT NOT NULL,
    address TEXT NOT NULL,
    created INTEGER NOT NULL,
    registration BLOB NOT NULL,
    PRIMARY KEY (service, address)
  );
  CREATE TABLE documents (
    number INTEGER PRIMARY KEY,
    service TEXT NOT NULL,
    address TEXT NOT NULL,
    id TEXT NOT NULL,
    parts INTEGER NOT NULL,
    tag TEXT NOT NULL,
    body BLOB NOT NULL,
    UNIQUE (service, address, id),
    FOREIGN KEY (service, address) REFERENCES collections ON DELETE CASCADE
  );
  CREATE TABLE document_parts (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (document, position)
  );`
/** A database's version is the number of these that it has had. */
const MIGRATIONS = [STUDIES_AND_MAIL, COLLECTIONS]

type Field = string | number | Uint8Array

export class Database {
  readonly #sqlite: Sqlite.Database
  readonly mostBytes: number

  /** Without a folder, it is in memory. */
  constructor(folder: string | undefined, mostBytes: number) {
    this.mostBytes = mostBytes
    try {
      if (folder) mkdirSync(folder, { recursive: true, mode: 0o700 })
      this.#sqlite = new Sqlite(folder ? join(folder, 'cipherloom.db') : ':memory:')
      this.#sqlite.exec(
        'PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON',
      )
    } catch (cause) {
      throw new CipherloomError(
        'INVALID_FILE',
        `Cannot keep data in ${folder}: ${(cause as Error).message}`,
        { cause },
      )
    }
    const [[version]] = this.rows<[number]>('PRAGMA user_version')
    if (version < MIGRATIONS.length) {
      const steps = `${MIGRATIONS.slice(version).join('')} PRAGMA user_version = ${MIGRATIONS.length}`
      this.transaction(() => this.#sqlite.exec(steps))
    }
    if (version > MIGRATIONS.length)
      throw new CipherloomError(
        'UNSUPPORTED_VERSION',
        `A later Cipherloom wrote the data in ${folder}. Update the package.`,
      )
  }

  /** Keeps all of the changes, or none if `changes` throws. */
  transaction(changes: () => void): void {
    this.#sqlite.exec('BEGIN IMMEDIATE')
    try {
      changes()
      this.#sqlite.exec('COMMIT')
    } finally {
      if (this.#sqlite.inTransaction) this.#sqlite.exec('ROLLBACK')
    }
  }

  /** Gives whether any row changed. */
  change(statement: string, ...fields: Field[]): boolean {
    return this.#sqlite.prepare(statement).run(fields).changes > 0
  }

  rows<Row extends unknown[]>(query: string, ...fields: Field[]): Row[] {
    return this.#sqlite.prepare(query).raw().all(fields) as Row[]
  }

  blob(query: string, ...fields: Field[]): Uint8Array<ArrayBuffer> | undefined {
    const [row] = this.rows<[ArrayBuffer]>(query, ...fields)
    return row && new Uint8Array(row[0])
  }

  /** New studies, mailboxes and collections get only half of the room, so that those under way can go on. */
  checkRoom({ length }: { length: number }, use: 'new' | 'under way'): void {
    const [[used]] = this.rows<[number]>(
      'SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size',
    )
    if (used + length <= this.mostBytes / (use === 'new' ? 2 : 1)) return
    throw new CipherloomError(
      'LIMIT_EXCEEDED',
      "The server's storage is full. Its operator can raise limits.dataBytes.",
    )
  }

  close(): void {
    this.#sqlite.close()
  }
}
