// Both schemes have the same keys: a small secret S, and E - A S with the seed of A.
import type { ByteReader } from '../../runtime/bytes.js'
import type { Frame, Resident } from '../../runtime/core.js'
import type { Handle } from '../../runtime/core-exports.js'
import { CipherloomError } from '../../runtime/errors.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import { seal } from '../../runtime/wire.js'
import { checkSameKey, formatKeyId, type KeyId, readKeyId } from '../keys/key-id.js'
import { BaseSecretKey } from '../keys/secret-key.js'
import { SecretSeed, type StoredSecret } from '../keys/secret-seed.js'
import { Ciphertext } from './ciphertext.js'
import { checkDecryptable, decryptSample } from './sample.js'
import type { Setting } from './setting.js'

export interface PublicParts {
  readonly id: KeyId
  readonly maskSeed: Uint8Array
  readonly packed: Uint8Array
}

export function createSecret(setting: Setting, stored: StoredSecret): SecretSeed {
  const { core, identity } = setting
  const { n, columns } = setting.parameters
  const expand = (frame: Frame, seed: number): Handle =>
    frame.wasm.lwe_secret_create(setting.lattice(frame), columns, seed)
  return new SecretSeed(
    { core, kind: 'LWE secret key', identity, expandedBytes: 2 * n * columns, expand },
    stored,
  )
}

function publicBytes(setting: Setting): number {
  return setting.parameters.columns * setting.packedBytes(setting.parameters.n)
}

export function generatePublicParts(setting: Setting, secret: SecretSeed): PublicParts {
  const maskSeed = randomBytes(SEED_BYTES)
  const length = publicBytes(setting)
  const packed = setting.core.call((frame) => {
    const out = frame.allocate(length)
    frame.wasm.lwe_public_generate(
      out,
      setting.lattice(frame),
      secret.handle(frame),
      frame.copyIn(maskSeed),
      frame.freshSeed(),
    )
    return frame.bytes(out, length).slice()
  })
  return { id: secret.id, maskSeed, packed }
}

export function readPublicParts(setting: Setting, body: ByteReader): PublicParts {
  const parts = {
    id: readKeyId(body),
    maskSeed: body.copy(SEED_BYTES),
    packed: body.copy(publicBytes(setting)),
  }
  body.end()
  return parts
}

export function checkBit(value: unknown, name: string): number {
  if (value === 0 || value === 1) return value
  throw new CipherloomError(
    Number.isInteger(value) ? 'OUT_OF_RANGE' : 'NOT_A_NUMBER',
    `${name} must be the number 0 or 1. To encrypt text or bytes, use seal from cipherloom/kem.`,
  )
}

export abstract class LweSecretKey extends BaseSecretKey {
  /** @internal */
  protected readonly setting: Setting
  /** @internal */
  protected readonly secret: SecretSeed

  /** @internal */
  constructor(setting: Setting, secret: SecretSeed) {
    super(secret)
    this.setting = setting
    this.secret = secret
  }

  /** Each value's decryption error. They reveal the key, so show them to nobody. */
  measureErrors(ciphertext: Ciphertext): number[] {
    return this.open(ciphertext, 'errors')
  }

  /** @internal */
  protected open(ciphertext: Ciphertext, part: 'values' | 'errors'): number[] {
    const { setting } = this
    const { id, sample } = Ciphertext.check(setting, ciphertext)
    checkSameKey('the ciphertext and the secret key', id, this.secret.id)
    checkDecryptable(setting, sample, 'Have it made with less noise')
    return decryptSample(setting, this.secret, sample, part)
  }
}

export abstract class BasePublicKey {
  /** @internal */
  protected readonly setting: Setting
  /** @internal */
  protected readonly parts: PublicParts
  /** @internal */
  protected readonly expanded: Resident

  /** @internal */
  constructor(setting: Setting, parts: PublicParts) {
    const { n, columns } = setting.parameters
    this.setting = setting
    this.parts = parts
    this.expanded = {
      bytes: (n + columns) * (setting.packedBytes(n) + 2 * n),
      create: (frame) =>
        frame.wasm.lwe_public_create(
          setting.lattice(frame),
          columns,
          frame.copyIn(parts.maskSeed),
          frame.copyIn(parts.packed),
        ),
    }
  }

  get keyId(): string {
    return formatKeyId(this.parts.id)
  }

  toBytes(): Uint8Array {
    const { id, maskSeed, packed } = this.parts
    return seal(this.setting.core, 'LWE public key', this.setting.identity, (body) =>
      body.bytes(id).bytes(maskSeed).bytes(packed),
    )
  }
}
