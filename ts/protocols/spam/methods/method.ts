// What a way of scoring encrypted mail provides. Everything that crosses it is bytes.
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
  /** The longest that `encrypt` and a scorer give. */
  readonly limits: { readonly queryBytes: number; readonly replyBytes: number }
  /** Keys outlive a filter: they depend on the method and its key size alone. */
  generateKeys(): Promise<{ secretKey: Uint8Array; publicKey: Uint8Array }>
  /** Throws unless mail can be encrypted to it. */
  checkPublicKey(publicKey: Uint8Array): void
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
}

export interface MethodKind {
  /** The method's part of the manifest. It throws if the filter doesn't suit the method. */
  describe(filter: Weights, options: MethodOptions): Uint8Array
  /** `insecure` lets a client accept a weak key size. */
  read(core: Core, description: Uint8Array, insecure: boolean): Method
  scorer(core: Core, description: Uint8Array, filter: Weights): Scorer
}
