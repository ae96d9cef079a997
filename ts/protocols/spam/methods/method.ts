// What a way of scoring encrypted mail provides. Everything that crosses it is bytes.
import { invalidArgument } from '../../../runtime/arguments.js'
import type { Core } from '../../../runtime/core.js'

/** A weight's magnitude is at most this, and a bias's at most the next. */
export const MOST_WEIGHT = 127
export const MOST_BIAS = 32767

/** A score is its bias, plus the weight of each of the filter's words that the mail has. */
export interface Weights {
  readonly words: readonly string[]
  /** For each score, a weight for each word. */
  readonly weights: readonly Int32Array[]
  readonly biases: readonly number[]
}

/** What all parties know of a method. It is read from a server, so it checks its own security. */
export interface Method {
  /** Sizes, security and who learns what, as plain JSON data. */
  readonly plan: MethodPlan
  /** The longest that `encrypt` and a scorer give, and that `publish` takes out of a key. */
  readonly limits: {
    readonly queryBytes: number
    readonly replyBytes: number
    readonly serverKeyBytes?: number
  }
  /** Present if the service holds no filter, since each public key holds an encrypted one. */
  readonly encryptedScorer?: Scorer
  /**
   * Keys outlive a clear filter: they depend on the method and its key size alone. `filter` is
   * given if there is an `encryptedScorer`.
   */
  generateKeys(filter?: Weights): Promise<{ secretKey: Uint8Array; publicKey: Uint8Array }>
  /** Throws unless mail can be encrypted to it. */
  checkPublicKey(publicKey: Uint8Array): void
  /** Throws unless mail can be scored with it. */
  checkServerKeys?(publicKey: Uint8Array): void
  /** `words` are the mail's, each once. The same secret seed gives the same bytes. */
  encrypt(publicKey: Uint8Array, words: readonly string[], seed: Uint8Array): Uint8Array
  /** The scores of a query that held these words. A wrong reply throws DECRYPTION_FAILED. */
  decrypt(secretKey: Uint8Array, reply: Uint8Array, words: readonly string[]): number[]
}

export interface MethodPlan {
  readonly securityBits: number
  readonly modulusBits: number
  /** Besides the sealed mail, for the shortest mail. */
  readonly uploadBytes: number
  readonly downloadBytes: number
  /** With the gsw method: whether each recipient brings the filter. */
  readonly encryptFilter?: boolean
  /** With the gsw method: the most distinct words that a mail may have. */
  readonly mailWords?: number
  /** With the gsw method: the chance that a word outside the filter counts as one of its words. */
  readonly falseMatchRate?: number
  readonly senderLearns: string
  readonly serverLearns: string
  readonly recipientLearns: string
}

/** Throws a CipherloomError for a malformed key or query. */
export type Scorer = (publicKey: Uint8Array, query: Uint8Array) => Uint8Array

export interface MethodOptions {
  /** Of Paillier's modulus. */
  readonly keyBits?: number
  readonly insecure?: boolean
  /** For the gsw method: the service keeps no word or weight, and recipients bring the filter. */
  readonly encryptFilter?: boolean
  /** For the gsw method: 24 to 40, and 32 by default. Fewer allow longer mails, and match falsely more often. */
  readonly hashBits?: number
}

export interface MethodKind {
  /** The method's part of the manifest. It throws if the filter doesn't suit the method. */
  describe(
    filter: Weights,
    options: MethodOptions,
    context: { readonly core: Core; readonly labels: readonly string[] },
  ): Uint8Array
  /** What senders need of a public key, if that is less than all. It commits to the rest. */
  publish?(core: Core, publicKey: Uint8Array): Uint8Array
  /** `insecure` lets a client accept a weak key size. */
  read(core: Core, description: Uint8Array, insecure: boolean): Method
  scorer(core: Core, description: Uint8Array, filter: Weights): Scorer
}

/** For a service file whose manifest and filter don't belong together. */
export const anotherFilter = (): Error =>
  invalidArgument('The description is of another filter. Compile the filter again.')
