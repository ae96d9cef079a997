import { largestSecretNorm } from '../../analysis/secret-bound.js'
import type { ByteReader } from '../../runtime/bytes.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import { type Job, runHere } from '../../runtime/threads/job.js'
import type { Envelope } from '../../runtime/wire.js'
import { KEY_ID_BYTES } from '../keys/key-id.js'
import { readStoredSecret, SecretSeed, type StoredSecret } from '../keys/secret-seed.js'
import type { Pair, Ring } from './ring.js'
import { switchingKeyBytes } from './sizes.js'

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

/** For a share of a joint key, whose mask all parties have in common. Other keys get fresh ones. */
export interface KeySeeds {
  readonly mask: Uint8Array
  readonly noise: Uint8Array
}

/** A ternary secret of bounded norm. */
export class Secret extends SecretSeed {
  readonly ring: Ring

  private constructor(ring: Ring, stored: StoredSecret) {
    super(
      {
        core: ring.core,
        kind: 'secret key',
        identity: ring.identity(),
        expandedBytes: ring.keyPolynomialBytes,
        expand: (frame, seed) => frame.wasm.secret_key_create(frame.use(ring), seed),
      },
      stored,
    )
    this.ring = ring
  }

  /** The same `nextSeed` gives the same secret. */
  static generate(
    ring: Ring,
    nextSeed: (attempt: number) => Uint8Array = () => randomBytes(SEED_BYTES),
  ): Secret {
    // Seeds are independent, so the number of tries says nothing about the one that is kept.
    for (let attempt = 0; ; attempt++) {
      const seed = nextSeed(attempt)
      if (isBounded(ring, seed)) return new Secret(ring, { id: randomBytes(KEY_ID_BYTES), seed })
    }
  }

  static read(ring: Ring, envelope: Envelope): Secret {
    ring.checkIdentity(envelope).end()
    const body: ByteReader = envelope.body
    const stored = readStoredSecret(body)
    body.expect(isBounded(ring, stored.seed), 'its seed is not one that key generation gives')
    return new Secret(ring, stored)
  }

  /**
   * What to encrypt a request under. A server can spoil replies for some inputs and watch for a client
   * that falls silent, so a retired secret hands over to a throwaway one, which never decrypts.
   */
  forRequests(): Secret {
    return this.isRetired ? Secret.generate(this.ring) : this
  }

  /** An encryption of zero. */
  generatePublicKey(seeds?: KeySeeds): Pair {
    const { ring } = this
    return ring.computeSeeded(
      ring.topLevel,
      (frame, out, maskSeed) =>
        frame.wasm.public_key_generate(
          out,
          frame.use(ring),
          this.handle(frame),
          maskSeed,
          seeds ? frame.copyIn(seeds.noise, 'secret') : frame.freshSeed(),
        ),
      seeds?.mask,
    )
  }

  /** The packed key for a Galois element. */
  generateSwitchingKey(element: number, seeds?: KeySeeds): Uint8Array {
    return runHere(this.ring.core, this.switchingKeyJob(element, seeds))
  }

  switchingKeyJob(element: number, seeds?: KeySeeds): Job {
    const { ring } = this
    const bytes = switchingKeyBytes(ring.parameters)
    return (frame) => {
      const pointer = frame.allocate(bytes)
      frame.wasm.switching_key_generate(
        pointer,
        frame.use(ring),
        this.handle(frame),
        element,
        seeds ? frame.copyIn(seeds.mask) : frame.freshSeed(),
        seeds ? frame.copyIn(seeds.noise, 'secret') : frame.freshSeed(),
      )
      return [{ pointer, bytes }]
    }
  }
}
