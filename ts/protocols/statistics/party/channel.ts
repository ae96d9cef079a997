// A participant's view of the board. Nothing leaves here unchecked, and nothing is sent in the clear.
import { base64Url } from '../../../runtime/base64.js'
import { ByteWriter } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { violation } from '../../../schemes/threshold/committee.js'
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
import { Cipher, PUBLIC_KEY_BYTES, type SigningKey } from '../board/web-crypto.js'
import type { Invitation } from '../invitation.js'
import type { Roster } from './state.js'

export interface Enrolment {
  readonly signingKey: Uint8Array
  readonly commitment: Uint8Array
}

/** Browsers open no more connections to one server than this. */
const AT_ONCE = 6

/** Gives the results in order, a few at a time, so that the caller needn't hold them all. */
export async function* inBatches<Item, Result>(
  items: readonly Item[],
  job: (item: Item) => Promise<Result>,
): AsyncGenerator<Result[]> {
  for (let at = 0; at < items.length; at += AT_ONCE)
    yield await Promise.all(items.slice(at, at + AT_ONCE).map(job))
}

export async function forAll<Item, Result>(
  items: readonly Item[],
  job: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  for await (const batch of inBatches(items, job)) results.push(...batch)
  return results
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

  /** The parties whose message is there, earliest first. */
  senders(topic: Topic, detail?: number): number[] {
    const places = this.#invitationKeys.map(
      (_, party) => this.#filled.get(nameOf({ topic, party, detail })) ?? -1,
    )
    return [...places.keys()]
      .filter((party) => places[party] >= 0)
      .sort((x, y) => places[x] - places[y])
  }

  async enrol({ signingKey, commitment }: Enrolment): Promise<void> {
    const { index, secret } = this.#invitation
    const slot = { topic: 'enrolment', party: index } as const
    const payload = new ByteWriter()
      .bytes(signingKey)
      .bytes(await this.#cipher.encrypt(labelOf(slot), commitment))
    await this.#post(slot, payload.finish(), { secret, publicKey: this.#invitationKeys[index] })
  }

  async readEnrolment(party: number): Promise<Enrolment> {
    const message = await this.#fetch({ topic: 'enrolment', party })
    await message.checkSigner(this.#invitationKeys[party])
    return {
      signingKey: signingKeyIn(message),
      commitment: await this.#open(message, message.payload.subarray(PUBLIC_KEY_BYTES)),
    }
  }

  async write(slot: Slot, plain: Uint8Array, roster: Roster, key: SigningKey): Promise<void> {
    await this.#post(slot, await this.#cipher.encrypt(labelOf(slot, roster), plain), key)
  }

  async read(slot: Slot, roster: Roster): Promise<Uint8Array> {
    const message = await this.#fetch(slot)
    await message.checkSigner(roster.signingKeys[message.party])
    return this.#open(message, message.payload, roster)
  }

  async #post(slot: Slot, payload: Uint8Array, key: SigningKey): Promise<void> {
    await this.#board.write(
      await writeMessage(this.#core, this.#invitation.studyId, slot, payload, key),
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

  async #open(message: Message, encrypted: Uint8Array, roster?: Roster): Promise<Uint8Array> {
    const plain = await this.#cipher.decrypt(labelOf(message, roster), encrypted)
    if (plain) return plain
    throw violation(
      `The ${message.topic} of party number ${message.party + 1} is for another roster. Compare your fingerprints.`,
    )
  }
}

/** Parties that were shown different rosters can't read each other. */
function labelOf({ topic, party, detail = 0 }: Slot, roster?: Roster): string {
  return [topic, party, detail, base64Url(roster?.digest ?? new Uint8Array())].join(' ')
}
