import { checkOptions, describeType, invalidArgument } from '../../runtime/arguments.js'
import { loadCore } from '../../runtime/load-core.js'
import { randomBytes } from '../../runtime/random.js'
import { seal } from '../../runtime/wire.js'
import { ID_BYTES } from '../evaluation/messages.js'
import { bucketOf, fingerprintOf, whiten } from './hashing.js'
import { chooseLayout, type Layout } from './layout.js'
import { planOf, readManifest, writeManifest } from './manifest.js'
import { checkColumnName, checkRowCount, RowStore } from './row-store.js'
import { offsetOf, POLYNOMIAL_BYTES, tableBytesOf } from './shape.js'
import type { CompileOptions, LookupService } from './types.js'

export async function compileTable(
  rows: Iterable<unknown>,
  options: CompileOptions,
): Promise<LookupService> {
  if (typeof rows !== 'object' || !rows?.[Symbol.iterator] || ArrayBuffer.isView(rows)) {
    throw invalidArgument(
      `lookup.compile takes an array of rows, not ${describeType(rows)}. For a file, run: cipherloom build table`,
    )
  }
  checkOptions(options ?? {}, ['key'], 'lookup.compile')
  const key = checkColumnName(options?.key, 'The option key, which names a column,')
  if (Array.isArray(rows)) checkRowCount(rows.length)

  const [core, serviceId] = [await loadCore(), randomBytes(ID_BYTES)]
  const store = new RowStore(key, (text) => fingerprintOf(core, serviceId, text))
  for (const row of rows) store.add(row)
  const layout = chooseLayout(store.keySizes)
  const table = fillBuckets(store, layout)
  whiten(new Int32Array(table.buffer), serviceId, 0)

  const { columns } = store
  const manifest = writeManifest(core, {
    ...layout,
    serviceId,
    rows: store.fingerprints.length,
    columns,
    keyColumn: columns.indexOf(key),
  })
  return {
    plan: planOf(readManifest(core, manifest)),
    // The table comes first, where it is aligned and a server can use it without a copy.
    toBytes: () =>
      seal(core, 'lookup service', serviceId, (body) => body.block(table).block(manifest)),
  }
}

/** Rows keep their order, and run on from one part of a bucket into the next. */
function fillBuckets(store: RowStore, layout: Layout): Uint8Array {
  const table = new Uint8Array(tableBytesOf(layout))
  const filled = new Int32Array(layout.buckets)
  store.fingerprints.forEach((fingerprint, index) => {
    const bucket = bucketOf(fingerprint, layout.salt, layout.buckets)
    for (let rest = store.rowBytes(index); rest.length > 0; ) {
      const part = Math.floor(filled[bucket] / POLYNOMIAL_BYTES)
      const used = filled[bucket] % POLYNOMIAL_BYTES
      const piece = rest.subarray(0, POLYNOMIAL_BYTES - used)
      table.set(piece, offsetOf(layout, bucket, part) + used)
      filled[bucket] += piece.length
      rest = rest.subarray(piece.length)
    }
  })
  return table
}
