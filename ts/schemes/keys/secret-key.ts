import { formatKeyId } from './key-id.js'
import type { SecretSeed } from './secret-seed.js'

/** What users can do with any scheme's secret key, besides decrypting. */
export abstract class BaseSecretKey {
  readonly #secret: SecretSeed

  /** @internal */
  constructor(secret: SecretSeed) {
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
