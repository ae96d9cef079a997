import { checkOptions } from '../../runtime/arguments.js'
import { checkSameKey, type KeyId } from '../keys/key-id.js'
import { BaseSecretKey } from '../keys/secret-key.js'
import { type PublicParts, RingPublicKey } from '../rlwe/keys.js'
import type { Values } from '../rlwe/operands.js'
import type { Pair } from '../rlwe/ring.js'
import type { Secret } from '../rlwe/secret.js'
import { Ciphertext } from './ciphertext.js'
import { checkBound } from './options.js'
import type { Reals } from './scheme.js'
import type { Setting } from './setting.js'
import { withReals } from './values.js'

export interface EncryptOptions {
  /** A bound for these values in place of the context's. Everyone who sees the ciphertext sees it. */
  readonly maxValue?: number
}

/** Decrypts, and never leaves the client. */
export class SecretKey extends BaseSecretKey {
  readonly #setting: Setting
  readonly #secret: Secret

  /** @internal */
  constructor(setting: Setting, secret: Secret) {
    super(secret)
    this.#setting = setting
    this.#secret = secret
  }

  /** The ciphertext has less error than one from the public key, and half the bytes. */
  encrypt(values: Values, options: EncryptOptions = {}): Ciphertext {
    const { scheme, stages } = this.#setting
    return encrypt(this.#setting, this.#secret.id, 'secret', values, options, (reals) =>
      scheme.encryptWithSecret(reals, this.#secret, stages[0]),
    )
  }

  /**
   * Every slot, each within `ciphertext.error` of its true value. The error depends on this key, so
   * anyone who has both the ciphertext and these numbers can compute the key.
   */
  decrypt(ciphertext: Ciphertext): number[] {
    const { scheme, stages } = this.#setting
    const { keyId, pair, depth, estimate } = Ciphertext.open(ciphertext, this.#setting)
    checkSameKey('the ciphertext and the secret key', keyId, this.#secret.id)
    return scheme.decrypt(pair, this.#secret, stages[depth].scale, estimate)
  }
}

/** Lets anyone encrypt for the holder of the secret key. */
export class PublicKey extends RingPublicKey {
  readonly #setting: Setting

  /** @internal */
  constructor(setting: Setting, parts: PublicParts) {
    super(setting.scheme.ring, parts)
    this.#setting = setting
  }

  encrypt(values: Values, options: EncryptOptions = {}): Ciphertext {
    const { scheme, stages } = this.#setting
    return encrypt(this.#setting, this.parts.id, 'public', values, options, (reals) =>
      scheme.encryptWithPublic(reals, this.parts.pair, stages[0].scale),
    )
  }
}

function encrypt(
  setting: Setting,
  keyId: KeyId,
  key: 'secret' | 'public',
  values: Values,
  options: EncryptOptions,
  compute: (reals: Reals) => Pair,
): Ciphertext {
  checkOptions(options, ['maxValue'], 'encrypt')
  const maxValue = checkBound(options.maxValue ?? setting.maxValue, 'maxValue')
  const estimate = setting.afford(
    setting.model.encrypted(maxValue, setting.stages[0], key),
    0,
    'A value',
  )
  const pair = withReals(setting.scheme.slots, values, maxValue, compute)
  return new Ciphertext({ setting, keyId, pair, depth: 0, estimate })
}
