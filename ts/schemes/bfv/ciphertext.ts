import { MAX_NOISE_TERMS, type Noise } from '../../analysis/bfv-noise.js'
import { describeType, invalidArgument } from '../../runtime/arguments.js'
import type { ByteReader, ByteWriter } from '../../runtime/bytes.js'
import { type Envelope, seal } from '../../runtime/wire.js'
import { formatKeyId, type KeyId, readKeyId } from '../keys/key-id.js'
import type { Pair } from '../rlwe/ring.js'
import type { Setting } from './setting.js'

/** @internal */
export interface CiphertextState {
  readonly setting: Setting
  readonly keyId: KeyId
  readonly pair: Pair
  readonly noise: Noise
}

/** An immutable encrypted vector. It is garbage-collected like any other value. */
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

  /** Predicted bits by which its noise may still grow. An operation that needs more throws. */
  get noiseBudget(): number {
    return this.#state.setting.noise.budget(this.#state.noise)
  }

  /** The longest chain of ciphertext products that led to it. */
  get depth(): number {
    return this.#state.noise.depth
  }

  toBytes(): Uint8Array {
    const { setting, keyId, pair, noise } = this.#state
    const { ring } = setting.scheme
    return seal(ring.core, 'BFV ciphertext', setting.identity(), (body) => {
      body
        .bytes(keyId)
        .u8(pair.level)
        .u8(Number(pair.maskSeed !== undefined))
      writeNoise(body, noise)
      body.bytes(ring.pack(pair))
    })
  }

  /** @internal */
  static read(setting: Setting, envelope: Envelope): Ciphertext {
    setting.checkIdentity(envelope)
    const { ring } = setting.scheme
    const body: ByteReader = envelope.body
    const keyId = readKeyId(body)
    const [level, seeded] = [body.u8(), body.u8()]
    body.expect(level >= 1 && level <= ring.topLevel && seeded <= 1, 'its header is invalid')
    const noise = setting.afford(readNoise(body), 'This ciphertext')
    const pair = ring.unpack(body, level, seeded === 1)
    body.end()
    return new Ciphertext({ setting, keyId, pair, noise })
  }

  /**
   * Checks that the value is a ciphertext with the setting's parameters.
   * @internal
   */
  static open(value: unknown, setting: Setting): CiphertextState {
    if (typeof value !== 'object' || value === null || !(#state in value)) {
      throw invalidArgument(
        `Expected a ciphertext, not ${describeType(value)}. Make one with encrypt, or from bytes with context.load.`,
      )
    }
    setting.checkSame(value.#state.setting)
    return value.#state
  }
}

function writeNoise(writer: ByteWriter, noise: Noise): void {
  writer.u16(noise.depth).list(noise.terms, (term) => {
    writer.f64(term.deviation).u16(term.secretPower).u16(term.factors).u16(term.repeats)
  })
}

function readNoise(reader: ByteReader): Noise {
  const depth = reader.u16()
  const terms = reader.list((index) => {
    const term = {
      deviation: reader.f64(),
      secretPower: reader.u16(),
      factors: reader.u16(),
      repeats: reader.u16(),
    }
    const isValid = term.deviation > 0 && term.deviation < 1 && term.factors >= 1
    reader.expect(isValid && index < MAX_NOISE_TERMS, 'its noise estimate is invalid')
    return term
  })
  return { terms, depth }
}
