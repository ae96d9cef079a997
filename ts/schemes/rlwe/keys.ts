// What the keys of every ring scheme have in common.
import { type Envelope, seal } from '../../runtime/wire.js'
import { formatKeyId, type KeyId, readKeyId } from '../keys/key-id.js'
import type { Pair, Ring } from './ring.js'
import type { SwitchingKeys } from './switching-keys.js'

export abstract class RingPublicKey {
  readonly #ring: Ring
  readonly #id: KeyId
  readonly #pair: Pair

  /** @internal */
  constructor(ring: Ring, id: KeyId, pair: Pair) {
    this.#ring = ring
    this.#id = id
    this.#pair = pair
  }

  get keyId(): string {
    return formatKeyId(this.#id)
  }

  toBytes(): Uint8Array {
    const ring = this.#ring
    return seal(ring.core, 'public key', ring.identity(), (body) =>
      body.bytes(this.#id).bytes(ring.pack(this.#pair)),
    )
  }
}

/** @internal */
export function readPublicKey(ring: Ring, envelope: Envelope): [KeyId, Pair] {
  ring.checkIdentity(envelope).end()
  const parts: [KeyId, Pair] = [
    readKeyId(envelope.body),
    ring.unpack(envelope.body, ring.topLevel, true),
  ]
  envelope.body.end()
  return parts
}

/** Lets a server multiply and rotate ciphertexts, but not read them. */
export class EvaluationKeys {
  /** @internal */
  readonly keys: SwitchingKeys

  /** @internal */
  constructor(keys: SwitchingKeys) {
    this.keys = keys
  }

  get keyId(): string {
    return formatKeyId(this.keys.id)
  }

  toBytes(): Uint8Array {
    return this.keys.toBytes()
  }
}
