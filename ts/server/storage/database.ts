// What the store needs of SQLite and of PostgreSQL.
import { CipherloomError } from '../../runtime/errors.js'

export type Field = string | number | Uint8Array

/** Runs one statement, with a ? for each field. Bytes come back in buffers that nothing shares. */
export type Query = <Row extends unknown[]>(statement: string, ...fields: Field[]) => Promise<Row[]>

export interface Database {
  /** The column types that the two engines spell differently. */
  readonly types: { readonly bytes: string; readonly serial: string }
  /** For reading. It never sees part of a transaction. */
  readonly query: Query
  /**
   * Keeps all of the changes, or none if `work` throws, and resolves once they are on the disk.
   * Transactions on one topic run one after another, across all servers.
   */
  transaction<Result>(topic: string, work: (query: Query) => Promise<Result>): Promise<Result>
  close(): Promise<void>
}

export function diskFull(cause: unknown): CipherloomError {
  const message = 'The server cannot write, probably because its disk is full. Tell its operator.'
  return new CipherloomError('STORAGE_FULL', message, { cause })
}

export function databaseUnavailable(cause: unknown): CipherloomError {
  const message = "The server's database is not answering. Try again shortly."
  return new CipherloomError('SERVER_BUSY', message, { cause })
}
