// The public types of cipherloom/ole.
import type { CallOptions } from '../../runtime/connect-options.js'
import type { Service } from '../../runtime/service.js'

/** An integer in [0, modulus). */
export type Value = number | bigint
export type Values = ArrayLike<number> | ArrayLike<bigint> | readonly Value[]

/** Vector OLE has one x for all positions, and batch OLE has one for each. */
export type Kind = 'vector' | 'batch'

/**
 * `communication` sends a request's uniform half as a seed, and `compute` sends it expanded. Reading
 * it takes about as long as expanding it, so prefer `communication`.
 */
export type Mode = 'communication' | 'compute'

export interface CompileOptions {
  /** Any integer from 2 to 2^40. Batches are fastest with a prime from `findBatchModulus`. */
  readonly modulus: number | bigint
  /** `communication` by default. */
  readonly mode?: Mode
}

/** The cost of one block of values. Each message adds a header of about 100 bytes. */
export interface BlockPlan {
  readonly ciphertexts: number
  /** A vector OLE's request takes this once, whatever its length. */
  readonly requestBytes: number
  readonly replyBytes: number
}

export interface Plan {
  readonly protocol: 'ole'
  readonly modulus: number
  readonly mode: Mode
  /** The ring's degree, and the number of values in a block. */
  readonly degree: number
  /** Size of the ciphertext modulus. */
  readonly modulusBits: number
  readonly securityBits: number
  /** A reply fails to decrypt with probability at most 2^-failureBits. */
  readonly failureBits: number
  /** A reply is within a distance of 2^-privacyBits of one that follows from its outputs alone. */
  readonly privacyBits: number
  readonly vector: BlockPlan
  readonly batch: BlockPlan
  readonly senderLearns: string
  readonly receiverLearns: string
}

/** Holds x and the secret key, and learns alpha * x + beta. */
export interface Receiver {
  readonly plan: Plan
  /** The parameters and the public key, for `createSender`. It is sent once. */
  readonly setup: Uint8Array
  /** One value starts a vector OLE, and an array a batch. Several requests may be open at once. */
  request(x: Value | Values): Uint8Array
  /** The outputs, in [0, modulus). A request takes one reply, once. */
  finish(reply: Uint8Array): number[]
  /** Overwrites the secret key. Any later use throws. */
  wipe(): void
}

/** Holds alpha and beta, and learns nothing of x. */
export interface Sender {
  readonly plan: Plan
  /** How many encryptions of zero are ready. Each ciphertext of a reply uses one up. */
  readonly preprocessed: number
  /** Does the work that needs no input for one more reply of this length and kind. */
  preprocess(length: number, kind?: Kind): void
  /** Never answer twice with the same alpha and beta: two outputs reveal both. */
  respond(request: Uint8Array, alpha: Values, beta: Values): Uint8Array
}

/** The sender's side of one chunk of random OLEs. */
export interface Correlation {
  /** Names the chunk. Store it to refuse the ticket after a restart too. */
  readonly id: string
  readonly alpha: number[]
  readonly beta: number[]
}

/** Random OLE for `createServer`. Its bytes hold the secret behind every alpha and beta. */
export interface OleService extends Service {
  readonly plan: Plan
  /** Recomputes what the server used for a chunk. This object takes each ticket once. */
  redeem(ticket: Uint8Array): Correlation
}

/** The receiver's side of one chunk of random OLEs. */
export interface Chunk {
  /** The position of the first value in the stream. */
  readonly offset: number
  /** alpha * x + beta, in [0, modulus). */
  readonly values: number[]
  /** For the service's owner, who gets alpha and beta from it. It reveals nothing. */
  readonly ticket: Uint8Array
}

export interface StreamOptions extends CallOptions {
  /** How many OLEs to make with a single x. An array of x gives its own length. */
  readonly length?: number | bigint
}

export interface Client {
  readonly plan: Plan
  /** The chunks in order. Only a few are requested ahead of the one that is being read. */
  stream(x: Value | Values, options?: StreamOptions): AsyncIterable<Chunk>
  /** Wipes the secret key and ends the session. */
  close(): Promise<void>
}
