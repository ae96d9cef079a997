import { bitLengthOf, modulusBitsOf } from '../../analysis/ring-parameters.js'
import { securityBitsOf } from '../../analysis/security.js'
import {
  checkArray,
  checkChoice,
  checkOptions,
  describeType,
  invalidArgument,
} from '../../runtime/arguments.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { type Kind, unseal } from '../../runtime/wire.js'
import { Ring } from '../rlwe/ring.js'
import { checkSameRing } from '../rlwe/ring-identity.js'
import { Secret } from '../rlwe/secret.js'
import {
  galoisElement,
  keySetBytes,
  RELINEARIZATION,
  SwitchingKeys,
} from '../rlwe/switching-keys.js'
import { Ciphertext } from './ciphertext.js'
import { checkRotation, Evaluator, rotationsNeedSlots } from './evaluator.js'
import { EvaluationKeys, PublicKey, SecretKey } from './keys.js'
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

/** What `load` can return, by the name that it takes. */
export interface Loadable extends Keys {
  readonly ciphertext: Ciphertext
}

const WIRE_KINDS: Record<keyof Loadable, Kind> = {
  ciphertext: 'BFV ciphertext',
  secretKey: 'secret key',
  publicKey: 'public key',
  evaluationKeys: 'evaluation keys',
}

const MAX_KEY_SET_BYTES = 2 ** 30

/** A choice of parameters. Equal options give equal parameters, so each side makes its own. */
export class Context {
  /** The number of values in a ciphertext. */
  readonly degree: number
  readonly plainModulus: number
  readonly encoding: Encoding
  /** The length of the whole modulus, with the key-switching primes. */
  readonly modulusBits: number
  /** The length of a fresh ciphertext's modulus. */
  readonly ciphertextModulusBits: number
  /** 128, 192 or 256, or 0 for parameters made with `insecure: true`. */
  readonly securityBits: number
  readonly failureBits: number
  readonly #setting: Setting

  /** @internal */
  constructor(core: Core, { ring, plainModulus, encoding, failureBits }: Parameters) {
    this.degree = ring.degree
    this.plainModulus = plainModulus
    this.encoding = encoding
    this.modulusBits = modulusBitsOf(ring)
    this.ciphertextModulusBits = bitLengthOf(ring.primes)
    this.securityBits = securityBitsOf(ring.degree, this.modulusBits)
    this.failureBits = failureBits
    this.#setting = new Setting(
      new Scheme(new Ring(core, ring), plainModulus, encoding),
      failureBits,
    )
    Object.freeze(this)
  }

  async generateKeys(options: KeyOptions = {}): Promise<Keys> {
    const elements = [RELINEARIZATION, ...this.#rotationElements(options)]
    const setting = this.#setting
    const { ring } = setting.scheme
    if (keySetBytes(ring.parameters, elements.length) > MAX_KEY_SET_BYTES) {
      throw new CipherloomError(
        'LIMIT_EXCEEDED',
        `${elements.length - 1} rotation keys would pass the limit of 1 GiB. Ask for powers of two, and rotate in several steps.`,
      )
    }
    const secret = Secret.generate(ring)
    return {
      secretKey: new SecretKey(setting, secret),
      publicKey: new PublicKey(setting, secret.id, secret.generatePublicKey()),
      evaluationKeys: new EvaluationKeys(SwitchingKeys.generate(secret, elements)),
    }
  }

  /** Without keys, it can't rotate or multiply two ciphertexts. */
  evaluator(evaluationKeys?: EvaluationKeys): Evaluator {
    if (evaluationKeys === undefined) return new Evaluator(this.#setting, undefined)
    if (!(evaluationKeys instanceof EvaluationKeys)) {
      throw invalidArgument(
        `context.evaluator takes the evaluationKeys from generateKeys or context.load, not ${describeType(evaluationKeys)}.`,
      )
    }
    const { keys } = evaluationKeys
    checkSameRing('evaluation keys', keys.ring.parameters, this.#setting.scheme.ring.parameters)
    return new Evaluator(this.#setting, keys)
  }

  /** Reads the `toBytes` of a ciphertext or a key. With `kind`, it refuses any other object. */
  load<Name extends keyof Loadable = 'ciphertext'>(
    bytes: Uint8Array | ArrayBuffer,
    kind?: Name,
  ): Loadable[Name] {
    if (kind !== undefined) checkChoice(kind, 'The kind', Object.keys(WIRE_KINDS))
    return this.#read(bytes, kind && WIRE_KINDS[kind]) as Loadable[Name]
  }

  #read(bytes: unknown, expected: Kind | undefined): Loadable[keyof Loadable] {
    const setting = this.#setting
    const { ring } = setting.scheme
    const envelope = unseal(ring.core, bytes, expected)
    switch (envelope.kind) {
      case 'BFV ciphertext':
        return Ciphertext.read(setting, envelope)
      case 'secret key':
        return new SecretKey(setting, Secret.read(ring, envelope))
      case 'public key':
        return PublicKey.read(setting, envelope)
      case 'evaluation keys':
        return new EvaluationKeys(SwitchingKeys.read(ring, envelope))
      default:
        throw invalidArgument(`A BFV context loads keys and ciphertexts, not the ${envelope.kind}.`)
    }
  }

  #rotationElements(options: KeyOptions): number[] {
    checkOptions(options, ['rotations', 'swapRows'], 'generateKeys')
    const steps = checkArray(options.rotations ?? [], 'rotations')
    const rotations = new Set(Array.from(steps, (each) => checkRotation(each, this.degree)))
    rotations.delete(0)
    if (checkChoice(options.swapRows ?? false, 'swapRows', [true, false]))
      rotations.add(this.degree / 2)
    if (rotations.size > 0 && this.encoding !== 'slots') throw rotationsNeedSlots()
    return Array.from(rotations, (rotation) => galoisElement(this.degree, rotation))
  }
}
