// What the contexts of both schemes share.
import { EXACT } from '../../analysis/lwe/approximation.js'
import { GswNoise } from '../../analysis/lwe/gsw-noise.js'
import { checkChoice, invalidArgument } from '../../runtime/arguments.js'
import { unseal } from '../../runtime/wire.js'
import { drawSecret, readStoredSecret, type SecretSeed } from '../keys/secret-seed.js'
import { Ciphertext } from './ciphertext.js'
import { createSecret, generatePublicParts, type PublicParts, readPublicParts } from './keys.js'
import { checkDecryptable } from './sample.js'
import type { Setting } from './setting.js'

const KINDS = {
  ciphertext: 'LWE ciphertext',
  secretKey: 'LWE secret key',
  publicKey: 'LWE public key',
} as const

export abstract class LweContext<SecretKey, PublicKey> {
  readonly n: number
  readonly q: number
  readonly sigma: number
  readonly failureBits: number
  /** @internal */
  protected readonly setting: Setting

  /** @internal */
  constructor(setting: Setting) {
    const { scheme, sigma } = setting.parameters
    const noise = scheme === 'gsw' ? GswNoise.untraced(sigma) : undefined
    checkDecryptable(setting, { approximation: EXACT, noise }, 'Raise q')
    this.setting = setting
    this.n = setting.parameters.n
    this.q = setting.parameters.q
    this.sigma = setting.parameters.sigma
    this.failureBits = setting.parameters.failureBits
  }

  /** @internal */
  protected abstract secretKey(secret: SecretSeed): SecretKey
  /** @internal */
  protected abstract publicKey(parts: PublicParts): PublicKey

  async generateKeys(): Promise<{ secretKey: SecretKey; publicKey: PublicKey }> {
    const secret = createSecret(this.setting, drawSecret())
    return {
      secretKey: this.secretKey(secret),
      publicKey: this.publicKey(generatePublicParts(this.setting, secret)),
    }
  }

  /** Reads the `toBytes` of a ciphertext or a key. With `kind`, it refuses any other object. */
  load<Name extends 'ciphertext' | 'secretKey' | 'publicKey' = 'ciphertext'>(
    bytes: Uint8Array | ArrayBuffer,
    kind?: Name,
  ): { ciphertext: Ciphertext; secretKey: SecretKey; publicKey: PublicKey }[Name]
  load(bytes: Uint8Array | ArrayBuffer, name?: keyof typeof KINDS): unknown {
    const { setting } = this
    if (name !== undefined) checkChoice(name, 'The kind', Object.keys(KINDS))
    const { kind, identity, body } = unseal(setting.core, bytes, name && KINDS[name])
    if (!kind.startsWith('LWE ')) throw invalidArgument(`An LWE context can't load the ${kind}.`)
    setting.checkIdentity(identity, kind)
    if (kind === KINDS.ciphertext) return Ciphertext.read(setting, body)
    if (kind === KINDS.publicKey) return this.publicKey(readPublicParts(setting, body))
    return this.secretKey(createSecret(setting, readStoredSecret(body)))
  }
}
