// What anyone can do with a joint key: encrypt, start a round of decryption, and finish it.
import { checkArray, checkInteger, checkOptions, invalidArgument } from '../../runtime/arguments.js'
import { type ByteReader, ByteWriter, equalArrays } from '../../runtime/bytes.js'
import { CipherloomError } from '../../runtime/errors.js'
import { HASH_BYTES } from '../../runtime/hash.js'
import { checkSameKey, type KeyId, readKeyId } from '../keys/key-id.js'
import type { Pair } from '../rlwe/ring.js'
import { RELINEARIZATION, SwitchingKeys } from '../rlwe/switching-keys.js'
import { type Committee, checkNoneMissing, violation } from './committee.js'
import {
  digitsShape,
  maskSeedOf,
  PUBLIC_KEY,
  publicKeyOf,
  readCommitments,
  sumReveals,
} from './key-messages.js'
import { bytesOf, packedSum } from './polynomials.js'

/** Everything that the parties sent to all, in any order. */
export interface Transcript {
  readonly commitments: readonly Uint8Array[]
  readonly reveals: readonly Uint8Array[]
  readonly confirmations: readonly Uint8Array[]
}

export interface DecryptionOptions {
  /** Who takes part: at least the threshold, and by default all. Each of them must answer. */
  readonly parties?: ArrayLike<number>
  /** 0 by default. After a party drops out, try others in the next round. */
  readonly round?: number
}

/** Ciphertexts that are decrypted together. */
export interface Target {
  readonly keyId: KeyId
  readonly parts: readonly { readonly pair: Pair; readonly floodBits: number }[]
  /** From a party's shares, each the c0 of a pair, and a secret seed to what it sends. */
  encode(shares: readonly Pair[], seed: Uint8Array): Uint8Array[]
}

export interface Round {
  readonly number: number
  readonly members: readonly number[]
  /** Names the target and the number, but not the members. */
  readonly name: Uint8Array
  /** Names all three. */
  readonly tag: Uint8Array
  /** The target's, rerandomized for this round alone. */
  readonly pairs: readonly Pair[]
}

const MOST_ROUNDS = 2 ** 16

export class JointKey {
  readonly committee: Committee
  readonly id: KeyId
  readonly publicPair: Pair

  /** `sum` is the packed body of the public key. */
  constructor(committee: Committee, id: KeyId, sum: Uint8Array) {
    this.committee = committee
    this.id = id
    this.publicPair = publicKeyOf(committee, sum)
  }

  static assemble(
    committee: Committee,
    transcript: Transcript,
  ): { key: JointKey; switching: SwitchingKeys } {
    checkOptions(transcript, ['commitments', 'reveals', 'confirmations'], 'jointKeys')
    const { ring, elements } = committee
    const { keyId, digests } = readCommitments(committee, transcript.commitments)
    const sums = sumReveals(committee, digests, transcript.reveals)
    const bodies = committee
      .readFromAll('key confirmation', transcript.confirmations)
      .map(({ party, body }) => {
        if (equalArrays(readKeyId(body), keyId)) return body
        throw violation(`Party ${party} saw other commitments, so it has another key. Start again.`)
      })
    const packed = elements.map((element) => {
      const sum = sums.get(element) as Uint8Array
      const shape = digitsShape(ring)
      const parts =
        element === RELINEARIZATION
          ? [sum.subarray(bytesOf(ring, shape)), packedSum(ring, shape, bodies)]
          : [maskSeedOf(committee, element), sum]
      return [element, new ByteWriter().bytes(parts[0]).bytes(parts[1]).finish()] as const
    })
    for (const body of bodies) body.end()
    return {
      key: new JointKey(committee, keyId, sums.get(PUBLIC_KEY) as Uint8Array),
      switching: SwitchingKeys.of(ring, keyId, new Map(packed)),
    }
  }

  /** Each party computes this for itself, so nobody can hand it a ciphertext of their choosing. */
  round(target: Target, options: DecryptionOptions): Round {
    const { committee } = this
    checkSameKey('the ciphertext and the joint key', target.keyId, this.id)
    checkOptions(options, ['parties', 'round'], 'decryptionShare')
    const number = checkInteger(options.round ?? 0, 'round', 0, MOST_ROUNDS - 1)
    const given = Array.from(
      checkArray(options.parties ?? committee.everyone, 'parties'),
      (party) => checkInteger(party, 'A party', 0, committee.parties - 1),
    )
    const members = [...new Set(given)].sort((x, y) => x - y)
    if (members.length < committee.threshold)
      throw invalidArgument(
        `It takes ${committee.threshold} parties to decrypt, not ${members.length}.`,
      )
    const name = committee.hash(
      'round',
      this.id,
      number,
      ...target.parts.flatMap(({ pair, floodBits }) => [pair.words, floodBits]),
    )
    const tag = committee.hash('members', name, members.join())
    const pairs = target.parts.map(({ pair }, at) => {
      const zero = committee.ring.encryptIntegers(
        this.publicPair,
        new Int32Array(),
        pair.level,
        committee.hash('rerandomize', tag, at),
      )
      return committee.ring.add(pair, zero, false)
    })
    return { number, members, name, tag, pairs }
  }

  /** The round that the shares complete, and their bodies. */
  readShares(target: Target, shares: unknown): { pairs: readonly Pair[]; bodies: ByteReader[] } {
    const received = this.committee.readEach('decryption share', shares)
    const headers = received.map(({ body }) => ({
      round: body.u16(),
      parties: body.i32Array(),
      tag: body.view(HASH_BYTES),
    }))
    if (headers.length === 0) throw invalidArgument('There are no decryption shares.')
    const { members, tag, pairs } = this.round(target, {
      round: headers[0].round,
      parties: headers[0].parties,
    })
    const stray = received.find(
      ({ party }, at) => !equalArrays(headers[at].tag, tag) || !members.includes(party),
    )
    if (stray)
      throw violation(`The share of party ${stray.party} is for another ciphertext or round.`)
    checkNoneMissing('decryption share', members, received)
    return { pairs, bodies: received.map(({ body }) => body) }
  }
}

export function sharesFailed(cause?: unknown): CipherloomError {
  return new CipherloomError(
    'DECRYPTION_FAILED',
    "The shares don't add up to a result, so a party didn't follow the protocol. Make a new joint key without it.",
    { cause },
  )
}
