// The arithmetic of one public key, on bare ciphertexts: little-endian integers modulo n^2.
import { invalidArgument } from '../../runtime/arguments.js'
import { type ByteReader, damaged } from '../../runtime/bytes.js'
import type { Core, Frame, Resident } from '../../runtime/core.js'
import type { Handle, Pointer } from '../../runtime/core-exports.js'
import type { CipherloomError } from '../../runtime/errors.js'
import { hashOf } from '../../runtime/hash.js'
import { seal, unseal } from '../../runtime/wire.js'
import { KEY_ID_BYTES, type KeyId } from '../keys/key-id.js'
import { bitLength, fromLittleEndian, toLittleEndian } from './integers.js'
import { type KeyBits, readSizeIdentity, sizeIdentity } from './key-size.js'

/** Roughly what a key of either kind takes in the core. */
export const RESIDENT_BYTES = 16_384

export function notACiphertext(): CipherloomError {
  return damaged('Paillier ciphertext', 'no encryption under this key gives it')
}

export class Group {
  readonly id: KeyId
  readonly ciphertextBytes: number
  /** Plaintexts are centred: they run from minus this to this. */
  readonly maxValue: bigint
  /** Whether g is n + 1, which makes g^m a single product. */
  readonly isSimple: boolean
  readonly square: bigint
  readonly #resident: Resident

  constructor(
    readonly core: Core,
    readonly bits: KeyBits,
    readonly n: bigint,
    readonly g: bigint = n + 1n,
  ) {
    this.square = n * n
    if (n < 0n || n % 2n === 0n || bitLength(n) !== bits) {
      throw invalidArgument(`A Paillier key's n must be positive and odd, with ${bits} bits.`)
    }
    if (g < 2n || g >= this.square) {
      throw invalidArgument("A Paillier key's g must be above 1 and below n^2.")
    }
    this.ciphertextBytes = bits / 4
    this.maxValue = n / 2n
    this.isSimple = g === n + 1n
    const [modulus, base] = [toLittleEndian(n, bits / 8), toLittleEndian(g, bits / 4)]
    this.id = hashOf(core, 'Paillier key', modulus, base).slice(0, KEY_ID_BYTES)
    this.#resident = {
      bytes: RESIDENT_BYTES,
      create: (frame) =>
        frame.wasm.paillier_public_create(
          bits,
          frame.copyIn(modulus),
          this.isSimple ? 0 : frame.copyIn(base),
        ),
    }
  }

  static load(core: Core, bytes: unknown, insecure: unknown): Group {
    const { identity, body } = unseal(core, bytes, 'Paillier public key')
    const bits = readSizeIdentity(identity, insecure)
    const n = fromLittleEndian(body.view(bits / 8))
    return new Group(core, bits, n, readBase(body, bits))
  }

  toBytes(): Uint8Array {
    return seal(this.core, 'Paillier public key', sizeIdentity(this.bits), (body) =>
      body.bytes(toLittleEndian(this.n, this.bits / 8)).block(this.storedBase()),
    )
  }

  /** What ends a stored key: g, or nothing for n + 1. */
  storedBase(): Uint8Array {
    return this.isSimple ? new Uint8Array() : toLittleEndian(this.g, this.ciphertextBytes)
  }

  readCiphertext(body: ByteReader): Uint8Array {
    const x = body.copy(this.ciphertextBytes)
    const value = fromLittleEndian(x)
    if (value === 0n || value >= this.square) throw notACiphertext()
    return x
  }

  handle(frame: Frame): Handle {
    return frame.use(this.#resident)
  }

  /** With a fresh seed, unless one is given. */
  encrypt(value: bigint, seed?: Uint8Array): Uint8Array {
    return this.#encrypt(value, (frame) =>
      seed ? frame.copyIn(seed, 'secret') : frame.freshSeed(),
    )
  }

  /** g^value, which hides nothing. */
  embed(value: bigint): Uint8Array {
    return this.#encrypt(value, () => 0)
  }

  rerandomize(x: Uint8Array): Uint8Array {
    return this.#update(x, (frame, at, key) =>
      frame.wasm.paillier_rerandomize(at, key, frame.freshSeed()),
    )
  }

  add(x: Uint8Array, y: Uint8Array): Uint8Array {
    return this.#update(x, (frame, at, key) =>
      frame.wasm.paillier_add(at, key, frame.copyIn(y, 'secret')),
    )
  }

  negate(x: Uint8Array): Uint8Array {
    return this.#update(x, (frame, at, key) => {
      if (!frame.wasm.paillier_negate(at, key)) throw notACiphertext()
    })
  }

  /** The time shows the factor's sign, and its length in 64-bit words. */
  multiply(x: Uint8Array, factor: bigint): Uint8Array {
    if (factor < 0n) return this.multiply(this.negate(x), -factor)
    const length = 8 * Math.max(1, Math.ceil(bitLength(factor) / 64))
    return this.#update(x, (frame, at, key) => {
      const exponent = frame.copyIn(toLittleEndian(factor, length), 'secret')
      frame.wasm.paillier_multiply(at, key, exponent, length)
    })
  }

  #encrypt(value: bigint, seedIn: (frame: Frame) => Pointer): Uint8Array {
    const residue = toLittleEndian((value + this.n) % this.n, this.bits / 8)
    return this.#update(new Uint8Array(this.ciphertextBytes), (frame, at, key) =>
      frame.wasm.paillier_encrypt(at, key, frame.copyIn(residue, 'secret'), seedIn(frame)),
    )
  }

  #update(x: Uint8Array, change: (frame: Frame, at: Pointer, key: Handle) => void): Uint8Array {
    return this.core.call((frame) => {
      // Until it is rerandomized, a result shows the constants that made it.
      const at = frame.copyIn(x, 'secret')
      change(frame, at, this.handle(frame))
      return frame.bytes(at, x.length).slice()
    })
  }
}

/** Reads what `storedBase` gave, to the end of the key. */
export function readBase(body: ByteReader, bits: KeyBits): bigint | undefined {
  const base = body.block()
  body.end()
  body.expect(base.length === 0 || base.length === bits / 4, 'its g has the wrong length')
  return base.length === 0 ? undefined : fromLittleEndian(base)
}
