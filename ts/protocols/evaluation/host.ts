import type { Executable } from '../../compiler/executable.js'
import type { Core } from '../../runtime/core.js'
import type { ServiceHost, Session } from '../../runtime/service.js'
import { checkSameKey } from '../../schemes/keys/key-id.js'
import { Ring } from '../../schemes/rlwe/ring.js'
import type { Contract } from './contract.js'
import { lanesOf } from './lanes.js'
import { laneBytes, readRequest, requestBytes, writeReply } from './messages.js'
import { laneCount, type Mode } from './mode.js'
import { Runner } from './runner.js'
import type { Programs } from './service-file.js'
import { readSessionKeys, type SessionKeys, sessionKeyBytes } from './session-keys.js'

/** Weights beyond this, over all lanes, are prepared again on each run. */
const PREPARED_WEIGHT_BYTES = 96 * 2 ** 20

/** The server's side of the protocol. */
export class EvaluationHost implements ServiceHost {
  readonly limits: ServiceHost['limits']
  readonly #contract: Contract
  readonly #ring: Ring
  readonly #packedRunners: readonly Runner[]
  readonly #batchRunners: readonly Runner[]

  constructor(
    core: Core,
    contract: Contract,
    programs: Programs,
    readonly manifest: Uint8Array,
    readonly plan: ServiceHost['plan'],
  ) {
    const { ring, packed, batch } = contract
    this.#contract = contract
    this.#ring = new Ring(core, ring)
    this.#packedRunners = this.#runners(packed, programs.packed)
    this.#batchRunners = batch && programs.batch ? this.#runners(batch, programs.batch) : []
    this.limits = {
      keyBytes: sessionKeyBytes(contract),
      requestBytes: Math.max(
        requestBytes(ring, packed, laneCount(packed)),
        batch ? requestBytes(ring, batch, 1) : 0,
      ),
    }
  }

  openSession(bytes: Uint8Array): Session {
    const keys = readSessionKeys(this.#ring, this.#contract, bytes)
    return { respond: (request) => this.#respond(request, keys), close: keys.evict }
  }

  #respond(request: Uint8Array, keys: SessionKeys): Uint8Array {
    const ring = this.#ring
    const { packed, batch } = this.#contract
    const { header, body } = readRequest(ring.core, this.#contract, request)
    checkSameKey("the request and the session's evaluation keys", header.keyId, keys.id)
    const [mode, runners] =
      batch && header.batchLane !== undefined
        ? [batch, [this.#batchRunners[header.batchLane]]]
        : [packed, this.#packedRunners]
    const { outputs, replyBits } = mode
    const given = runners.map(() => body.view(laneBytes(ring.parameters, mode)))
    body.end()
    const replies = runners.map((runner, lane) =>
      ring.core.call((frame) => {
        const out = runner.run(frame, given[lane], keys)
        return ring.compress(frame, out, outputs.count, outputs.level, replyBits)
      }),
    )
    return writeReply(ring.core, this.#contract, header.requestId, replies)
  }

  #runners(mode: Mode, executable: Executable): Runner[] {
    const spareBytes = Math.floor(PREPARED_WEIGHT_BYTES / laneCount(mode))
    return lanesOf(this.#ring, mode).map(
      (lane) => new Runner(this.#ring, lane, executable, this.#contract.keyElements, spareBytes),
    )
  }
}
