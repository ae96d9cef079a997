import { type ByteReader, equalArrays } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import type { ServiceHost, Session, Team } from '../../runtime/service.js'
import { inShares, type Place } from '../../runtime/shares.js'
import type { Envelope } from '../../runtime/wire.js'
import { SelectorScheme } from '../../schemes/gsw/selector-scheme.js'
import { fromRaw, toRaw } from '../../schemes/rlwe/raw-pairs.js'
import type { SwitchingKeys } from '../../schemes/rlwe/switching-keys.js'
import { writeReply } from '../evaluation/messages.js'
import { readKeys, readRequest } from '../evaluation/selector-messages.js'
import { lookUpOnBestBackend } from './backends.js'
import { type Manifest, planOf, readManifest } from './manifest.js'
import { expandQuery } from './query.js'
import { type ExpandedQuery, scan, type Table } from './scan.js'
import { tableBytesOf } from './shape.js'
import { joinShares, subtreesOf, workOf } from './shares.js'
import type { Plan } from './types.js'

/** The server's side of the protocol. The table stays in the service file's bytes. */
export class LookupHost implements ServiceHost {
  readonly plan: Plan
  readonly manifest: Uint8Array
  readonly limits: ServiceHost['limits']
  readonly #manifest: Manifest
  readonly #table: Table

  constructor(core: Core, envelope: Envelope) {
    const body: ByteReader = envelope.body
    const stored = body.block()
    this.manifest = body.block().slice()
    body.end()
    this.#manifest = readManifest(core, this.manifest)
    body.expect(
      stored.length === tableBytesOf(this.#manifest) &&
        equalArrays(envelope.identity, this.#manifest.serviceId),
      "its table doesn't match its manifest",
    )
    const table = stored.byteOffset % 2 === 0 ? stored : stored.slice()
    this.#table = {
      scheme: new SelectorScheme(core, this.#manifest.selectors),
      shape: this.#manifest,
      coefficients: new Int16Array(table.buffer, table.byteOffset, table.length / 2),
    }
    this.plan = planOf(this.#manifest)
    this.limits = { keyBytes: this.plan.keyBytes, requestBytes: this.plan.uploadBytes }
  }

  openSession(bytes: Uint8Array): Session {
    const keys = readKeys(this.#table.scheme.ring, this.#manifest, bytes)
    return {
      respond: (request, team) => this.#respond(request, keys, team),
      assist: (share) => {
        const { body } = readRequest(this.#manifest, keys, share.bytes)
        return this.#scan(expandQuery(this.#table, keys, body), share)
      },
      close: () => keys.evict(),
    }
  }

  async #respond(request: Uint8Array, keys: SwitchingKeys, team?: Team): Promise<Uint8Array> {
    const { ring } = this.#table.scheme
    const { requestId, body } = readRequest(this.#manifest, keys, request)
    const parts = await lookUpOnBestBackend(this.#table, keys, body, team, async (packed, team) => {
      let query!: ExpandedQuery
      const shares = await inShares(team, request, workOf(this.#manifest), (place) => {
        query = expandQuery(this.#table, keys, packed)
        return this.#scan(query, place)
      })
      const roots = shares.map((bytes) => fromRaw(ring, bytes))
      return joinShares(this.#table, query, roots)
    })
    return writeReply(ring.core, this.#manifest, requestId, parts)
  }

  #scan(query: ExpandedQuery, place: Place): Uint8Array {
    return toRaw(scan(this.#table, query, subtreesOf(this.#manifest, place)))
  }
}
