import type { KeptBits, RingParameters } from '../../analysis/ring-parameters.js'
import { ByteReader, ByteWriter } from '../../runtime/bytes.js'
import type { Core, Frame, Resident } from '../../runtime/core.js'
import type { Handle, Pointer } from '../../runtime/core-exports.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import type { Envelope } from '../../runtime/wire.js'
import { checkSameRing, readRing, writeRing } from './ring-identity.js'
import { ciphertextBytes, compressedBytes } from './sizes.js'

/** The two polynomials of a ciphertext or public key, in memory that JavaScript owns. */
export interface Pair {
  readonly level: number
  /** Transformed residues: each prime's row of c0, and then of c1. */
  readonly words: Int32Array
  /** If present, c1 is this seed's expansion and needn't be sent. */
  readonly maskSeed?: Uint8Array
}

/** An operand that is used again and again is measured once. */
const norms = new WeakMap<Pair, number>()

const publicKeys = new WeakMap<Pair, Resident>()

/** A public key's rows in the module. They stay there between encryptions. */
export function publicKeyRows(frame: Frame, key: Pair): Pointer {
  const { words } = key
  const resident = publicKeys.get(key) ?? {
    bytes: words.byteLength,
    create: (frame: Frame) => frame.wasm.words_create(frame.copyIn(words), words.length),
  }
  publicKeys.set(key, resident)
  return frame.wasm.words_address(frame.use(resident)) >>> 0
}

/** A ring's transform tables in the core, and the operations that all ring schemes share. */
export class Ring implements Resident {
  readonly core: Core
  readonly parameters: RingParameters
  readonly degree: number
  readonly topLevel: number
  /** The size of a polynomial modulo all primes, in the module. */
  readonly keyPolynomialBytes: number
  readonly bytes: number
  /** The tables for a polynomial's values at the complex roots. */
  readonly embedding: Resident

  constructor(core: Core, parameters: RingParameters) {
    this.core = core
    this.parameters = parameters
    this.degree = parameters.degree
    this.topLevel = parameters.primes.length
    this.keyPolynomialBytes = 4 * this.degree * (this.topLevel + parameters.specialPrimes.length)
    this.bytes = 4 * this.keyPolynomialBytes
    this.embedding = {
      bytes: 8 * this.degree,
      create: ({ wasm }) => wasm.embedding_create(this.degree),
    }
  }

  create(frame: Frame): Handle {
    const { primes, specialPrimes, primesPerGroup, digitsPerGroup } = this.parameters
    const all = Int32Array.from([...primes, ...specialPrimes])
    return frame.wasm.ring_create(
      this.degree,
      frame.copyIn(all),
      all.length,
      this.topLevel,
      primesPerGroup,
      digitsPerGroup,
    )
  }

  /** The identity of keys. It leaves the plaintext modulus out, so one key set serves several. */
  identity(): Uint8Array {
    return writeRing(new ByteWriter(), this.parameters).finish()
  }

  /** Checks that an object belongs to this ring, and returns a reader of its remaining identity. */
  checkIdentity({ kind, identity }: Envelope): ByteReader {
    const reader = new ByteReader(identity, kind)
    checkSameRing(kind, readRing(reader), this.parameters)
    return reader
  }

  /** Lets `write` fill a pair in the module, and copies it out. */
  compute(level: number, write: (frame: Frame, out: Pointer) => void): Pair {
    return this.core.call((frame) => {
      const out = frame.allocate(4 * this.#wordCount(level))
      write(frame, out)
      return this.#copyOut(frame, out, level)
    })
  }

  /** The same, for a pair whose c1 is the expansion of a seed. */
  computeSeeded(
    level: number,
    write: (frame: Frame, out: Pointer, maskSeed: Pointer) => void,
    maskSeed: Uint8Array = randomBytes(SEED_BYTES),
  ): Pair {
    const pair = this.compute(level, (frame, out) => write(frame, out, frame.copyIn(maskSeed)))
    return { ...pair, maskSeed }
  }

  /** Like `compute`, starting from a copy of x. */
  update(x: Pair, change: (frame: Frame, copy: Pointer) => void): Pair {
    return this.compute(x.level, (frame, out) => {
      frame.words(out, x.words.length).set(x.words)
      change(frame, out)
    })
  }

  /** `limbs` are rows of 30-bit words, which go into the phase unscaled. */
  encryptIntegers(publicKey: Pair, limbs: Int32Array, level: number, seed: Uint8Array): Pair {
    return this.compute(level, (frame, out) =>
      frame.wasm.rlwe_encrypt_public(
        out,
        frame.use(this),
        level,
        frame.copyIn(publicKey.words),
        frame.copyIn(limbs, 'secret'),
        limbs.length / this.degree,
        frame.copyIn(seed, 'secret'),
      ),
    )
  }

  /** The greatest magnitude of c0 / Q and c1 / Q at any complex root. */
  norm(x: Pair): number {
    const norm =
      norms.get(x) ??
      this.core.call((frame) =>
        frame.wasm.ciphertext_measure_norm(
          frame.use(this),
          frame.use(this.embedding),
          x.level,
          frame.copyIn(x.words),
        ),
      )
    norms.set(x, norm)
    return norm
  }

  /** x and y are at one level. */
  add(x: Pair, y: Pair, subtracts: boolean): Pair {
    return this.update(x, (frame, out) =>
      frame.wasm.ciphertext_add(
        out,
        frame.use(this),
        x.level,
        frame.copyIn(y.words),
        Number(subtracts),
      ),
    )
  }

  /** The factor is a whole number. */
  scale(x: Pair, factor: number): Pair {
    return this.compute(x.level, (frame, out) =>
      frame.wasm.ciphertext_scale(out, frame.use(this), x.level, frame.copyIn(x.words), factor),
    )
  }

  /** x modulo fewer primes, with no division. */
  truncate(x: Pair, level: number): Pair {
    if (level === x.level) return x
    const length = level * this.degree
    const words = new Int32Array(2 * length)
    for (const k of [0, 1]) {
      const start = k * x.level * this.degree
      words.set(x.words.subarray(start, start + length), k * length)
    }
    return { ...x, level, words }
  }

  /** To a level from 1 to x.level - 1. */
  switchModulus(x: Pair, level: number): Pair {
    return this.compute(level, (frame, out) =>
      frame.wasm.ciphertext_switch_modulus(
        out,
        frame.use(this),
        x.level,
        frame.copyIn(x.words),
        level,
      ),
    )
  }

  /** One result for each rotation key, from a single decomposition of x. */
  rotate(x: Pair, keys: readonly Resident[]): Pair[] {
    return this.core.call((frame) => {
      const handles = frame.copyIn(Int32Array.from(keys, (key) => frame.use(key)))
      const out = frame.allocate(keys.length * x.words.byteLength)
      frame.wasm.ciphertext_rotate(
        out,
        frame.use(this),
        x.level,
        frame.copyIn(x.words),
        handles,
        keys.length,
      )
      return keys.map((_, k) => this.#copyOut(frame, out + k * x.words.byteLength, x.level))
    })
  }

  pack(x: Pair): Uint8Array {
    const length = ciphertextBytes(this.parameters, x.level, x.maskSeed !== undefined)
    return this.core.call((frame) => {
      const out = frame.allocate(length)
      const seed = x.maskSeed ? frame.copyIn(x.maskSeed) : 0
      frame.wasm.ciphertext_pack(out, frame.use(this), x.level, frame.copyIn(x.words), seed)
      return frame.bytes(out, length).slice()
    })
  }

  /** Reads what `pack` wrote, at a level that the caller has checked. */
  unpack(reader: ByteReader, level: number, seeded: boolean): Pair {
    const bytes = reader.view(ciphertextBytes(this.parameters, level, seeded))
    const pair = this.compute(level, (frame, out) => {
      const packed = frame.copyIn(bytes)
      reader.expect(
        frame.wasm.ciphertext_unpack(out, frame.use(this), level, packed, Number(seeded)) === 1,
        'a coefficient is out of range',
      )
    })
    return seeded ? { ...pair, maskSeed: bytes.slice(-SEED_BYTES) } : pair
  }

  /** The leading bits of each of `count` ciphertexts that lie one after another in the module. */
  compress(frame: Frame, first: Pointer, count: number, level: number, bits: KeptBits): Uint8Array {
    const length = compressedBytes(this.parameters, bits)
    const out = frame.allocate(count * length)
    for (let k = 0; k < count; k++) {
      const x = first + 4 * k * this.#wordCount(level)
      frame.wasm.ciphertext_compress(out + k * length, frame.use(this), level, x, ...bits)
    }
    return frame.bytes(out, count * length).slice()
  }

  /** Reads one ciphertext that `compress` wrote. */
  decompress(reader: ByteReader, level: number, bits: KeptBits): Pair {
    const bytes = reader.view(compressedBytes(this.parameters, bits))
    return this.compute(level, (frame, out) =>
      frame.wasm.ciphertext_decompress(out, frame.use(this), level, frame.copyIn(bytes), ...bits),
    )
  }

  #wordCount(level: number): number {
    return 2 * level * this.degree
  }

  #copyOut(frame: Frame, pointer: Pointer, level: number): Pair {
    // Unlike `slice`, the constructor doesn't clear the new buffer first.
    return { level, words: new Int32Array(frame.words(pointer, this.#wordCount(level))) }
  }
}
