// A manifest states counts only. Each side derives the parameters, so a server can't weaken them.
import { modulusBitsOf } from '../../analysis/ring-parameters.js'
import { DEFAULT_FAILURE_BITS, securityBitsOf } from '../../analysis/security.js'
import type { SelectorPlan } from '../../analysis/selector-plan.js'
import { type ByteReader, textOf, utf8 } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { seal, unseal } from '../../runtime/wire.js'
import { ID_BYTES } from '../evaluation/messages.js'
import { messageSizes } from '../evaluation/selector-messages.js'
import type { Layout } from './layout.js'
import {
  groupBitsOf,
  MOST_COLUMNS,
  MOST_NAME_BYTES,
  POLYNOMIAL_BYTES,
  selectorsFor,
} from './shape.js'
import type { Plan } from './types.js'

interface Statement extends Layout {
  readonly serviceId: Uint8Array
  readonly rows: number
  readonly columns: readonly string[]
  readonly keyColumn: number
}

export interface Manifest extends Statement {
  readonly selectors: SelectorPlan
}

const SERVER_LEARNS =
  'When each query is made; nothing of its key, or of whether any row matched. A server that damages rows can learn from how you react.'
const CLIENT_LEARNS =
  'The columns, the number of rows and the matching rows. It may learn neighbouring rows too, and the whole table from many queries.'

export function writeManifest(core: Core, statement: Statement): Uint8Array {
  const { serviceId, buckets, parts, choices, salt, rows, keyColumn, columns } = statement
  return seal(core, 'lookup manifest', serviceId, (body) => {
    for (const count of [buckets, parts, choices, salt, rows, keyColumn]) body.u32(count)
    body.list(columns, (name) => body.block(utf8(name)))
  })
}

export function readManifest(core: Core, bytes: Uint8Array): Manifest {
  const envelope = unseal(core, bytes, 'lookup manifest')
  const body: ByteReader = envelope.body
  body.expect(envelope.identity.length === ID_BYTES, "its service's id has the wrong length")
  const layout = { buckets: body.u32(), parts: body.u32(), choices: body.u32(), salt: body.u32() }
  const [rows, keyColumn] = [body.u32(), body.u32()]
  const columns = body.list((index) => {
    const name = body.block()
    body.expect(index < MOST_COLUMNS && name.length <= MOST_NAME_BYTES, 'its columns pass a limit')
    return textOf(name)
  })
  body.end()
  body.expect(keyColumn < columns.length, 'its key is not one of its columns')
  body.expect(new Set(columns).size === columns.length, 'a column occurs twice')
  const selectors = selectorsFor(layout)
  body.expect(selectors !== undefined, 'its buckets pass a limit')
  return { ...layout, serviceId: envelope.identity.slice(), rows, columns, keyColumn, selectors }
}

export function planOf(manifest: Manifest): Plan {
  const { columns, keyColumn, rows, buckets, parts, selectors } = manifest
  const { degree } = selectors.ring
  const modulusBits = modulusBitsOf(selectors.ring)
  return {
    protocol: 'lookup',
    key: columns[keyColumn],
    columns: [...columns],
    rows,
    buckets,
    bucketBytes: parts * POLYNOMIAL_BYTES,
    degree,
    modulusBits,
    securityBits: securityBitsOf(degree, modulusBits),
    failureBits: DEFAULT_FAILURE_BITS,
    ...messageSizes(manifest, groupBitsOf(manifest), manifest.parts),
    serverLearns: SERVER_LEARNS,
    clientLearns: CLIENT_LEARNS,
  }
}
