import type { ByteReader } from '../../runtime/bytes.js'
import type { Core, Frame, Resident } from '../../runtime/core.js'
import type { Handle, Pointer } from '../../runtime/core-exports.js'
import { CipherloomError } from '../../runtime/errors.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import { type Kind, seal } from '../../runtime/wire.js'
import { formatKeyId, KEY_ID_BYTES, type KeyId, readKeyId } from './key-id.js'

/** By id, so that loading a key again doesn't give an attacker another try. */
const retiredKeys = new Set<string>()

/** How one scheme stores its secret keys, and expands them in the core. */
export interface SecretForm {
  readonly core: Core
  readonly kind: Kind
  readonly identity: Uint8Array
  readonly expandedBytes: number
  expand(frame: Frame, seed: Pointer): Handle
}

export interface StoredSecret {
  readonly id: KeyId
  readonly seed: Uint8Array
  readonly isRetired?: boolean
}

export function drawSecret(): StoredSecret {
  return { id: randomBytes(KEY_ID_BYTES), seed: randomBytes(SEED_BYTES) }
}

export function readStoredSecret(body: ByteReader): StoredSecret {
  const stored = { id: readKeyId(body), isRetired: body.u8() !== 0, seed: body.copy(SEED_BYTES) }
  body.end()
  return stored
}

/** A secret key's life. JavaScript holds only the seed that the core expands it from. */
export class SecretSeed {
  readonly id: KeyId
  readonly #form: SecretForm
  readonly #seed: Uint8Array
  readonly #expanded: Resident
  readonly #name: string
  /** Stored bytes may name any id, so their mark retires this copy alone. */
  #wasStoredRetired: boolean
  #wiped = false

  constructor(form: SecretForm, { id, seed, isRetired }: StoredSecret) {
    this.id = id
    this.#form = form
    this.#name = formatKeyId(id)
    this.#seed = seed
    this.#expanded = {
      bytes: form.expandedBytes,
      create: (frame) => form.expand(frame, frame.copyIn(seed, 'secret')),
    }
    this.#wasStoredRetired = isRetired ?? false
  }

  protected get isRetired(): boolean {
    return this.#wasStoredRetired || retiredKeys.has(this.#name)
  }

  /** A retired key can still be saved, marked as such, so that the data under it isn't lost. */
  toBytes(): Uint8Array {
    this.#checkNotWiped()
    const { core, kind, identity } = this.#form
    return seal(core, kind, identity, (body) =>
      body.bytes(this.id).u8(Number(this.isRetired)).bytes(this.#seed),
    )
  }

  /** The core's copy, for the length of a call. */
  handle(frame: Frame): Handle {
    this.#checkNotWiped()
    if (this.isRetired) {
      throw new CipherloomError(
        'KEY_RETIRED',
        'This secret key was retired after a failed decryption, because whoever sees such failures can learn it. Generate new keys.',
      )
    }
    return frame.use(this.#expanded)
  }

  /** For a decryption that found what no honest computation gives. Returns the error to throw. */
  retireAfterFailure(): CipherloomError {
    retiredKeys.add(this.#name)
    this.#form.core.evict(this.#expanded)
    return new CipherloomError(
      'DECRYPTION_FAILED',
      "The ciphertext holds far more noise than predicted, so it wasn't computed by the protocol. The secret key is now retired. Don't tell the sender, and generate new keys.",
    )
  }

  /** For making public keys, which tells nobody anything. `work` must not decrypt. */
  despiteRetirement<Result>(work: () => Result): Result {
    const [wasStored, wasListed] = [this.#wasStoredRetired, retiredKeys.has(this.#name)]
    this.reinstate()
    try {
      return work()
    } finally {
      this.#wasStoredRetired = wasStored
      if (wasListed) retiredKeys.add(this.#name)
    }
  }

  reinstate(): void {
    this.#wasStoredRetired = false
    retiredKeys.delete(this.#name)
  }

  wipe(): void {
    this.#wiped = true
    this.#seed.fill(0)
    this.#form.core.evict(this.#expanded)
  }

  #checkNotWiped(): void {
    if (!this.#wiped) return
    throw new CipherloomError(
      'KEY_RETIRED',
      'This secret key was wiped. Load a saved copy or generate new keys.',
    )
  }
}
