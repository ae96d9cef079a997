import { checkSameKey, formatKeyId } from '../keys/key-id.js'
import { BaseSecretKey } from '../keys/secret-key.js'
import { SecretSeed, type StoredSecret } from '../keys/secret-seed.js'
import { type PublicParts, writePublicKey } from '../rlwe/keys.js'
import type { Values } from '../rlwe/operands.js'
import { Ciphertext } from './ciphertext.js'
import type { Form } from './extent.js'
import { declaredMessage, type EncryptOptions, matrixFormOf } from './message.js'
import { decryptRows, encryptWithPublic, encryptWithSecret } from './rows.js'
import type { Setting } from './setting.js'

export interface MeasuredNoise {
  /** The root mean square of its coefficients, to compare with `noiseDeviation`. */
  readonly deviation: number
  /** The bits by which the largest may still grow, to compare with `noiseBudget`. */
  readonly budget: number
}

/** Decrypts, and never leaves the client. Its ciphertexts have less noise and half the bytes. */
export class SecretKey extends BaseSecretKey {
  readonly #setting: Setting
  readonly #secret: SecretSeed

  /** @internal */
  constructor(setting: Setting, stored: StoredSecret) {
    const { ring, noiseTable } = setting
    const secret = new SecretSeed(
      {
        core: ring.core,
        kind: 'ring-GSW secret key',
        identity: ring.identity(),
        expandedBytes: ring.keyPolynomialBytes,
        expand: (frame, seed) =>
          frame.wasm.ring_gsw_secret_create(frame.use(ring), frame.copyIn(noiseTable), seed),
      },
      stored,
    )
    super(secret)
    this.#setting = setting
    this.#secret = secret
  }

  /** A bit, an integer in the declared range, or a polynomial's coefficients. */
  encrypt(value: number | bigint, options?: EncryptOptions): Ciphertext<'integer'>
  encrypt(coefficients: Values, options?: EncryptOptions): Ciphertext<'polynomial'>
  encrypt(given: unknown, options: EncryptOptions = {}): Ciphertext {
    return encrypt(this.#setting, this.#secret, given, matrixFormOf(given), options)
  }

  /** Up to `degree` values in one small ciphertext, which encrypted bits can select. */
  encryptVector(values: Values, options: EncryptOptions = {}): Ciphertext<'vector'> {
    return encrypt(this.#setting, this.#secret, values, 'vector', options)
  }

  decrypt<Kind extends Form>(
    ciphertext: Ciphertext<Kind>,
  ): Kind extends 'integer' ? number : number[]
  decrypt(ciphertext: Ciphertext): number | number[] {
    const { values } = this.#open(ciphertext)
    return ciphertext.form === 'integer' ? values[0] : values
  }

  /** The result depends on this key and on the messages: never show it to anyone else. */
  measureNoise(ciphertext: Ciphertext): MeasuredNoise {
    const { deviation, budget } = this.#open(ciphertext)
    return { deviation, budget }
  }

  /** @internal */
  generatePublicKey(): PublicKey {
    const [zero] = encryptWithSecret(this.#setting, this.#setting.vector, [], this.#secret)
    return new PublicKey(this.#setting, { id: this.#secret.id, pair: zero })
  }

  #open(ciphertext: Ciphertext): MeasuredNoise & { values: number[] } {
    const [setting, secret] = [this.#setting, this.#secret]
    const { keyId, extent, rows } = Ciphertext.open(ciphertext, setting)
    checkSameKey('the ciphertext and the secret key', keyId, secret.id)
    const layout = setting.layout(extent.form)
    const { values, largest, deviation } = decryptRows(setting, layout, rows, secret)
    const isInRange = values.every((value, at) =>
      at < extent.length ? value >= extent.least && value <= extent.most : value === 0,
    )
    if (!isInRange || largest > layout.noiseLimit) throw secret.retireAfterFailure()
    const budget = Math.log2(layout.noiseLimit / largest)
    return { values: values.slice(0, extent.length), deviation, budget }
  }
}

/** Lets anyone encrypt for the holder of the secret key. */
export class PublicKey {
  readonly #setting: Setting
  readonly #parts: PublicParts

  /** @internal */
  constructor(setting: Setting, parts: PublicParts) {
    this.#setting = setting
    this.#parts = parts
  }

  get keyId(): string {
    return formatKeyId(this.#parts.id)
  }

  /** A bit, an integer in the declared range, or a polynomial's coefficients. */
  encrypt(value: number | bigint, options?: EncryptOptions): Ciphertext<'integer'>
  encrypt(coefficients: Values, options?: EncryptOptions): Ciphertext<'polynomial'>
  encrypt(given: unknown, options: EncryptOptions = {}): Ciphertext {
    return encrypt(this.#setting, this.#parts, given, matrixFormOf(given), options)
  }

  /** Up to `degree` values in one small ciphertext, which encrypted bits can select. */
  encryptVector(values: Values, options: EncryptOptions = {}): Ciphertext<'vector'> {
    return encrypt(this.#setting, this.#parts, values, 'vector', options)
  }

  toBytes(): Uint8Array {
    return writePublicKey(this.#setting.ring, 'ring-GSW public key', this.#parts)
  }
}

function encrypt<Kind extends Form>(
  setting: Setting,
  key: SecretSeed | PublicParts,
  given: unknown,
  form: Kind,
  options: EncryptOptions,
): Ciphertext<Kind> {
  const { values, extent } = declaredMessage(setting, given, form, options)
  const isSecret = key instanceof SecretSeed
  const noise = setting.noise.fresh[isSecret ? 'secret' : 'public']
  setting.afford({ extent, noise }, 'Encrypting')
  const layout = setting.layout(form)
  const rows = isSecret
    ? encryptWithSecret(setting, layout, values, key)
    : encryptWithPublic(setting, layout, values, key.pair)
  return new Ciphertext(setting, { keyId: key.id, extent, noise, rows })
}
