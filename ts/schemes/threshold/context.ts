import type { Core } from '../../runtime/core.js'
import { Ciphertext } from '../bfv/ciphertext.js'
import { Context as BfvContext, type KeyOptions } from '../bfv/context.js'
import type { Evaluator } from '../bfv/evaluator.js'
import { PublicKey } from '../bfv/keys.js'
import type { ContextOptions as BfvOptions, Parameters } from '../bfv/options.js'
import type { Encoding } from '../bfv/scheme.js'
import { rotationElements } from '../rlwe/context.js'
import { EvaluationKeys } from '../rlwe/keys.js'
import { RELINEARIZATION } from '../rlwe/switching-keys.js'
import { type BfvPart, bfvTarget, combineBfv } from './bfv-shares.js'
import { Committee, type CommitteeOptions } from './committee.js'
import { JointKey, type Target, type Transcript } from './joint-key.js'
import { Party } from './party.js'

/** `BfvOptions` are the `ContextOptions` of `cipherloom/bfv`. */
export interface ContextOptions
  extends CommitteeOptions,
    KeyOptions,
    Omit<BfvOptions, 'modulusBits' | 'insecure'> {}

export interface JointKeys {
  readonly publicKey: PublicKey
  readonly evaluationKeys: EvaluationKeys
  /** The values of a ciphertext, from all the shares of one round. */
  combine(ciphertext: Ciphertext, shares: readonly Uint8Array[]): number[]
}

interface Loadable {
  readonly ciphertext: Ciphertext
  readonly publicKey: PublicKey
  readonly evaluationKeys: EvaluationKeys
}

/** BFV under a key that nobody holds alone. Equal options give equal contexts. */
export class Context {
  readonly parties: number
  readonly threshold: number
  readonly degree: number
  readonly plainModulus: number
  readonly encoding: Encoding
  /** The length of the whole modulus, with the key-switching primes. */
  readonly modulusBits: number
  readonly securityBits: number
  readonly #bfv: BfvContext
  readonly #committee: Committee

  /** @internal */
  constructor(core: Core, parameters: Parameters, threshold: number, options: ContextOptions) {
    const bfv = new BfvContext(core, parameters)
    const { degree, plainModulus, encoding, modulusBits, securityBits } = bfv
    const { ring } = bfv.setting.scheme
    const elements = rotationElements(ring, bfv.rotationsOf(options))
    if (options.depth !== 0) elements.push(RELINEARIZATION)
    this.#bfv = bfv
    this.#committee = new Committee(ring, threshold, elements, plainModulus, encoding)
    this.parties = this.#committee.parties
    this.threshold = threshold
    this.degree = degree
    this.plainModulus = plainModulus
    this.encoding = encoding
    this.modulusBits = modulusBits
    this.securityBits = securityBits
    Object.freeze(this)
  }

  /** With a new secret. `index` is from 0 to below `parties`. */
  createParty(index: number): Party<Ciphertext> {
    return new Party(this.#committee, this.#targetOf, { index })
  }

  loadParty(saved: Uint8Array | ArrayBuffer): Party<Ciphertext> {
    return new Party(this.#committee, this.#targetOf, { saved })
  }

  /** Checks the messages against each other, and adds them up. It needs no secret. */
  jointKeys(transcript: Transcript): JointKeys {
    const { key, switching } = JointKey.assemble(this.#committee, transcript)
    return {
      publicKey: new PublicKey(this.#bfv.setting, { id: key.id, pair: key.publicPair }),
      evaluationKeys: new EvaluationKeys(switching),
      combine: (ciphertext, shares) => {
        const { keyId, parts } = this.#open(ciphertext)
        return combineBfv(key, keyId, parts, shares)[0]
      },
    }
  }

  /** As in BFV. An operation throws if its noise could no longer be flooded. */
  evaluator(evaluationKeys?: EvaluationKeys): Evaluator {
    return this.#bfv.evaluator(evaluationKeys)
  }

  /** Reads the `toBytes` of a ciphertext or a joint key. */
  load<Name extends keyof Loadable = 'ciphertext'>(
    bytes: Uint8Array | ArrayBuffer,
    kind?: Name,
  ): Loadable[Name] {
    return this.#bfv.load(bytes, kind) as Loadable[Name]
  }

  readonly #targetOf = (ciphertext: Ciphertext): Target => {
    const { keyId, parts } = this.#open(ciphertext)
    return bfvTarget(keyId, parts)
  }

  #open(ciphertext: Ciphertext): { keyId: Uint8Array; parts: BfvPart[] } {
    const { setting } = this.#bfv
    const { keyId, pair, noise } = Ciphertext.open(ciphertext, setting)
    for (const hidden of [noise, setting.noise.publicEncryption(pair.level)])
      setting.afford(hidden, 'Decrypting')
    return { keyId, parts: [{ scheme: setting.scheme, pair }] }
  }
}
