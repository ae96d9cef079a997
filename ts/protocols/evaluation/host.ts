import type { Executable } from '../../compiler/executable.js'
import { ByteWriter, damaged } from '../../runtime/bytes.js'
import type { Core, Frame } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import type { ServiceHost, Session, Share, Team } from '../../runtime/service.js'
import { type Place, rangeOf, together } from '../../runtime/shares.js'
import { Ring } from '../../schemes/rlwe/ring.js'
import type { Contract } from './contract.js'
import { lanesOf } from './lanes.js'
import {
  FIRST_BATCH_LAYOUT,
  laneBytes,
  openRequest,
  PACKED_LAYOUT,
  requestBytes,
  writeReply,
} from './messages.js'
import { laneCount, type Mode } from './mode.js'
import { Runner } from './runner.js'
import type { Programs } from './service-file.js'
import { readSessionKeys, type SessionKeys, sessionKeyBytes } from './session-keys.js'
import { chop, Stage } from './stages.js'

/** Weights beyond this, over all lanes, are prepared again on each run. */
const PREPARED_WEIGHT_BYTES = 96 * 2 ** 20

/** The first byte of a share says what it is a share of. */
const [WHOLE_LANES, PACKED_LANE, FIRST_BATCH_LANE] = [0, 1, 2]

/** The server's side of the protocol. */
export class EvaluationHost implements ServiceHost {
  readonly limits: ServiceHost['limits']
  readonly #contract: Contract
  readonly #ring: Ring
  readonly #packedLanes: readonly Stage[]
  readonly #batchLanes: readonly Stage[]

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
    this.#packedLanes = this.#lanes(packed, programs.packed)
    this.#batchLanes = batch && programs.batch ? this.#lanes(batch, programs.batch) : []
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
    return {
      respond: (request, team) => this.#respond(request, keys, team),
      assist: (share) => this.#assist(share, keys),
      close: keys.evict,
    }
  }

  async #respond(request: Uint8Array, keys: SessionKeys, team?: Team): Promise<Uint8Array> {
    const ring = this.#ring
    const { packed, batch } = this.#contract
    const { requestId, body } = openRequest(ring.core, this.#contract, keys.id, request)
    const layout = body.u8()
    const batchLane = layout - FIRST_BATCH_LAYOUT
    if (batchLane >= this.#batchLanes.length) throw damaged('request', 'its layout is unknown')
    const [mode, lanes, label] =
      batch && layout !== PACKED_LAYOUT
        ? [batch, [this.#batchLanes[batchLane]], FIRST_BATCH_LANE + batchLane]
        : [packed, this.#packedLanes, PACKED_LANE]
    const given = lanes.map(() => body.view(laneBytes(ring.parameters, mode)))
    body.end()
    // A batch rotates nothing, and has better use for the keys' memory.
    if (mode === batch) keys.evict()
    const replies =
      lanes.length > 1
        ? await this.#runApart(given, keys, team)
        : [await this.#runCut(mode, lanes[0], label, given[0], keys, team)]
    return writeReply(ring.core, this.#contract, requestId, replies)
  }

  /** Each thread takes whole lanes. */
  async #runApart(given: Uint8Array[], keys: SessionKeys, team?: Team): Promise<Uint8Array[]> {
    const workMs = given.length * this.#packedLanes[0].workMs
    const count = (await team?.recruit(given.length, workMs)) ?? 1
    const inputsOf = (index: number) => given.slice(...rangeOf({ index, count }, given.length))
    return together(
      team,
      count,
      (index) => [Uint8Array.of(WHOLE_LANES), ...inputsOf(index)],
      (place) => this.#runLanes(place, inputsOf(0), keys),
    )
  }

  #runLanes(place: Place, given: readonly Uint8Array[], keys: SessionKeys): Uint8Array {
    const [first] = rangeOf(place, this.#packedLanes.length)
    const replies = new ByteWriter()
    for (const [at, inputs] of given.entries()) {
      const { runner } = this.#packedLanes[first + at]
      replies.bytes(
        this.#ring.core.call((frame) =>
          this.#compress(this.#contract.packed, frame, runner.run(frame, inputs, keys)),
        ),
      )
    }
    return replies.finish()
  }

  /** Each thread takes a share of the one lane's program. */
  async #runCut(
    mode: Mode,
    lane: Stage,
    label: number,
    given: Uint8Array,
    keys: SessionKeys,
    team?: Team,
  ): Promise<Uint8Array> {
    const count = await lane.recruit(team, label)
    const pieces = chop(given, given.length / mode.inputs.count)
    const inputs = { pieces, onCopied: () => team?.release?.(given) }
    return lane.run(inputs, keys, { team, count, label }, (frame, outputs) =>
      this.#compress(mode, frame, outputs),
    )
  }

  #assist({ bytes, release, ...place }: Share, keys: SessionKeys): Uint8Array {
    const [label, stage] = bytes
    if (label === WHOLE_LANES) {
      const size = laneBytes(this.#ring.parameters, this.#contract.packed)
      return this.#runLanes(place, chop(bytes.subarray(1), size), keys)
    }
    if (label >= FIRST_BATCH_LANE) keys.evict()
    const lane =
      label === PACKED_LANE ? this.#packedLanes[0] : this.#batchLanes[label - FIRST_BATCH_LANE]
    return lane.runShare(stage, place, { pieces: [bytes.subarray(2)], onCopied: release }, keys)
  }

  #compress({ outputs, replyBits }: Mode, frame: Frame, rows: Pointer): Uint8Array {
    return this.#ring.compress(frame, rows, outputs.count, outputs.level, replyBits)
  }

  #lanes(mode: Mode, executable: Executable): Stage[] {
    const ring = this.#ring
    const spareBytes = Math.floor(PREPARED_WEIGHT_BYTES / laneCount(mode))
    return lanesOf(ring, mode).map((lane) => {
      const runnerFor = (piece: Executable, hasSeeds: boolean): Runner =>
        new Runner(ring, lane, piece, this.#contract.keyElements, spareBytes, hasSeeds)
      return new Stage({ ring, runnerFor }, executable)
    })
  }
}
