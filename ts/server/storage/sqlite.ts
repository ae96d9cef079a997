import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Worker } from 'node:worker_threads'
import { CipherloomError } from '../../runtime/errors.js'
import { checkThreadFile, startSqliteThread } from '../thread-files.js'
import { type Database, databaseUnavailable, diskFull, type Field, type Query } from './database.js'
import type { SqliteAnswer, SqliteCall } from './sqlite-thread.js'

const COMMON = ['busy_timeout = 5000', 'foreign_keys = ON']
const DURABLE = ['journal_mode = WAL', 'journal_size_limit = 67108864', 'synchronous = FULL']
/** With these, SQLite never needs the file's name again. */
const NAMELESS = ['locking_mode = EXCLUSIVE', 'journal_mode = MEMORY', 'synchronous = OFF']

/**
 * Without a folder, it is a nameless temporary file, which goes however the process ends. SQLite's
 * own temporary databases won't do, since libsql keeps them in memory.
 */
export async function openSqlite(folder: string | undefined): Promise<Database> {
  let database: SqliteDatabase | undefined
  let temporary: string | undefined
  const removeTemporary = (): void => {
    if (temporary) rmSync(temporary, { recursive: true, force: true })
  }
  try {
    if (folder) makeFolder(folder)
    else temporary = mkdtempSync(join(tmpdir(), 'cipherloom-data-'))
    database = new SqliteDatabase(join(folder ?? (temporary as string), 'cipherloom.db'))
    for (const setting of [...COMMON, ...(folder ? DURABLE : NAMELESS)])
      await database.query(`PRAGMA ${setting}`)
    // Windows cannot remove a file that is open.
    if (process.platform !== 'win32') removeTemporary()
    return database
  } catch (cause) {
    await database?.close()
    removeTemporary()
    checkThreadFile(cause)
    const message = `Cannot keep data in ${folder ?? 'a temporary file'}: ${(cause as Error).message}`
    throw new CipherloomError('INVALID_FILE', message, { cause })
  }
}

/** A new one is often inside a project, whose history should not get its users' data. */
function makeFolder(folder: string): void {
  const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined
  if (isNew) writeFileSync(join(folder, '.gitignore'), '*\n')
}

class SqliteDatabase implements Database {
  readonly types = { bytes: 'BLOB', serial: 'INTEGER PRIMARY KEY' }
  readonly #thread: Worker
  readonly #exited: Promise<unknown>
  /** There is one connection, so everything takes turns on it. */
  #turn: Promise<unknown> = Promise.resolve()
  #waiting: { resolve(answer: SqliteAnswer): void; reject(error: Error): void } | undefined
  #ending: Error | undefined

  constructor(path: string) {
    this.#thread = startSqliteThread({ path })
    this.#thread.on('message', (answer: SqliteAnswer) => this.#waiting?.resolve(answer))
    this.#thread.on('error', (error: Error) => {
      this.#ending = error
      this.#waiting?.reject(error)
    })
    this.#exited = new Promise((resolve) => this.#thread.once('exit', resolve))
  }

  readonly query: Query = (statement, ...fields) =>
    this.#inTurn(() => this.#run(statement, ...fields))

  transaction<Result>(_topic: string, work: (query: Query) => Promise<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      await this.#run('BEGIN IMMEDIATE')
      try {
        const result = await work(this.#run)
        await this.#run('COMMIT')
        return result
      } catch (error) {
        await this.#run('ROLLBACK')
        throw error
      }
    })
  }

  close(): Promise<void> {
    return this.#inTurn(async () => {
      this.#ending ??= new CipherloomError('CLOSED', 'The database is closed.')
      this.#thread.postMessage(null satisfies SqliteCall)
      await this.#exited
    })
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(() => {
      this.#thread.ref()
      return work().finally(() => this.#thread.unref())
    })
    const forget = (): void => {}
    this.#turn = result.then(forget, forget)
    return result
  }

  readonly #run: Query = async <Row>(statement: string, ...given: Field[]): Promise<Row[]> => {
    if (this.#ending) throw this.#ending
    // A view would take its whole buffer along.
    const fields = given.map((field) => (typeof field === 'object' ? new Uint8Array(field) : field))
    const moved = fields.flatMap((field) => (typeof field === 'object' ? field.buffer : []))
    const answer = await new Promise<SqliteAnswer>((resolve, reject) => {
      this.#waiting = { resolve, reject }
      this.#thread.postMessage({ statement, fields } satisfies SqliteCall, moved)
    })
    this.#waiting = undefined
    if ('rows' in answer) return answer.rows as Row[]
    const { code, message } = answer.failure
    const error = new Error(`${message} (${code})`)
    if (/^SQLITE_(FULL|IOERR)/.test(code)) throw diskFull(error)
    throw code.startsWith('SQLITE_BUSY') ? databaseUnavailable(error) : error
  }
}
