import type { CallOptions } from '../../runtime/connect-options.js'
import type { Service } from '../../runtime/service.js'
import type { Cost, KeyHolder } from '../evaluation/types.js'

/** A cell's text under its column's name. Rows may differ in the columns that they have. */
export type Row = Record<string, string>

export interface CompileOptions {
  /** The column that clients ask by. Its values may repeat. */
  readonly key: string
}

export interface Plan {
  readonly protocol: 'lookup'
  readonly key: string
  readonly columns: readonly string[]
  readonly rows: number
  /** A query fetches one bucket, and the server computes on all of them. */
  readonly buckets: number
  readonly bucketBytes: number
  readonly degree: number
  /** Size of the whole modulus, with the key-switching prime. */
  readonly modulusBits: number
  readonly securityBits: number
  /** A reply fails to decrypt with predicted probability at most 2^-failureBits. */
  readonly failureBits: number
  /** Uploaded once by each client. */
  readonly keyBytes: number
  /** Of every query, whatever it finds. */
  readonly uploadBytes: number
  readonly downloadBytes: number
  readonly serverLearns: string
  readonly clientLearns: string
}

export interface LookupService extends Service {
  readonly plan: Plan
}

export interface Client extends KeyHolder {
  readonly plan: Plan
  /** Every row with this key, in the table's order. */
  run(key: string, options?: CallOptions): Promise<{ output: Row[]; cost: Cost }>
}
