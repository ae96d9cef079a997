// A participant's view of the board. Nothing leaves here unchecked, and nothing is sent in the clear.
import { ByteWriter, equalArrays } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { violation } from '../../../schemes/threshold/committee.js'
import { Cipher } from '../../cipher.js'
import type { BoardClient } from '../board/client.js'
import {
  type Message,
  nameOf,
  readMessage,
  type Slot,
  signingKeyIn,
  type Topic,
  writeMessage,
} from '../board/messages.js'
import { type KeyPair, PUBLIC_KEY_BYTES } from '../board/web-crypto.js'
import type { Invitation } from '../invitation.js'
import type { Roster } from './state.js'

interface Enrolment {
  readonly signingKey: Uint8Array
  readonly agreementKey: Uint8Array
  readonly commitment: Uint8Array
}

export class Channel {
  readonly #core: Core
  readonly #board: BoardClient
  readonly #invitation: Invitation
  readonly #invitationKeys: readonly Uint8Array[]
  readonly #cipher: Cipher
  /** Each filled slot's place in the order of filling. */
  readonly #filled = new Map<string, number>()

  constructor(
    core: Core,
    board: BoardClient,
    invitation: Invitation,
    invitationKeys: readonly Uint8Array[],
  ) {
    this.#core = core
    this.#board = board
    this.#invitation = invitation
    this.#invitationKeys = invitationKeys
    this.#cipher = new Cipher(invitation.studyKey)
  }

  async refresh(): Promise<void> {
    for (const slot of await this.#board.slots(this.#filled.size))
      this.#filled.set(slot, this.#filled.size)
  }

  has(slot: Slot): boolean {
    return this.#filled.has(nameOf(slot))
  }

  /** In the order of filling; infinite while the slot is empty. */
  placeOf(slot: Slot): number {
    return this.#filled.get(nameOf(slot)) ?? Number.POSITIVE_INFINITY
  }

  /** The parties whose message is there, earliest first. */
  senders(topic: Topic, detail?: number): number[] {
    const places = this.#invitationKeys.map((_, party) => this.placeOf({ topic, party, detail }))
    return [...places.keys()]
      .filter((party) => Number.isFinite(places[party]))
      .sort((x, y) => places[x] - places[y])
  }

  async enrol({ signingKey, agreementKey, commitment }: Enrolment): Promise<void> {
    const { index, secret } = this.#invitation
    const plain = new ByteWriter().bytes(agreementKey).bytes(commitment).finish()
    await this.#post({ topic: 'enrolment', party: index }, signingKey, plain, {
      secret,
      publicKey: this.#invitationKeys[index],
    })
  }

  async readEnrolment(party: number): Promise<Enrolment> {
    const message = await this.#fetch({ topic: 'enrolment', party })
    await message.checkSigner(this.#invitationKeys[party])
    const plain = await this.#open(message, PUBLIC_KEY_BYTES)
    return {
      signingKey: signingKeyIn(message),
      agreementKey: plain.slice(0, PUBLIC_KEY_BYTES),
      commitment: plain.subarray(PUBLIC_KEY_BYTES),
    }
  }

  write(slot: Slot, plain: Uint8Array, roster: Roster, key: KeyPair): Promise<void> {
    return this.#post(slot, roster.digest, plain, key)
  }

  async read(slot: Slot, { signingKeys, digest }: Roster): Promise<Uint8Array> {
    const message = await this.#fetch(slot)
    await message.checkSigner(signingKeys[message.party])
    if (equalArrays(message.payload.subarray(0, digest.length), digest))
      return this.#open(message, digest.length)
    throw violation(
      `Party number ${message.party + 1} was shown another roster. Compare your fingerprints.`,
    )
  }

  async #post(slot: Slot, clear: Uint8Array, plain: Uint8Array, key: KeyPair): Promise<void> {
    const payload = new ByteWriter()
      .bytes(clear)
      .bytes(await this.#cipher.encrypt(plain, nameOf(slot)))
    await this.#board.write(
      await writeMessage(this.#core, this.#invitation.studyId, slot, payload.finish(), key),
    )
  }

  async #fetch(slot: Slot): Promise<Message> {
    const name = nameOf(slot)
    const message = readMessage(
      this.#core,
      this.#invitation.studyId,
      this.#invitationKeys.length,
      await this.#board.read(name),
    )
    if (nameOf(message) === name) return message
    throw violation(
      `The server sent another message in place of the ${slot.topic} of party number ${slot.party + 1}.`,
    )
  }

  async #open(message: Message, clearBytes: number): Promise<Uint8Array> {
    const plain = await this.#cipher.decrypt(message.payload.subarray(clearBytes), nameOf(message))
    if (plain) return plain
    throw violation(
      `The ${message.topic} of party number ${message.party + 1} is not under the study's key.`,
    )
  }
}
