import { checkInteger, invalidArgument } from '../../runtime/arguments.js'
import { equalArrays } from '../../runtime/bytes.js'
import { CipherloomError } from '../../runtime/errors.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import type { Pair } from '../rlwe/ring.js'
import { RELINEARIZATION } from '../rlwe/switching-keys.js'
import { type Committee, violation } from './committee.js'
import { Dealer } from './dealings.js'
import { type DecryptionOptions, JointKey, type Round, type Target } from './joint-key.js'
import { PUBLIC_KEY, readCommitments, sumReveals } from './key-messages.js'
import { KeyShare } from './key-share.js'
import { type PartyState, readState, writeState } from './party-state.js'

export interface Reveal {
  /** For everyone. */
  readonly message: Uint8Array
  /** Entry j is for party j, and is sealed to it. Empty where all parties must decrypt. */
  readonly dealings: Uint8Array[]
}

/**
 * One holder of a joint key. Call `commit`, `reveal` and `confirm` in turn, each with what all
 * parties sent before. Save `toBytes()` after each call, before you send what it gave.
 */
export class Party<Encrypted> {
  readonly index: number
  readonly #committee: Committee
  readonly #targetOf: (encrypted: Encrypted) => Target
  readonly #secret: KeyShare
  readonly #dealer: Dealer
  #live: PartyState | undefined
  #revealed: Uint8Array | undefined
  #key: JointKey | undefined

  /** @internal A new party from its index, or a saved one. */
  constructor(
    committee: Committee,
    targetOf: (encrypted: Encrypted) => Target,
    from: { index: unknown } | { saved: unknown },
  ) {
    const state =
      'saved' in from
        ? readState(committee, from.saved)
        : {
            index: checkInteger(from.index, 'The index', 0, committee.parties - 1),
            seed: randomBytes(SEED_BYTES),
            answered: [],
          }
    this.index = state.index
    this.#committee = committee
    this.#targetOf = targetOf
    this.#live = state
    this.#secret = new KeyShare(committee, state.seed)
    this.#dealer = new Dealer(committee, state.index, this.#secret)
  }

  /** Binds this party to its keys, so that the last to speak can't cancel the others'. */
  commit(): Uint8Array {
    const committee = this.#committee
    const digest = committee.hash('commitment', this.#revealMessage())
    const transport = committee.deals ? this.#dealer.transportKeys() : undefined
    transport?.secretKey.fill(0)
    return committee.write('key commitment', this.index, (body) =>
      body.bytes(digest).block(transport?.publicKey ?? new Uint8Array()),
    )
  }

  async reveal(commitments: readonly Uint8Array[]): Promise<Reveal> {
    const [committee, state] = [this.#committee, this.#state]
    const found = readCommitments(committee, commitments)
    const own = committee.readEach('key commitment', commitments)[this.index].bytes
    if (!equalArrays(own, this.commit()))
      throw violation(`The commitment of party ${this.index} is not the one that it made.`)
    state.pinned ??= { keyId: found.keyId, digests: found.digests }
    if (!equalArrays(state.pinned.keyId, found.keyId))
      throw violation(
        'The commitments have changed since this party revealed its keys. Start again with new parties.',
      )
    return {
      message: this.#revealMessage().slice(),
      dealings: committee.deals ? await this.#dealer.deal(found) : [],
    }
  }

  /** `dealings` are those for this party. The result is for everyone. */
  async confirm(
    reveals: readonly Uint8Array[],
    dealings: readonly Uint8Array[] = [],
  ): Promise<Uint8Array> {
    const [committee, state] = [this.#committee, this.#state]
    if (!state.pinned) throw invalidArgument('Call reveal before confirm.')
    const { keyId, digests } = state.pinned
    const sums = sumReveals(committee, digests, reveals)
    const holding =
      committee.deals && !state.joined ? await this.#dealer.receive(keyId, dealings) : undefined
    // The party may have been wiped meanwhile.
    this.#state.joined ??= { publicSum: sums.get(PUBLIC_KEY) as Uint8Array, holding }
    const first = sums.get(RELINEARIZATION)
    const second = first ? this.#secret.finishRelinearization(first) : new Uint8Array()
    return committee.write('key confirmation', this.index, (body) =>
      body.bytes(keyId).bytes(second),
    )
  }

  /**
   * Agrees to decrypt this, so check first how it was computed. Asking again gives the same bytes,
   * and asking for the same round with other parties is refused.
   */
  decryptionShare(encrypted: Encrypted, options: DecryptionOptions = {}): Uint8Array {
    const { answered } = this.#state
    const target = this.#targetOf(encrypted)
    const round = this.key.round(target, options)
    const { number, members, name, tag } = round
    if (!members.includes(this.index))
      throw invalidArgument(`Party ${this.index} is not among those who decrypt.`)
    const earlier = answered.find((each) => equalArrays(each.name, name))
    if (earlier && !equalArrays(earlier.tag, tag))
      throw violation(
        `Party ${this.index} has given its share of round ${number} to other parties. Use the next round.`,
      )
    if (!earlier) answered.push({ name, tag })
    const shares = target.parts.map(({ floodBits }, at) => this.#share(round, at, floodBits))
    return this.#committee.write('decryption share', this.index, (body) => {
      body.u16(number).i32Array(Int32Array.from(members)).bytes(tag)
      for (const part of target.encode(shares, this.#secret.derive('encoding', tag)))
        body.bytes(part)
    })
  }

  /** As secret as a key. Load it with `loadParty`. */
  toBytes(): Uint8Array {
    return writeState(this.#committee, this.#state)
  }

  /** Overwrites the secrets in memory. Any later use throws. */
  wipe(): void {
    const { share, pairSeeds = [] } = this.#live?.joined?.holding ?? {}
    for (const secret of [this.#live?.seed, share, ...pairSeeds]) secret?.fill(0)
    this.#secret.wipe()
    this.#live = undefined
  }

  /** @internal */
  get key(): JointKey {
    const { pinned, joined } = this.#state
    if (!pinned || !joined)
      throw invalidArgument('This party has no joint key yet. Call confirm first.')
    this.#key ??= new JointKey(this.#committee, pinned.keyId, joined.publicSum)
    return this.#key
  }

  /** @internal */
  get stage(): 'new' | 'revealed' | 'confirmed' {
    return this.#state.joined ? 'confirmed' : this.#state.pinned ? 'revealed' : 'new'
  }

  get #state(): PartyState {
    if (this.#live) return this.#live
    throw new CipherloomError('KEY_RETIRED', 'This party was wiped. Load a saved copy.')
  }

  #revealMessage(): Uint8Array {
    const committee = this.#committee
    const { index } = this.#state
    this.#revealed ??= committee.write('key reveal', index, (body) => {
      for (const element of [PUBLIC_KEY, ...committee.elements])
        body.bytes(this.#secret.contribution(element))
    })
    return this.#revealed
  }

  #share({ pairs, members, tag }: Round, at: number, floodBits: number): Pair {
    const committee = this.#committee
    const { ring } = committee
    const { level, words } = pairs[at]
    const holding = this.#state.joined?.holding
    const key = holding?.share ?? this.#secret.deal(1, 1, this.key.id)[0]
    const sharers = holding ? members : []
    return ring.compute(level, (frame, out) => {
      const secret = (bytes: Uint8Array) => frame.copyIn(bytes, 'secret')
      frame.words(out, words.length).fill(0)
      frame.wasm.threshold_share(
        out,
        frame.use(ring),
        level,
        frame.copyIn(words),
        secret(key),
        this.index,
        frame.copyIn(Int32Array.from(sharers)),
        sharers.length,
        floodBits,
        secret(this.#secret.derive('flood', tag, at)),
      )
      if (!holding) key.fill(0)
      holding?.pairSeeds.forEach((seed, other) => {
        if (other === this.index || !members.includes(other)) return
        const pad = secret(committee.hash('pad', seed, tag, at))
        frame.wasm.threshold_pad(out, frame.use(ring), level, pad, Number(other < this.index))
      })
    })
  }
}
