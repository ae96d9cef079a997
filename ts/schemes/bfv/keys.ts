import { NOISE_LIMIT } from '../../analysis/bfv-noise.js'
import { checkSameKey } from '../keys/key-id.js'
import { BaseSecretKey } from '../keys/secret-key.js'
import { type PublicParts, RingPublicKey } from '../rlwe/keys.js'
import type { Values } from '../rlwe/operands.js'
import type { Pair } from '../rlwe/ring.js'
import type { Secret } from '../rlwe/secret.js'
import { Ciphertext } from './ciphertext.js'
import type { Setting } from './setting.js'
import { withWords } from './values.js'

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

  /** The ciphertext has less noise than one from the public key, and half the bytes. */
  encrypt(values: Values): Ciphertext {
    const setting = this.#setting
    const level = setting.scheme.ring.topLevel
    const noise = setting.afford(setting.noise.secretEncryption(level), 'Encrypting')
    const pair = withWords(setting.scheme, values, (words) =>
      setting.scheme.encryptWithSecret(words, this.#secret, level),
    )
    return new Ciphertext({ setting, keyId: this.#secret.id, pair, noise })
  }

  /** Every slot or coefficient, centred around zero. */
  decrypt(ciphertext: Ciphertext): number[] {
    return this.#setting.scheme.decrypt(this.#open(ciphertext), this.#secret)
  }

  /**
   * The bits by which the actual noise may still grow, to compare with `noiseBudget`. The result
   * depends on this key: never show it to whoever made the ciphertext.
   */
  measureNoiseBudget(ciphertext: Ciphertext): number {
    const noise = this.#setting.scheme.measureNoise(this.#open(ciphertext), this.#secret)
    return Math.log2(NOISE_LIMIT / noise)
  }

  #open(ciphertext: Ciphertext): Pair {
    const { keyId, pair } = Ciphertext.open(ciphertext, this.#setting)
    checkSameKey('the ciphertext and the secret key', keyId, this.#secret.id)
    return pair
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

  encrypt(values: Values): Ciphertext {
    const setting = this.#setting
    const { id: keyId, pair: key } = this.parts
    const noise = setting.afford(setting.noise.publicEncryption(key.level), 'Encrypting')
    const pair = withWords(setting.scheme, values, (words) =>
      setting.scheme.encryptWithPublic(words, key),
    )
    return new Ciphertext({ setting, keyId, pair, noise })
  }
}
