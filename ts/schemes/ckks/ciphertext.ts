import type { Estimate } from '../../analysis/ckks-error.js'
import { describeType, invalidArgument } from '../../runtime/arguments.js'
import type { ByteReader } from '../../runtime/bytes.js'
import { type Envelope, seal } from '../../runtime/wire.js'
import { formatKeyId, type KeyId, readKeyId } from '../keys/key-id.js'
import type { Pair } from '../rlwe/ring.js'
import type { Setting } from './setting.js'

/** @internal */
export interface CiphertextState {
  readonly setting: Setting
  readonly keyId: KeyId
  readonly pair: Pair
  /** The index of its stage. */
  readonly depth: number
  readonly estimate: Estimate
}

/** An immutable encrypted vector of reals. It is garbage-collected like any other value. */
export class Ciphertext {
  readonly #state: CiphertextState

  /** @internal */
  constructor(state: CiphertextState) {
    this.#state = state
  }

  /** The key that it was encrypted under, in hexadecimal. */
  get keyId(): string {
    return formatKeyId(this.#state.keyId)
  }

  /** No slot's true value is larger. It follows from declared bounds, not from encrypted values. */
  get magnitude(): number {
    return this.#state.estimate.magnitude
  }

  /** The predicted greatest distance of a decrypted slot from its true value. */
  get error(): number {
    return this.#state.estimate.error
  }

  /** How much of the context's depth it has used. */
  get depth(): number {
    return this.#state.depth
  }

  toBytes(): Uint8Array {
    const { setting, keyId, pair, depth, estimate } = this.#state
    const { ring } = setting.scheme
    return seal(ring.core, 'CKKS ciphertext', setting.identity(), (body) => {
      body
        .bytes(keyId)
        .u8(depth)
        .u8(Number(pair.maskSeed !== undefined))
      body.f64(estimate.magnitude).f64(estimate.error).bytes(ring.pack(pair))
    })
  }

  /** @internal */
  static read(setting: Setting, envelope: Envelope): Ciphertext {
    setting.checkIdentity(envelope)
    const body: ByteReader = envelope.body
    const [keyId, depth, seeded] = [readKeyId(body), body.u8(), body.u8()]
    const estimate = { magnitude: body.f64(), error: body.f64() }
    const isValid =
      depth < setting.stages.length && seeded <= 1 && estimate.magnitude >= 0 && estimate.error >= 0
    body.expect(isValid && setting.holds(estimate, depth), 'its header is invalid')
    const pair = setting.scheme.ring.unpack(body, setting.stages[depth].level, seeded === 1)
    body.end()
    return new Ciphertext({ setting, keyId, pair, depth, estimate })
  }

  /**
   * Checks that the value is a ciphertext with the setting's parameters.
   * @internal
   */
  static open(value: unknown, setting: Setting): CiphertextState {
    if (typeof value !== 'object' || value === null || !(#state in value)) {
      throw invalidArgument(
        `Expected a CKKS ciphertext, not ${describeType(value)}. Make one with encrypt, or from bytes with context.load.`,
      )
    }
    setting.checkSame(value.#state.setting)
    return value.#state
  }
}
