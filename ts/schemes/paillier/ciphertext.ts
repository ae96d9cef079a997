import { describeType, invalidArgument } from '../../runtime/arguments.js'
import { seal, unseal } from '../../runtime/wire.js'
import { checkSameKey, formatKeyId, readKeyId } from '../keys/key-id.js'
import { Extent } from './extent.js'
import type { Group } from './group.js'
import { fromLittleEndian } from './integers.js'
import { sizeIdentity } from './key-size.js'

/** @internal */
export interface Parts {
  readonly residue: Uint8Array
  readonly extent: Extent
}

/** An encrypted integer, or several in slots. It never changes. */
export class Ciphertext {
  readonly #parts: Parts
  /** What others may see. A result gets it when it is first exported, so a long sum pays once. */
  #shown: Parts | undefined

  /** @internal */
  constructor(parts: Parts, origin: 'randomized' | 'computed') {
    this.#parts = parts
    if (origin === 'randomized') this.#shown = parts
  }

  /** @internal */
  static partsOf(x: unknown, group: Group): Parts {
    if (!(x instanceof Ciphertext)) {
      throw invalidArgument(`Expected a Paillier ciphertext, not ${describeType(x)}.`)
    }
    checkSameKey('the ciphertext and the key', x.#parts.extent.group.id, group.id)
    return x.#parts
  }

  /** @internal */
  static load(group: Group, bytes: unknown): Ciphertext {
    const { body } = unseal(group.core, bytes, 'Paillier ciphertext')
    checkSameKey('the ciphertext and the key', readKeyId(body), group.id)
    const parts = { extent: Extent.read(group, body), residue: group.readCiphertext(body) }
    body.end()
    return new Ciphertext(parts, 'randomized')
  }

  get keyId(): string {
    return formatKeyId(this.#parts.extent.group.id)
  }

  /** No value's magnitude passes 2^bits. */
  get bits(): number {
    return this.#parts.extent.bits
  }

  /** The result of an operation is rerandomized first, and its bound rounded up. */
  toBytes(): Uint8Array {
    const { residue, extent } = this.#show()
    const { core, bits, id } = extent.group
    return seal(core, 'Paillier ciphertext', sizeIdentity(bits), (body) => {
      extent.write(body.bytes(id))
      body.bytes(residue)
    })
  }

  /** The integer modulo n^2 that other libraries use, rerandomized as in `toBytes`. */
  toInteger(): bigint {
    return fromLittleEndian(this.#show().residue)
  }

  #show(): Parts {
    const { residue, extent } = this.#parts
    this.#shown ??= { residue: extent.group.rerandomize(residue), extent: extent.coarsened() }
    return this.#shown
  }
}
