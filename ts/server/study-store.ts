// Studies and their messages, in SQLite. A write is on the disk before it is acknowledged.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'libsql'
import { CipherloomError } from '../runtime/errors.js'

const SCHEMA_VERSION = 1
const SCHEMA = `
  CREATE TABLE studies (id TEXT PRIMARY KEY, created INTEGER NOT NULL, record BLOB NOT NULL);
  CREATE TABLE study_messages (
    number INTEGER PRIMARY KEY,
    study TEXT NOT NULL REFERENCES studies,
    slot TEXT NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (study, slot)
  );
  PRAGMA user_version = ${SCHEMA_VERSION};`

export class StudyStore {
  readonly #database: Database.Database
  readonly #mostBytes: number

  /** Without a folder, it is in memory. */
  constructor(folder: string | undefined, mostBytes: number) {
    this.#mostBytes = mostBytes
    try {
      if (folder) mkdirSync(folder, { recursive: true, mode: 0o700 })
      this.#database = new Database(folder ? join(folder, 'cipherloom.db') : ':memory:')
      this.#database.exec(
        'PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL',
      )
    } catch (cause) {
      throw new CipherloomError(
        'INVALID_FILE',
        `Cannot keep data in ${folder}: ${(cause as Error).message}`,
        { cause },
      )
    }
    const [version] = this.#column<number>('PRAGMA user_version')
    if (version === 0) this.#database.exec(`BEGIN; ${SCHEMA} COMMIT`)
    if (version > SCHEMA_VERSION)
      throw new CipherloomError(
        'UNSUPPORTED_VERSION',
        `A later Cipherloom wrote the data in ${folder}. Update the package.`,
      )
  }

  addStudy(id: string, record: Uint8Array): void {
    this.#checkRoom(record)
    this.#database
      .prepare('INSERT OR IGNORE INTO studies VALUES (?, ?, ?)')
      .run([id, Date.now(), record])
  }

  record(id: string): Uint8Array | undefined {
    return this.#blob('SELECT record FROM studies WHERE id = ?', id)
  }

  /** False if the slot is taken. */
  addMessage(id: string, slot: string, bytes: Uint8Array): boolean {
    this.#checkRoom(bytes)
    const insert = 'INSERT OR IGNORE INTO study_messages (study, slot, bytes) VALUES (?, ?, ?)'
    return this.#database.prepare(insert).run([id, slot, bytes]).changes > 0
  }

  message(id: string, slot: string): Uint8Array | undefined {
    return this.#blob('SELECT bytes FROM study_messages WHERE study = ? AND slot = ?', id, slot)
  }

  /** In the order of their arrival. */
  slots(id: string, skipped: number): string[] {
    return this.#column(
      'SELECT slot FROM study_messages WHERE study = ? ORDER BY number LIMIT -1 OFFSET ?',
      id,
      skipped,
    )
  }

  close(): void {
    this.#database.close()
  }

  #column<Value>(query: string, ...values: (string | number)[]): Value[] {
    return (this.#database.prepare(query).raw().all(values) as [Value][]).map(([value]) => value)
  }

  #blob(query: string, ...values: string[]): Uint8Array | undefined {
    const [blob] = this.#column<ArrayBuffer>(query, ...values)
    return blob && new Uint8Array(blob)
  }

  #checkRoom({ length }: Uint8Array): void {
    const [used] = this.#column<number>(
      'SELECT page_count * page_size FROM pragma_page_count, pragma_page_size',
    )
    if (used + length <= this.#mostBytes) return
    throw new CipherloomError(
      'LIMIT_EXCEEDED',
      "The server's room for studies is full. Its operator can raise limits.studyBytes.",
    )
  }
}
