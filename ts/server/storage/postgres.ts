import type { Pool, PoolClient } from 'pg'
import { CipherloomError } from '../../runtime/errors.js'
import { importPostgres } from '../peers.js'
import { type Database, databaseUnavailable, diskFull, type Field, type Query } from './database.js'

const BIGINT_AND_NUMERIC = [20, 1700]
const DISK_FULL = '53100'
/** The classes of SQLSTATE for connections, rolled-back transactions, resources and shutdowns. */
const PASSING_FAULT = /^(08|40|53|57)/
const PATIENCE_MS = 60_000

export async function openPostgres(url: string): Promise<Database> {
  const pg = await importPostgres()
  const settings = {
    connectionString: url,
    connectionTimeoutMillis: 5000,
    query_timeout: PATIENCE_MS,
    // A server that vanishes in a transaction must not keep its topic locked.
    idle_in_transaction_session_timeout: PATIENCE_MS,
    keepAlive: true,
    types: {
      getTypeParser: (type: number) =>
        BIGINT_AND_NUMERIC.includes(type) ? Number : pg.types.getTypeParser(type),
    },
  }
  // Writes that wait for a lock must leave connections for reads and health checks.
  const [pool, writers] = [new pg.Pool(settings), new pg.Pool(settings)]
  // The pool replaces a connection that breaks, and a statement on it fails by itself.
  for (const each of [pool, writers])
    each.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))
  try {
    await pool.query('SELECT 1')
  } catch (cause) {
    await pool.end()
    const { code, message } = cause as NodeJS.ErrnoException
    const reason = `Cannot use PostgreSQL (${message || code}). Check the database's address.`
    throw new CipherloomError('NETWORK_ERROR', reason, { cause })
  }
  const explain = (error: unknown): never => {
    if (!(error instanceof pg.DatabaseError)) throw databaseUnavailable(error)
    if (error.code === DISK_FULL) throw diskFull(error)
    throw PASSING_FAULT.test(error.code ?? '') ? databaseUnavailable(error) : error
  }
  return {
    types: { bytes: 'BYTEA', serial: 'BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY' },
    query: queryOn(pool, explain),
    async transaction(topic, work) {
      const client = await writers.connect().catch(explain)
      const query = queryOn(client, explain)
      let isBroken = false
      try {
        // Each statement must see what was committed while this one waited for the lock.
        await query('BEGIN ISOLATION LEVEL READ COMMITTED')
        await query('SELECT pg_advisory_xact_lock(hashtextextended(?, 0))', `cipherloom ${topic}`)
        const result = await work(query)
        await query('COMMIT')
        return result
      } catch (error) {
        await query('ROLLBACK').catch(() => {
          isBroken = true
        })
        throw error
      } finally {
        client.release(isBroken)
      }
    },
    async close() {
      await Promise.all([pool.end(), writers.end()])
    },
  }
}

function queryOn(client: Pool | PoolClient, explain: (error: unknown) => never): Query {
  return async <Row>(statement: string, ...values: Field[]): Promise<Row[]> => {
    let count = 0
    const text = statement.replaceAll('?', () => `$${++count}`)
    const { rows } = await client.query({ text, values, rowMode: 'array' }).catch(explain)
    // Node's short buffers share their memory.
    const own = (value: unknown) => (value instanceof Uint8Array ? new Uint8Array(value) : value)
    return rows.map((row) => row.map(own)) as Row[]
  }
}
