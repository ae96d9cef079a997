// One participant's place in a study: its keys, what it has saved, and its line to the others.
import { invalidArgument } from '../../../runtime/arguments.js'
import { equalArrays } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { violation } from '../../../schemes/threshold/committee.js'
import { Party } from '../../../schemes/threshold/party.js'
import { planSums } from '../../../schemes/threshold/sum-plan.js'
import { Sums } from '../../../schemes/threshold/sums.js'
import { MOST_ROUNDS, type Slot, type Topic } from '../board/messages.js'
import { generateKeyPair } from '../board/web-crypto.js'
import type { Invitation } from '../invitation.js'
import { cellBits } from '../study/cells.js'
import type { Study } from '../study/definition.js'
import type { Channel } from './channel.js'
import { type Roster, readState, type State, writeState } from './state.js'
import type { StateStore } from './types.js'

interface Surroundings {
  readonly core: Core
  readonly invitation: Invitation
  readonly study: Study
  readonly channel: Channel
  readonly store: StateStore
}

export class Seat {
  readonly study: Study
  readonly index: number
  readonly channel: Channel
  readonly sums: Sums
  readonly party: Party<Uint8Array>
  readonly state: State
  readonly #surroundings: Surroundings
  /** Whether the store may be behind the state. */
  #isUnsaved = true
  /** What the store may hold, unless something else has written to it. */
  #written: Uint8Array[]

  private constructor(surroundings: Surroundings, sums: Sums, state: State, saved?: Uint8Array) {
    this.#written = saved ? [saved] : []
    this.study = surroundings.study
    this.index = surroundings.invitation.index
    this.channel = surroundings.channel
    this.sums = sums
    this.state = state
    this.#surroundings = surroundings
    const from = state.party.length > 0 ? { saved: state.party } : { index: this.index }
    this.party = new Party(
      sums.committee,
      (encrypted) => sums.target(this.party.key.id, encrypted),
      from,
    )
  }

  static async take(surroundings: Surroundings): Promise<Seat> {
    const { core, invitation, study, channel, store } = surroundings
    const bits = cellBits(study)
    const sums = new Sums(
      core,
      planSums(bits, study.parties, MOST_ROUNDS),
      study.threshold,
      invitation.studyId,
    )
    const saved = await store.load()
    const sizes = { parties: study.parties, cellCount: bits.length }
    if (saved) return new Seat(surroundings, sums, readState(core, invitation, sizes, saved), saved)
    if (channel.has({ topic: 'enrolment', party: invitation.index })) throw alreadyUsed()
    return new Seat(surroundings, sums, {
      signingKey: await generateKeyPair(),
      agreementKey: await generateKeyPair(),
      party: new Uint8Array(),
    })
  }

  get everyone(): number[] {
    return this.sums.committee.everyone
  }

  get roster(): Roster {
    if (this.state.roster) return this.state.roster
    throw invalidArgument('Not all parties have enrolled yet.')
  }

  /** Those of `parties` whose message isn't there yet. */
  missing(topic: Topic, detail?: number, parties: readonly number[] = this.everyone): number[] {
    return parties.filter((party) => !this.channel.has({ topic, party, detail }))
  }

  /** Changes the state and saves it, together with the share of the key. */
  async save(changes: Partial<State> = {}): Promise<void> {
    const { core, invitation, store } = this.#surroundings
    const stored = await store.load()
    if (stored && !this.#written.some((bytes) => equalArrays(bytes, stored)))
      throw invalidArgument(
        "This party's state was changed from another tab or process. Join again, in one place.",
      )
    Object.assign(this.state, changes)
    // The board keeps the inputs for good, and a share that is gone can't be stolen.
    this.state.party = this.state.totals ? new Uint8Array() : this.party.toBytes()
    const bytes = writeState(core, invitation, this.state)
    this.#isUnsaved = true
    this.#written.push(bytes)
    await store.save(bytes)
    this.#written = [bytes]
    this.#isUnsaved = false
  }

  /** Nothing is sent that the store doesn't know the reason for. */
  async ensureSaved(): Promise<void> {
    if (this.#isUnsaved) await this.save()
  }

  /** Fills a slot of its own, unless an earlier visit did. */
  async send(
    topic: Topic,
    detail: number | undefined,
    make: () => Uint8Array | Promise<Uint8Array>,
  ): Promise<void> {
    const slot = { topic, party: this.index, detail }
    if (this.channel.has(slot)) return
    const plain = await make()
    await this.ensureSaved()
    await this.fill(slot, () => this.channel.write(slot, plain, this.roster, this.state.signingKey))
  }

  /** The slot may have been filled meanwhile, as by a request whose answer was lost. */
  async fill(slot: Slot, write: () => Promise<void>): Promise<void> {
    await write().catch(async (error) => {
      if (error?.code !== 'PROTOCOL_VIOLATION') throw error
      await this.channel.refresh()
      if (!this.channel.has(slot)) throw error
    })
  }

  read(topic: Topic, party: number, detail?: number): Promise<Uint8Array> {
    return this.channel.read({ topic, party, detail }, this.roster)
  }
}

export function alreadyUsed(): Error {
  return violation(
    'This invitation has been used. Go on where you used it, or restore its backup. If it was not you, tell the others not to submit.',
  )
}
