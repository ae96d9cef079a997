import { checkOptions } from '../../runtime/arguments.js'
import type { Core } from '../../runtime/core.js'
import type { WorkersOption } from '../../runtime/threads/option.js'
import { RingContext } from '../rlwe/context.js'
import { Keyring } from '../rlwe/keyring.js'
import type { EvaluationKeys } from '../rlwe/keys.js'
import { Ciphertext } from './ciphertext.js'
import { Evaluator } from './evaluator.js'
import { PublicKey, SecretKey } from './keys.js'
import type { Parameters } from './options.js'
import { Setting } from './setting.js'

export interface KeyOptions {
  /** The steps that `rotate` will be called with. Each needs its own key. */
  readonly rotations?: ArrayLike<number>
}

export interface Keys {
  readonly secretKey: SecretKey
  readonly publicKey: PublicKey
  readonly evaluationKeys: EvaluationKeys
}

/** CKKS parameters. */
export class Context extends RingContext<Keys & { readonly ciphertext: Ciphertext }> {
  /** The number of values in a ciphertext: half the degree. */
  readonly slots: number
  readonly depth: number
  readonly precisionBits: number
  readonly maxValue: number
  /** The room for a result that has used all the depth. Shallower ones have more. */
  readonly maxResult: number
  readonly #setting: Setting

  /** @internal */
  constructor(core: Core, parameters: Parameters) {
    const setting = new Setting(core, parameters)
    super(setting.scheme.ring, parameters.failureBits, {
      ciphertextKind: 'CKKS ciphertext',
      ciphertext: (envelope) => Ciphertext.read(setting, envelope),
      secretKey: (secret) => new SecretKey(setting, secret),
      publicKey: (parts) => new PublicKey(setting, parts),
    })
    this.slots = setting.scheme.slots
    this.depth = setting.stages.length - 1
    this.precisionBits = parameters.precisionBits
    this.maxValue = parameters.maxValue
    this.maxResult = setting.model.capacity(setting.stages[this.depth])
    this.#setting = setting
    Object.freeze(this)
  }

  async generateKeys(options: KeyOptions & WorkersOption = {}): Promise<Keys> {
    checkOptions(options, ['rotations', 'workers'], 'generateKeys')
    return this.makeKeys(this.checkRotations(options.rotations ?? []), options)
  }

  /** Without keys, it can't rotate or multiply two ciphertexts. */
  evaluator(evaluationKeys?: EvaluationKeys): Evaluator {
    return new Evaluator(this.#setting, new Keyring(this.#setting.scheme.ring, evaluationKeys))
  }
}
