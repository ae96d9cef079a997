// A study's server is a board with a slot for each message, which can be filled once.
import { type ByteReader, ByteWriter, equalArrays, utf8 } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { seal, unseal } from '../../../runtime/wire.js'
import { violation } from '../../../schemes/threshold/committee.js'
import { type KeyPair, PUBLIC_KEY_BYTES, SIGNATURE_BYTES, sign, verify } from './web-crypto.js'

/** Messages store the index. */
const TOPICS = [
  'enrolment',
  'reveal',
  'dealing',
  'input',
  'list',
  'endorsement',
  'ready',
  'share',
] as const
export type Topic = (typeof TOPICS)[number]

/** Of decryption. The floods are wide enough for all of them together. */
export const MOST_ROUNDS = 32
export const MOST_MESSAGE_BYTES = 32 * 2 ** 20

export interface Slot {
  readonly topic: Topic
  readonly party: number
  /** A dealing's recipient, or a round of decryption. */
  readonly detail?: number
}

export interface Message extends Slot {
  /** It starts with the roster's digest or, in an enrolment, the party's key. The rest is encrypted. */
  readonly payload: Uint8Array
  /** Throws unless this key signed it. */
  checkSigner(publicKey: Uint8Array): Promise<void>
}

/** All parties compete for the one slot of the list. */
export function nameOf({ topic, party, detail = 0 }: Slot): string {
  return topic === 'list' ? topic : `${topic}-${party}-${detail}`
}

export const signingKeyIn = (enrolment: Message): Uint8Array =>
  enrolment.payload.slice(0, PUBLIC_KEY_BYTES)

export async function writeMessage(
  core: Core,
  studyId: string,
  slot: Slot,
  payload: Uint8Array,
  key: KeyPair,
): Promise<Uint8Array> {
  const identity = utf8(studyId)
  const writer = new ByteWriter()
    .bytes(identity)
    .u8(TOPICS.indexOf(slot.topic))
    .u16(slot.party)
    .u16(slot.detail ?? 0)
  const signed = writer.block(payload).finish()
  const signature = await sign(key, signed)
  return seal(core, 'study message', identity, (body) =>
    body.bytes(signed.subarray(identity.length)).bytes(signature),
  )
}

export function readMessage(
  core: Core,
  studyId: string,
  parties: number,
  bytes: Uint8Array,
): Message {
  const envelope = unseal(core, bytes, 'study message')
  const { identity } = envelope
  const body: ByteReader = envelope.body
  if (!equalArrays(identity, utf8(studyId))) throw violation('A message belongs to another study.')
  const [topic, party, detail] = [TOPICS[body.u8()], body.u16(), body.u16()]
  const details = { dealing: parties, ready: MOST_ROUNDS, share: MOST_ROUNDS }[topic as string] ?? 1
  body.expect(topic !== undefined && party < parties && detail < details, 'its slot is unknown')
  const [payload, signature] = [body.block(), body.view(SIGNATURE_BYTES)]
  body.end()
  // The identity and the body lie one after the other.
  const signed = bytes.subarray(
    identity.byteOffset - bytes.byteOffset,
    signature.byteOffset - bytes.byteOffset,
  )
  const checkSigner = async (publicKey: Uint8Array) => {
    if (await verify(publicKey, signature, signed)) return
    throw violation(`The ${topic} of party number ${party + 1} is not signed by that party.`)
  }
  return { topic, party, detail, payload, checkSigner }
}
