import { describeType, invalidArgument } from '../../runtime/arguments.js'
import type { ByteReader } from '../../runtime/bytes.js'
import { type Envelope, seal } from '../../runtime/wire.js'
import { formatKeyId, type KeyId, readKeyId } from '../keys/key-id.js'
import { type Extent, FORMS, type Form } from './extent.js'
import { LEVEL, type Rows } from './rows.js'
import type { Prediction, Setting } from './setting.js'

const KIND = 'ring-GSW ciphertext'

/** @internal */
export interface State extends Prediction {
  readonly keyId: KeyId
  readonly rows: Rows
}

/** An immutable encrypted integer, polynomial or vector. It is garbage-collected. */
export class Ciphertext<Kind extends Form = Form> {
  readonly #setting: Setting
  readonly #state: State

  /** @internal */
  constructor(setting: Setting, state: State) {
    this.#setting = setting
    this.#state = state
  }

  get form(): Kind {
    return this.#state.extent.form as Kind
  }

  /** The key that it was encrypted under, in hexadecimal. */
  get keyId(): string {
    return formatKeyId(this.#state.keyId)
  }

  /** The least and the greatest that any of its values can be. */
  get range(): [number, number] {
    // Adding 0 turns -0 into 0.
    return [this.#state.extent.least + 0, this.#state.extent.most + 0]
  }

  /** The predicted deviation of its noise, for the messages that make it greatest. */
  get noiseDeviation(): number {
    return this.#state.noise.deviation
  }

  /** Predicted bits by which its noise may still grow. An operation that needs more throws. */
  get noiseBudget(): number {
    return this.#setting.budget(this.#state)
  }

  toBytes(): Uint8Array {
    const { ring, identity } = this.#setting
    const { keyId, extent, noise, rows } = this.#state
    return seal(ring.core, KIND, identity, (body) => {
      body.bytes(keyId).u8(FORMS.indexOf(extent.form)).u16(extent.length)
      body.f64(this.range[0]).f64(this.range[1]).f64(noise.deviation).u8(noise.depth)
      body.u8(Number(rows[0].maskSeed !== undefined))
      for (const row of rows) body.bytes(ring.pack(row))
    })
  }

  /** @internal */
  static read(setting: Setting, envelope: Envelope): Ciphertext {
    setting.checkIdentity(envelope)
    const body: ByteReader = envelope.body
    const [keyId, extent] = [readKeyId(body), readExtent(body, setting.ring.degree)]
    const noise = { deviation: body.f64(), depth: body.u8() }
    const seeded = body.u8()
    body.expect(noise.deviation > 0 && noise.deviation < 2 ** 53, 'its noise estimate is invalid')
    body.expect(seeded <= 1, 'its header is invalid')
    setting.afford({ extent, noise }, 'This ciphertext')
    const rows = Array.from({ length: setting.layout(extent.form).rows }, () =>
      setting.ring.unpack(body, LEVEL, seeded === 1),
    )
    body.end()
    return new Ciphertext(setting, { keyId, extent, noise, rows })
  }

  /** @internal */
  static is(value: unknown): value is Ciphertext {
    return typeof value === 'object' && value !== null && #state in value
  }

  /**
   * Checks that the value is a ciphertext with the setting's parameters.
   * @internal
   */
  static open(value: unknown, setting: Setting): State {
    if (!Ciphertext.is(value)) {
      throw invalidArgument(
        `Expected a ring-GSW ciphertext, not ${describeType(value)}. Make one with encrypt, or from bytes with context.load.`,
      )
    }
    if (value.#setting !== setting) {
      setting.checkIdentity({ kind: KIND, identity: value.#setting.identity })
      // Its own context may have allowed more failures.
      setting.afford(value.#state, 'This ciphertext')
    }
    return value.#state
  }
}

function readExtent(body: ByteReader, degree: number): Extent {
  const [form, length, least, most] = [FORMS[body.u8()], body.u16(), body.f64(), body.f64()]
  body.expect(
    form !== undefined && length >= 1 && length <= (form === 'integer' ? 1 : degree),
    'its form is invalid',
  )
  body.expect([least, most].every(Number.isSafeInteger) && least <= most, 'its range is invalid')
  return { form, length, least, most }
}
