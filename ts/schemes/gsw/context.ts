import { modulusBitsOf } from '../../analysis/ring-parameters.js'
import { securityBitsOf } from '../../analysis/security.js'
import { checkChoice, invalidArgument } from '../../runtime/arguments.js'
import type { Core } from '../../runtime/core.js'
import { unseal } from '../../runtime/wire.js'
import { drawSecret, readStoredSecret } from '../keys/secret-seed.js'
import { readPublicKey } from '../rlwe/keys.js'
import { Ciphertext } from './ciphertext.js'
import { Evaluator, type EvaluatorOptions } from './evaluator.js'
import { BIT } from './extent.js'
import { PublicKey, SecretKey } from './keys.js'
import type { Parameters } from './options.js'
import { Setting } from './setting.js'

export interface Keys {
  readonly secretKey: SecretKey
  readonly publicKey: PublicKey
}

type Objects = Keys & { readonly ciphertext: Ciphertext }

const KINDS = {
  ciphertext: 'ring-GSW ciphertext',
  secretKey: 'ring-GSW secret key',
  publicKey: 'ring-GSW public key',
} as const

/** A choice of parameters. Equal options give equal parameters, so each side makes its own. */
export class Context {
  readonly degree: number
  readonly modulusBits: number
  /** 128, or 0 for SHIELD's set. */
  readonly securityBits: number
  readonly failureBits: number
  readonly base: number
  /** A matrix has two rows for each. */
  readonly digits: number
  /** The largest magnitude of an integer, or of a polynomial's coefficient. */
  readonly maxValue: number
  readonly maxVectorValue: number
  readonly #setting: Setting

  /** @internal */
  constructor(core: Core, parameters: Parameters) {
    const { ring, gadget } = parameters
    const setting = new Setting(core, parameters)
    const fresh = setting.noise.fresh.public
    const product = { extent: BIT, noise: setting.noise.product(fresh, fresh, 1) }
    this.degree = ring.degree
    this.modulusBits = modulusBitsOf(ring)
    this.securityBits = securityBitsOf(ring.degree, this.modulusBits)
    this.failureBits = parameters.failureBits
    this.base = 2 ** gadget.baseBits
    this.digits = gadget.digits
    this.maxValue = setting.matrix.maxValue
    this.maxVectorValue = setting.vector.maxValue
    this.#setting = setting
    if (setting.budget(product) < 0) {
      throw invalidArgument(
        `With base ${this.base}, one product of bits has too much noise. Use a smaller base.`,
      )
    }
    Object.freeze(this)
  }

  async generateKeys(): Promise<Keys> {
    const secretKey = new SecretKey(this.#setting, drawSecret())
    return { secretKey, publicKey: secretKey.generatePublicKey() }
  }

  evaluator(options: EvaluatorOptions = {}): Evaluator {
    return new Evaluator(this.#setting, options)
  }

  /** Reads the `toBytes` of a ciphertext or a key. With `kind`, it refuses any other object. */
  load<Name extends keyof Objects = 'ciphertext'>(
    bytes: Uint8Array | ArrayBuffer,
    kind?: Name,
  ): Objects[Name]
  load(bytes: Uint8Array | ArrayBuffer, kind?: keyof Objects): Objects[keyof Objects] {
    const setting = this.#setting
    if (kind !== undefined) checkChoice(kind, 'The kind', Object.keys(KINDS))
    const envelope = unseal(setting.ring.core, bytes, kind && KINDS[kind])
    switch (envelope.kind) {
      case KINDS.ciphertext:
        return Ciphertext.read(setting, envelope)
      case KINDS.publicKey:
        return new PublicKey(setting, readPublicKey(setting.ring, envelope))
      case KINDS.secretKey:
        setting.ring.checkIdentity(envelope).end()
        return new SecretKey(setting, readStoredSecret(envelope.body))
      default:
        throw invalidArgument(`A ring-GSW context can't load the ${envelope.kind}.`)
    }
  }
}
