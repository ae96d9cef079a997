import { invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { Ciphertext, type Parts } from './ciphertext.js'
import type { Factors } from './factors.js'
import { unpackSlots } from './integers.js'
import { PublicKey } from './public-key.js'
import { type SecretIntegers, secretIntegers } from './secret-integers.js'

export class SecretKey {
  readonly publicKey: PublicKey
  readonly #factors: Factors

  /** @internal */
  constructor(factors: Factors) {
    this.#factors = factors
    this.publicKey = new PublicKey(factors.group)
  }

  get keyId(): string {
    return this.publicKey.keyId
  }

  decrypt(x: Ciphertext): bigint {
    const parts = Ciphertext.partsOf(x, this.#factors.group)
    if (parts.extent.layout.slotBits === 0) return this.#values(parts)[0]
    throw invalidArgument('This ciphertext holds slots. Use decryptSlots.')
  }

  decryptSlots(x: Ciphertext): bigint[] {
    return this.#values(Ciphertext.partsOf(x, this.#factors.group))
  }

  /** Anyone who has these bytes can decrypt. */
  toBytes(): Uint8Array {
    return this.#factors.toBytes()
  }

  /** For other libraries. `wipe` can't reach these copies. */
  toIntegers(): SecretIntegers {
    const [p, q] = this.#factors.toIntegers()
    return secretIntegers(p, q, this.#factors.group.g)
  }

  /** Overwrites the key in memory. Any later use throws. */
  wipe(): void {
    this.#factors.wipe()
  }

  #values({ residue, extent }: Parts): bigint[] {
    const { slotBits, count } = extent.layout
    const plaintext = this.#factors.decrypt(residue)
    const values = plaintext === undefined ? undefined : unpackSlots(plaintext, slotBits, count)
    if (values?.every((value) => extent.holds(value))) return values
    throw new CipherloomError(
      'DECRYPTION_FAILED',
      "The ciphertext doesn't hold a value of its stated size. Check the key and the bits given to fromInteger, and don't tell the sender.",
    )
  }
}
