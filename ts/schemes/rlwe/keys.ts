// What the keys of every ring scheme have in common.
import { type Envelope, type Kind, seal } from '../../runtime/wire.js'
import { formatKeyId, type KeyId, readKeyId } from '../keys/key-id.js'
import type { Pair, Ring } from './ring.js'
import type { SwitchingKeys } from './switching-keys.js'

/** @internal */
export interface PublicParts {
  readonly id: KeyId
  readonly pair: Pair
}

export abstract class RingPublicKey {
  readonly #ring: Ring
  readonly #parts: PublicParts

  /** @internal */
  constructor(ring: Ring, parts: PublicParts) {
    this.#ring = ring
    this.#parts = parts
  }

  get keyId(): string {
    return formatKeyId(this.#parts.id)
  }

  toBytes(): Uint8Array {
    return writePublicKey(this.#ring, 'public key', this.#parts)
  }

  /** @internal */
  protected get parts(): PublicParts {
    return this.#parts
  }
}

/** @internal */
export function writePublicKey(ring: Ring, kind: Kind, { id, pair }: PublicParts): Uint8Array {
  return seal(ring.core, kind, ring.identity(), (body) => body.bytes(id).bytes(ring.pack(pair)))
}

/** @internal */
export function readPublicKey(ring: Ring, envelope: Envelope): PublicParts {
  ring.checkIdentity(envelope).end()
  const { body } = envelope
  const parts = { id: readKeyId(body), pair: ring.unpack(body, ring.topLevel, true) }
  body.end()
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
