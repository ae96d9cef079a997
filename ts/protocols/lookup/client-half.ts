import type { ByteReader } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { randomBytes } from '../../runtime/random.js'
import { SelectorScheme } from '../../schemes/gsw/selector-scheme.js'
import type { Ring } from '../../schemes/rlwe/ring.js'
import { Secret } from '../../schemes/rlwe/secret.js'
import { ID_BYTES, readReply, writeRequest } from '../evaluation/messages.js'
import { bucketOf, fingerprintOf, whiten } from './hashing.js'
import type { Manifest } from './manifest.js'
import { matchingRows } from './row-coding.js'
import { groupBitsOf, offsetOf } from './shape.js'
import type { Row } from './types.js'

export interface Query {
  readonly request: Uint8Array
  read(reply: Uint8Array): Row[]
}

/** The client's side of the protocol: it holds the secret key, and only makes and reads bytes. */
export class LookupClientHalf {
  readonly #core: Core
  readonly #manifest: Manifest
  readonly #scheme: SelectorScheme
  readonly #secret: Secret

  constructor(core: Core, manifest: Manifest, secretFor: (ring: Ring) => Secret = Secret.generate) {
    this.#core = core
    this.#manifest = manifest
    this.#scheme = new SelectorScheme(core, manifest.selectors)
    this.#secret = secretFor(this.#scheme.ring)
  }

  query(key: string): Query {
    const [core, manifest, scheme] = [this.#core, this.#manifest, this.#scheme]
    const { serviceId, salt, buckets, choices } = manifest
    const bucket = bucketOf(fingerprintOf(core, serviceId, key), salt, buckets)
    const group = Math.floor(bucket / choices)
    const bits = Uint8Array.from({ length: groupBitsOf(manifest) }, (_, at) => (group >> at) & 1)
    const secret = this.#secret.forRequests()
    const requestId = randomBytes(ID_BYTES)
    const request = writeRequest(core, manifest, [
      this.#secret.id,
      requestId,
      scheme.encryptChoice(bucket % choices, secret),
      scheme.encryptBits(bits, secret),
    ])
    return {
      request,
      read: (reply) => this.#rowsOf(readReply(core, manifest, requestId, reply), bucket, key),
    }
  }

  #rowsOf(body: ByteReader, bucket: number, key: string): Row[] {
    const [manifest, scheme] = [this.#manifest, this.#scheme]
    const { degree } = scheme.ring
    // The whole reply is checked before the secret key touches any of it.
    const pairs = Array.from({ length: manifest.parts }, () => scheme.readReply(body))
    body.end()
    const values = new Int16Array(manifest.parts * degree)
    for (const [part, pair] of pairs.entries()) {
      values.set(scheme.bfv.decrypt(pair, this.#secret), part * degree)
      const words = new Int32Array(values.buffer, 2 * part * degree, degree / 2)
      whiten(words, manifest.serviceId, offsetOf(manifest, bucket, part))
    }
    return matchingRows(new Uint8Array(values.buffer), manifest, key) ?? this.#refuseBucket()
  }

  /** Whether a forged reply reads as rows can depend on the secret key, just as its noise can. */
  #refuseBucket(): never {
    this.#secret.retireAfterFailure()
    throw new CipherloomError(
      'DECRYPTION_FAILED',
      "The reply holds no rows of a table, so it wasn't computed by the protocol. The secret key is now retired. Don't ask again or tell the server: that can show what you looked up.",
    )
  }
}
