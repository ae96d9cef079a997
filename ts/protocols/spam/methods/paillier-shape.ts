// The public numbers of an SNBF filter, and the sizes and envelopes that follow from them.
import { ByteReader, ByteWriter } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { CipherloomError } from '../../../runtime/errors.js'
import { envelopeBytes } from '../../../runtime/wire.js'
import { KEY_ID_BYTES } from '../../../schemes/keys/key-id.js'
import { Group } from '../../../schemes/paillier/group.js'
import { checkKeyBits, type KeyBits, SECURITY_BITS } from '../../../schemes/paillier/key-size.js'
import { MOST_WEIGHT } from './method.js'
import { Batch, HASH_BITS, hashWord, slotBitsFor } from './paillier-coding.js'

/** Of a mail, distinct. The recipient decrypts the whole filter for each batch of them. */
export const MOST_MAIL_WORDS = 2048
/** Of a filter, with a weight other than 0. The longest reply is then 230 MB. */
export const MOST_ENTRIES = 30_000
const SHAPE_BYTES = 7

export class Shape {
  /** Slots fill at most keyBits - 2 bits, which stays below n / 2. */
  readonly wordsPerBatch: number

  constructor(
    readonly keyBits: KeyBits,
    readonly slotBits: number,
    readonly entries: number,
  ) {
    this.wordsPerBatch = Math.floor((keyBits - 2) / slotBits)
  }

  static read(bytes: Uint8Array, insecure: boolean): Shape {
    const reader: ByteReader = new ByteReader(bytes, "Paillier method's description")
    const [keyBits, slotBits, entries] = [reader.u16(), reader.u8(), reader.u32()]
    reader.end()
    const hasSlots = slotBits >= slotBitsFor(1) && slotBits <= slotBitsFor(MOST_WEIGHT)
    reader.expect(
      keyBits in SECURITY_BITS && hasSlots && entries <= MOST_ENTRIES,
      'its sizes are impossible',
    )
    return new Shape(checkKeyBits(keyBits, insecure), slotBits, entries)
  }

  /** The description, and the identity of queries and replies. */
  toBytes(): Uint8Array {
    return new ByteWriter().u16(this.keyBits).u8(this.slotBits).u32(this.entries).finish()
  }

  /** A mail with no words looks like any other short one. */
  batchCount(words: number): number {
    return Math.max(1, Math.ceil(words / this.wordsPerBatch))
  }

  queryBytes(words: number): number {
    return this.#messageBytes(words, HASH_BITS)
  }

  /** A reply also holds the bias. */
  replyBytes(words: number): number {
    return this.#messageBytes(words, this.entries) + 2
  }

  /** In the order of their hashes, so that the order of the words changes nothing. */
  batchesOf(core: Core, words: readonly string[]): Batch[] {
    const distinct = new Set(words)
    if (distinct.size > MOST_MAIL_WORDS) {
      throw new CipherloomError(
        'LIMIT_EXCEEDED',
        `The mail has ${distinct.size} distinct words, and the Paillier method takes ${MOST_MAIL_WORDS}. Shorten it, or use a service with method: 'lattice'.`,
      )
    }
    const hashes = [...BigUint64Array.from(distinct, (word) => hashWord(core, word)).sort()]
    const size = this.wordsPerBatch
    return Array.from(
      { length: this.batchCount(hashes.length) },
      (_, at) => new Batch(hashes.slice(at * size, (at + 1) * size), this.slotBits, size),
    )
  }

  /** The size was accepted with the description, so it needs no flag here. */
  loadPublicKey(core: Core, bytes: Uint8Array): Group {
    const group = Group.load(core, bytes, true)
    if (group.bits === this.keyBits && group.isSimple) return group
    throw new CipherloomError(
      'PARAMETER_MISMATCH',
      `This service takes Paillier keys of ${this.keyBits} bits with g = n + 1. Create the recipient with this service.`,
    )
  }

  #messageBytes(words: number, ciphertextsPerBatch: number): number {
    const ciphertexts = this.batchCount(words) * ciphertextsPerBatch
    return envelopeBytes(SHAPE_BYTES, KEY_ID_BYTES + 1 + (ciphertexts * this.keyBits) / 4)
  }
}
