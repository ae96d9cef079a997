import { type Approximation, EXACT } from '../../analysis/lwe/approximation.js'
import { describeType, invalidArgument } from '../../runtime/arguments.js'
import type { ByteReader } from '../../runtime/bytes.js'
import { seal } from '../../runtime/wire.js'
import { formatKeyId, type KeyId, readKeyId } from '../keys/key-id.js'
import { type Matrix, multiplyRow, readMatrix, writeMatrix } from './gsw-matrix.js'
import { compressSample, readSample, type Sample, writeSample } from './sample.js'
import type { Setting } from './setting.js'

export type Content = Sample | Matrix

export function isMatrix(content: Content): content is Matrix {
  return Array.isArray(content)
}

/** Encrypted bits under LP, or one small whole number under GSW. */
export class Ciphertext {
  /** @internal */
  readonly setting: Setting
  /** @internal */
  readonly id: KeyId
  /** @internal */
  readonly content: Content

  /** @internal */
  constructor(setting: Setting, id: KeyId, content: Content) {
    this.setting = setting
    this.id = id
    this.content = content
  }

  /** @internal */
  static read(setting: Setting, body: ByteReader): Ciphertext {
    const [id, form] = [readKeyId(body), body.u8()]
    body.expect(form <= Number(setting.parameters.scheme === 'gsw'), 'its form is unknown')
    const content = form === 1 ? readMatrix(setting, body) : readSample(setting, body)
    body.end()
    return new Ciphertext(setting, id, content)
  }

  /** @internal */
  static check(setting: Setting, given: unknown): Ciphertext {
    if (!(given instanceof Ciphertext)) {
      throw invalidArgument(
        `Expected an LWE ciphertext, not ${describeType(given)}. For bytes, call context.load first.`,
      )
    }
    setting.checkIdentity(given.setting.identity, 'ciphertext')
    return given
  }

  /** @internal What decryption reads. */
  get sample(): Sample {
    return isMatrix(this.content)
      ? multiplyRow(this.setting, undefined, this.content)
      : this.content
  }

  get keyId(): string {
    return formatKeyId(this.id)
  }

  get approximation(): Required<Approximation> {
    return { ...(isMatrix(this.content) ? EXACT : this.content.approximation) }
  }

  /** A smaller ciphertext, with more error, that can only be decrypted. It needs no key. */
  compress(approximation: Approximation): Ciphertext {
    return new Ciphertext(
      this.setting,
      this.id,
      compressSample(this.setting, this.sample, approximation),
    )
  }

  toBytes(): Uint8Array {
    const { setting, content } = this
    return seal(setting.core, 'LWE ciphertext', setting.identity, (body) => {
      body.bytes(this.id).u8(Number(isMatrix(content)))
      if (isMatrix(content)) writeMatrix(body, content)
      else writeSample(body, content)
    })
  }
}
