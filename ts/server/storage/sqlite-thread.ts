// SQLite blocks while it waits for the disk, so it has this thread to itself.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import Sqlite from 'libsql'
import { release } from '../release.js'
import type { Field } from './database.js'

/** Null closes the database. */
export type SqliteCall = { readonly statement: string; readonly fields: Field[] } | null
export type SqliteAnswer =
  | { readonly rows: unknown[][] }
  | { readonly failure: { readonly code: string; readonly message: string } }

const port = parentPort as MessagePort
const sqlite = new Sqlite((workerData as { path: string }).path)
const prepared = new Map<string, Sqlite.Statement>()

const isBytes = (value: unknown): value is Uint8Array<ArrayBuffer> => value instanceof Uint8Array

function run(text: string, fields: Field[]): unknown[][] {
  if (!/^SELECT|RETURNING/.test(text) && fields.length === 0) {
    // Some errors end the transaction by themselves.
    if (text !== 'ROLLBACK' || sqlite.inTransaction) sqlite.exec(text)
    return []
  }
  const statement = prepared.get(text) ?? sqlite.prepare(text)
  // One that failed is dropped, since libsql may leave it unfinished.
  prepared.delete(text)
  let rows: unknown[][] = []
  if (/^SELECT|RETURNING/.test(text)) rows = statement.raw().all(fields) as unknown[][]
  else statement.run(fields)
  prepared.set(text, statement)
  return rows.map((row) => row.map(toOwnBytes))
}

function toOwnBytes(value: unknown): unknown {
  return value instanceof ArrayBuffer || isBytes(value)
    ? new Uint8Array(value as ArrayBuffer)
    : value
}

port.on('message', (call: SqliteCall) => {
  if (!call) {
    sqlite.close()
    return port.close()
  }
  try {
    const rows = run(call.statement, call.fields)
    const moved = rows.flatMap((row) => row.filter(isBytes).map(({ buffer }) => buffer))
    port.postMessage({ rows } satisfies SqliteAnswer, moved)
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException
    port.postMessage({ failure: { code, message } } satisfies SqliteAnswer)
  } finally {
    for (const bytes of call.fields.filter(isBytes)) release(bytes)
  }
})
