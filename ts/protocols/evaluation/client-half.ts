import type { Core } from '../../runtime/core.js'
import { randomBytes } from '../../runtime/random.js'
import { Ring } from '../../schemes/rlwe/ring.js'
import { Secret } from '../../schemes/rlwe/secret.js'
import type { Contract } from './contract.js'
import { joinerOf, type Lane, lanesOf, sumPacked, type Value } from './lanes.js'
import { ID_BYTES, readReply, replyBytes, writeRequest } from './messages.js'
import type { Mode } from './mode.js'
import { writeSessionKeys } from './session-keys.js'

/** The slots of each output ciphertext, for one lane. */
export type Decrypted = number[][]

/** A request, and how to read its reply. */
export interface Query {
  readonly request: Uint8Array
  readonly replyBytes: number
  /** One entry for each lane of the request. */
  decrypt(reply: Uint8Array): Decrypted[]
}

/** The client's side of the protocol: it holds the secret key, and only makes and reads bytes. */
export class ClientHalf {
  readonly contract: Contract
  readonly secret: Secret
  readonly #ring: Ring
  readonly #lanes = new Map<Mode, readonly Lane[]>()

  constructor(core: Core, contract: Contract, secretFor: (ring: Ring) => Secret = Secret.generate) {
    this.contract = contract
    this.#ring = new Ring(core, contract.ring)
    this.secret = secretFor(this.#ring)
  }

  generateKeys(): Uint8Array {
    return writeSessionKeys(this.contract, this.secret)
  }

  /** `input` is flat, and its range has been checked. */
  packedQuery(input: ArrayLike<Value>): Query {
    const { packed } = this.contract
    return this.#query(packed, undefined, (ciphertext, slot) => {
      const element = packed.inputMap[ciphertext][slot]
      return element < 0 ? 0 : input[element]
    })
  }

  packedOutput(decrypted: readonly Decrypted[]): Value[] {
    return sumPacked(this.contract, decrypted)
  }

  /** At most one input for each slot, for one of the batch mode's lanes. */
  batchQuery(mode: Mode, inputs: readonly ArrayLike<Value>[], lane: number): Query {
    return this.#query(mode, lane, (element, slot) =>
      slot < inputs.length ? inputs[slot][element] : 0,
    )
  }

  batchOutputs(mode: Mode, decrypted: readonly Decrypted[], count: number): Value[][] {
    const join = joinerOf(mode)
    return Array.from({ length: count }, (_, slot) =>
      decrypted[0].map((_, element) =>
        join(decrypted.map((ciphertexts) => ciphertexts[element][slot])),
      ),
    )
  }

  #query(
    mode: Mode,
    batchLane: number | undefined,
    valueAt: (ciphertext: number, slot: number) => Value,
  ): Query {
    const ring = this.#ring
    const all = this.#lanes.get(mode) ?? lanesOf(ring, mode)
    this.#lanes.set(mode, all)
    const lanes = batchLane === undefined ? all : [all[batchLane]]
    const secret = this.secret.forRequests()
    const ciphertexts = lanes.flatMap((lane) =>
      Array.from({ length: mode.inputs.count }, (_, input) =>
        ring.pack(lane.encrypt(input, (slot) => valueAt(input, slot), secret)),
      ),
    )
    const header = { keyId: this.secret.id, requestId: randomBytes(ID_BYTES), batchLane }
    return {
      request: writeRequest(ring.core, this.contract, header, ciphertexts.splice(0)),
      replyBytes: replyBytes(ring.parameters, mode, lanes.length),
      decrypt: (reply) => this.#decrypt(reply, header.requestId, mode, lanes),
    }
  }

  #decrypt(
    reply: Uint8Array,
    requestId: Uint8Array,
    { outputs, replyBits }: Mode,
    lanes: readonly Lane[],
  ): Decrypted[] {
    // The whole reply is checked before the secret key touches any of it.
    const body = readReply(this.#ring.core, this.contract, requestId, reply)
    const pairs = lanes.map(() =>
      Array.from({ length: outputs.count }, () =>
        this.#ring.decompress(body, outputs.level, replyBits),
      ),
    )
    body.end()
    return lanes.map((lane, i) =>
      pairs[i].map((pair, output) => lane.decrypt(output, pair, this.secret)),
    )
  }
}
