// What a way of computing a linear layer on additive shares provides.
import type { FloodedPlan } from '../../../../analysis/flooded-plan.js'
import type { ByteReader } from '../../../../runtime/bytes.js'
import type { Convolution } from '../../../../runtime/convolution.js'
import type { Pair, Ring } from '../../../../schemes/rlwe/ring.js'
import type { Secret } from '../../../../schemes/rlwe/secret.js'
import type { SwitchingKeys } from '../../../../schemes/rlwe/switching-keys.js'
import type { Words } from '../../../../schemes/two-party/words.js'

/** All of it is public, so a plan says nothing of the weights. */
export interface LinearTask {
  readonly shape: Convolution
  /** Of the results. The plaintext modulus must be at least 2^(bits + 1), and below 2^50. */
  readonly bits: number
  /** The magnitudes of one output's weights total below 2^this. */
  readonly gainBits: number
}

export interface RingKeys {
  readonly ring: Ring
  readonly publicKey: Pair
  readonly switching: SwitchingKeys
}

/** Shares are residues modulo the plan's plaintext modulus, in the tensor's own order. */
export interface LinearPlan {
  readonly flooded: FloodedPlan
  /** Galois elements of the rotation keys that it needs. */
  readonly keyElements: readonly number[]
  /** Ciphertexts in the request and in the reply. */
  readonly requests: number
  readonly replies: number
  /** Both parties' computing, in the units of cost.ts. */
  readonly work: number
  encrypt(share: Words, secret: Secret): Uint8Array
  /** The bias is the caller's to add. */
  respond(
    request: ByteReader,
    share: Words,
    weights: Int32Array,
    keys: RingKeys,
  ): { reply: Uint8Array; share: Words }
  decrypt(reply: ByteReader, secret: Secret): Words
}

/** Gives its cheapest plan, or undefined if it doesn't suit the layer. Both parties call it. */
export type LinearMethod = (task: LinearTask) => LinearPlan | undefined
