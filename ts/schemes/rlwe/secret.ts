import { largestSecretNorm } from '../../analysis/secret-bound.js'
import type { ByteReader } from '../../runtime/bytes.js'
import type { Frame, Resident } from '../../runtime/core.js'
import type { Handle } from '../../runtime/core-exports.js'
import { CipherloomError } from '../../runtime/errors.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import { type Envelope, seal } from '../../runtime/wire.js'
import { formatKeyId, KEY_ID_BYTES, type KeyId, readKeyId } from './key-id.js'
import type { Pair, Ring } from './ring.js'
import { switchingKeyBytes } from './sizes.js'

/** By id, so that loading a key again doesn't give an attacker another try. */
const retiredKeys = new Set<string>()

/** Every noise prediction relies on this. */
function isBounded(ring: Ring, seed: Uint8Array): boolean {
  const limit = largestSecretNorm(ring.degree)
  return ring.core.call(
    (frame) =>
      frame.wasm.secret_is_within(
        frame.use(ring.embedding),
        frame.copyIn(seed, 'secret'),
        limit,
      ) === 1,
  )
}

/** A ternary secret of bounded norm. JavaScript holds only the seed that the core expands it from. */
export class Secret {
  readonly ring: Ring
  readonly id: KeyId
  readonly #seed: Uint8Array
  readonly #expanded: Resident
  readonly #name: string
  #wiped = false

  private constructor(ring: Ring, id: KeyId, seed: Uint8Array) {
    this.ring = ring
    this.id = id
    this.#name = formatKeyId(id)
    this.#seed = seed
    this.#expanded = {
      bytes: ring.keyPolynomialBytes,
      create: (frame) =>
        frame.wasm.secret_key_create(frame.use(ring), frame.copyIn(seed, 'secret')),
    }
  }

  static generate(ring: Ring): Secret {
    // Seeds are independent, so the number of tries says nothing about the one that is kept.
    for (;;) {
      const seed = randomBytes(SEED_BYTES)
      if (isBounded(ring, seed)) return new Secret(ring, randomBytes(KEY_ID_BYTES), seed)
    }
  }

  static read(ring: Ring, envelope: Envelope): Secret {
    ring.checkIdentity(envelope).end()
    const body: ByteReader = envelope.body
    const [id, isRetired, seed] = [readKeyId(body), body.u8(), body.copy(SEED_BYTES)]
    body.end()
    body.expect(isBounded(ring, seed), 'its seed is not one that key generation gives')
    const secret = new Secret(ring, id, seed)
    if (isRetired) secret.#retire()
    return secret
  }

  /** A retired key can still be saved, marked as such, so that the data under it isn't lost. */
  toBytes(): Uint8Array {
    this.#checkNotWiped()
    return seal(this.ring.core, 'secret key', this.ring.identity(), (body) =>
      body
        .bytes(this.id)
        .u8(Number(retiredKeys.has(this.#name)))
        .bytes(this.#seed),
    )
  }

  /** The core's copy, for the length of a call. */
  handle(frame: Frame): Handle {
    this.#checkNotWiped()
    if (retiredKeys.has(this.#name)) {
      throw new CipherloomError(
        'KEY_RETIRED',
        'This secret key was retired after a failed decryption, because whoever sees such failures can learn it. Generate new keys.',
      )
    }
    return frame.use(this.#expanded)
  }

  /** For a decryption that found what no honest computation gives. Returns the error to throw. */
  retireAfterFailure(): CipherloomError {
    this.#retire()
    return new CipherloomError(
      'DECRYPTION_FAILED',
      "The ciphertext holds far more noise than predicted, so it wasn't computed by the protocol. The secret key is now retired. Don't tell the sender, and generate new keys.",
    )
  }

  #retire(): void {
    retiredKeys.add(this.#name)
    this.ring.core.evict(this.#expanded)
  }

  reinstate(): void {
    retiredKeys.delete(this.#name)
  }

  wipe(): void {
    this.#wiped = true
    this.#seed.fill(0)
    this.ring.core.evict(this.#expanded)
  }

  /** An encryption of zero. */
  generatePublicKey(): Pair {
    const { ring } = this
    const maskSeed = randomBytes(SEED_BYTES)
    const pair = ring.compute(ring.topLevel, (frame, out) =>
      frame.wasm.public_key_generate(
        out,
        frame.use(ring),
        this.handle(frame),
        frame.copyIn(maskSeed),
        frame.freshSeed(),
      ),
    )
    return { ...pair, maskSeed }
  }

  /** The packed key for a Galois element. */
  generateSwitchingKey(element: number): Uint8Array {
    const { ring } = this
    const length = switchingKeyBytes(ring.parameters)
    return ring.core.call((frame) => {
      const out = frame.allocate(length)
      frame.wasm.switching_key_generate(
        out,
        frame.use(ring),
        this.handle(frame),
        element,
        frame.freshSeed(),
        frame.freshSeed(),
      )
      return frame.bytes(out, length).slice()
    })
  }

  #checkNotWiped(): void {
    if (!this.#wiped) return
    throw new CipherloomError(
      'KEY_RETIRED',
      'This secret key was wiped. Load a saved copy or generate new keys.',
    )
  }
}
