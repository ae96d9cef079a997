import { checkFlag, checkOptions } from '../../runtime/arguments.js'
import type { Core } from '../../runtime/core.js'
import type { WorkersOption } from '../../runtime/threads/option.js'
import { RingContext } from '../rlwe/context.js'
import { Keyring } from '../rlwe/keyring.js'
import type { EvaluationKeys } from '../rlwe/keys.js'
import { Ring } from '../rlwe/ring.js'
import { Ciphertext } from './ciphertext.js'
import { checkRotatable, Evaluator } from './evaluator.js'
import { PublicKey, SecretKey } from './keys.js'
import type { Parameters } from './options.js'
import { type Encoding, Scheme } from './scheme.js'
import { Setting } from './setting.js'

export interface KeyOptions {
  /** The steps that `rotate` will be called with. Each needs its own key. */
  readonly rotations?: ArrayLike<number>
  /** Whether `swapRows` will be called. */
  readonly swapRows?: boolean
}

export interface Keys {
  readonly secretKey: SecretKey
  readonly publicKey: PublicKey
  readonly evaluationKeys: EvaluationKeys
}

/** BFV parameters. A ciphertext holds `degree` values. */
export class Context extends RingContext<Keys & { readonly ciphertext: Ciphertext }> {
  readonly plainModulus: number
  readonly encoding: Encoding
  readonly #setting: Setting

  /** @internal */
  constructor(core: Core, { ring, plainModulus, encoding, failureBits }: Parameters) {
    const setting = new Setting(
      new Scheme(new Ring(core, ring), plainModulus, encoding),
      failureBits,
    )
    super(setting.scheme.ring, failureBits, {
      ciphertextKind: 'BFV ciphertext',
      ciphertext: (envelope) => Ciphertext.read(setting, envelope),
      secretKey: (secret) => new SecretKey(setting, secret),
      publicKey: (parts) => new PublicKey(setting, parts),
    })
    this.plainModulus = plainModulus
    this.encoding = encoding
    this.#setting = setting
    Object.freeze(this)
  }

  async generateKeys(options: KeyOptions & WorkersOption = {}): Promise<Keys> {
    checkOptions(options, ['rotations', 'swapRows', 'workers'], 'generateKeys')
    return this.makeKeys(this.rotationsOf(options), options)
  }

  /** @internal */
  rotationsOf(options: KeyOptions): Set<number> {
    const rotations = this.checkRotations(options.rotations ?? [])
    const swapsRows = checkFlag(options.swapRows, 'swapRows')
    if (swapsRows) rotations.add(this.degree / 2)
    if (rotations.size > 0) checkRotatable(this.#setting)
    return rotations
  }

  /** @internal */
  get setting(): Setting {
    return this.#setting
  }

  /** Without keys, it can't rotate or multiply two ciphertexts. */
  evaluator(evaluationKeys?: EvaluationKeys): Evaluator {
    return new Evaluator(this.#setting, new Keyring(this.#setting.scheme.ring, evaluationKeys))
  }
}
