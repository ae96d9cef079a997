// What the keys of every ring scheme have in common.
import { type Envelope, seal } from '../../runtime/wire.js'
import { formatKeyId, type KeyId, readKeyId } from './key-id.js'
import type { Pair, Ring } from './ring.js'
import type { Secret } from './secret.js'
import type { SwitchingKeys } from './switching-keys.js'

export abstract class RingSecretKey {
  readonly #secret: Secret

  /** @internal */
  constructor(secret: Secret) {
    this.#secret = secret
  }

  get keyId(): string {
    return formatKeyId(this.#secret.id)
  }

  /** Anyone who has these bytes can decrypt. */
  toBytes(): Uint8Array {
    return this.#secret.toBytes()
  }

  /**
   * Makes a retired key usable again, to decrypt data that you trust and move it to a new key.
   * Never let it decrypt anything more from the sender of the ciphertext that failed.
   */
  reinstate(): void {
    this.#secret.reinstate()
  }

  /** Overwrites the key in memory. Any later use throws. */
  wipe(): void {
    this.#secret.wipe()
  }
}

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
