import { invalidArgument } from '../../runtime/arguments.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import { checkSameKey } from '../keys/key-id.js'
import type { SecretSeed } from '../keys/secret-seed.js'
import { Ciphertext, type Content, isMatrix } from './ciphertext.js'
import { LweContext } from './context.js'
import { addRows, checkRoom, encryptMatrix, multiplyRow } from './gsw-matrix.js'
import { BasePublicKey, checkBit, LweSecretKey, type PublicParts } from './keys.js'
import type { Setting } from './setting.js'

export class GswPublicKey extends BasePublicKey {
  /** Gives a whole matrix, about n times the size of the secret key's ciphertext. */
  encrypt(bit: number): Ciphertext {
    checkBit(bit, 'The value')
    const matrix = encryptMatrix(this.setting, undefined, (frame, out, lattice) =>
      frame.wasm.gsw_encrypt_with_public(
        out,
        lattice,
        frame.use(this.expanded),
        bit,
        frame.freshSeed(),
      ),
    )
    return new Ciphertext(this.setting, this.parts.id, matrix)
  }
}

export class GswSecretKey extends LweSecretKey {
  encrypt(bit: number): Ciphertext {
    checkBit(bit, 'The value')
    const maskSeed = randomBytes(SEED_BYTES)
    const matrix = encryptMatrix(this.setting, maskSeed, (frame, out, lattice) =>
      frame.wasm.gsw_encrypt_with_secret(
        out,
        lattice,
        this.secret.handle(frame),
        bit,
        frame.copyIn(maskSeed),
        frame.freshSeed(),
      ),
    )
    return new Ciphertext(this.setting, this.secret.id, matrix)
  }

  decrypt(ciphertext: Ciphertext): number {
    return this.open(ciphertext, 'values')[0]
  }
}

/** Computes on GSW ciphertexts, with no key. */
export class GswEvaluator {
  readonly #setting: Setting

  /** @internal */
  constructor(setting: Setting) {
    this.#setting = setting
  }

  add(x: Ciphertext, y: Ciphertext): Ciphertext {
    return this.#combine(x, y, (setting) => {
      if (!isMatrix(x.content) || !isMatrix(y.content)) return addRows(setting, x.sample, y.sample)
      checkRoom(setting, x.content.length + y.content.length)
      return [...x.content, ...y.content]
    })
  }

  /** One link of a chain: one factor may be any result, and the other a fresh bit or a sum of them. */
  multiply(x: Ciphertext, y: Ciphertext): Ciphertext {
    return this.#combine(x, y, (setting) => {
      if (isMatrix(y.content)) return multiplyRow(setting, x.sample, y.content)
      if (isMatrix(x.content)) return multiplyRow(setting, y.sample, x.content)
      throw invalidArgument(
        'Products form a chain, so one factor must be a fresh ciphertext or a sum of them. Write (a·b)·(c·d) as ((a·b)·c)·d.',
      )
    })
  }

  #combine(x: Ciphertext, y: Ciphertext, compute: (setting: Setting) => Content): Ciphertext {
    const setting = this.#setting
    checkSameKey(
      'the two ciphertexts',
      Ciphertext.check(setting, x).id,
      Ciphertext.check(setting, y).id,
    )
    return new Ciphertext(setting, x.id, compute(setting))
  }
}

export class GswContext extends LweContext<GswSecretKey, GswPublicKey> {
  /** The largest result that decrypts: at least the one asked for. */
  get maxValue(): number {
    return this.setting.parameters.maxValue
  }

  evaluator(): GswEvaluator {
    return new GswEvaluator(this.setting)
  }

  /** @internal */
  protected secretKey(secret: SecretSeed): GswSecretKey {
    return new GswSecretKey(this.setting, secret)
  }

  /** @internal */
  protected publicKey(parts: PublicParts): GswPublicKey {
    return new GswPublicKey(this.setting, parts)
  }
}
