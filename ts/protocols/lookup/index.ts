// cipherloom/lookup: fetch a table's rows by key, from a server that never learns the key.
import type { CompileOptions, LookupService, Row } from './types.js'

export type { ConnectOptions, Cost, SetupCost } from '../evaluation/types.js'
export { connect } from './connect.js'
export type { Client, CompileOptions, LookupService, Plan, Row } from './types.js'

/** Hashes the rows into buckets and chooses all parameters. It goes through `rows` once. */
export async function compile(
  rows: Iterable<Readonly<Row>>,
  options: CompileOptions,
): Promise<LookupService> {
  // A page that only connects never downloads this part.
  const { compileTable } = await import('./compile.js')
  return compileTable(rows, options)
}
