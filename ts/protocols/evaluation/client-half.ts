import type { Core } from '../../runtime/core.js'
import { randomBytes } from '../../runtime/random.js'
import { runHere } from '../../runtime/threads/job.js'
import type { Jobs } from '../../runtime/threads/spread.js'
import { Ring } from '../../schemes/rlwe/ring.js'
import { Secret } from '../../schemes/rlwe/secret.js'
import { SwitchingKeys } from '../../schemes/rlwe/switching-keys.js'
import type { Contract } from './contract.js'
import { joinerOf, type Lane, lanesOf, sumPacked, type Value } from './lanes.js'
import {
  FIRST_BATCH_LAYOUT,
  ID_BYTES,
  PACKED_LAYOUT,
  readReply,
  replyBytes,
  writeRequest,
} from './messages.js'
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

/** A query whose ciphertexts are yet to be made. `finish` takes over the jobs' results. */
export interface Draft extends Jobs {
  finish(results: Uint8Array[]): Query
}

/** The rough pace of encryption. */
const RESIDUES_A_MS = 60_000
const JOB_MS = 5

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

  generateKeys(
    switching = SwitchingKeys.generate(this.secret, this.contract.keyElements),
  ): Uint8Array {
    return writeSessionKeys(this.contract, this.secret, switching)
  }

  /** `input` is flat, and its range has been checked. */
  packedQuery(input: ArrayLike<Value>): Query {
    return this.complete(this.packedDraft(input))
  }

  /** On this thread alone. */
  complete({ count, jobAt, finish }: Draft): Query {
    return finish(Array.from({ length: count }, (_, at) => runHere(this.#ring.core, jobAt(at))))
  }

  packedDraft(input: ArrayLike<Value>): Draft {
    const { packed } = this.contract
    return this.#draft(packed, undefined, (ciphertext, slot) => {
      const element = packed.inputMap[ciphertext][slot]
      return element < 0 ? 0 : input[element]
    })
  }

  packedOutput(decrypted: readonly Decrypted[]): Value[] {
    return sumPacked(this.contract, decrypted)
  }

  /** At most one input for each slot, for one of the batch mode's lanes. */
  batchDraft(mode: Mode, inputs: readonly ArrayLike<Value>[], lane: number): Draft {
    return this.#draft(mode, lane, (element, slot) =>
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

  #draft(
    mode: Mode,
    batchLane: number | undefined,
    valueAt: (ciphertext: number, slot: number) => Value,
  ): Draft {
    const ring = this.#ring
    const all = this.#lanes.get(mode) ?? lanesOf(ring, mode)
    this.#lanes.set(mode, all)
    const lanes = batchLane === undefined ? all : [all[batchLane]]
    const secret = this.secret.forRequests()
    const { count, level } = mode.inputs
    const total = lanes.length * count
    const requestId = randomBytes(ID_BYTES)
    const layout = batchLane === undefined ? PACKED_LAYOUT : FIRST_BATCH_LAYOUT + batchLane
    const header = [this.secret.id, requestId, Uint8Array.of(layout)] as const
    const eachMs = (level * ring.degree) / RESIDUES_A_MS
    const perJob = Math.min(total, Math.ceil(JOB_MS / eachMs))
    return {
      count: Math.ceil(total / perJob),
      jobMs: perJob * eachMs,
      jobAt: (job) => (frame) =>
        Array.from({ length: Math.min(perJob, total - job * perJob) }, (_, offset) => {
          const at = job * perJob + offset
          const [lane, input] = [lanes[Math.floor(at / count)], at % count]
          // Another call's reply may retire it meanwhile, and a request that stayed away would tell.
          return secret.despiteRetirement(() =>
            lane.encrypt(frame, input, (slot) => valueAt(input, slot), secret),
          )
        }),
      finish: (ciphertexts) => ({
        request: writeRequest(ring.core, this.contract, [...header, ...ciphertexts.splice(0)]),
        replyBytes: replyBytes(ring.parameters, mode, lanes.length),
        decrypt: (reply) => this.#decrypt(reply, requestId, mode, lanes),
      }),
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
