// What the server is given to start a study. The study's id is its hash, so it can't be changed.
import type { ByteReader } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { seal, unseal } from '../../../runtime/wire.js'
import { MOST_PARTIES } from '../../../schemes/threshold/committee.js'
import { PUBLIC_KEY_BYTES } from './web-crypto.js'

export const MOST_RECORD_BYTES = 8 * 2 ** 20
export const DEFINITION_LABEL = 'definition'

interface StudyRecord {
  /** For each party, the key that its enrolment must be signed with. */
  readonly invitationKeys: readonly Uint8Array[]
  /** Encrypted JSON. */
  readonly definition: Uint8Array
}

export function writeRecord(core: Core, { invitationKeys, definition }: StudyRecord): Uint8Array {
  return seal(core, 'study', new Uint8Array(), (body) =>
    body.list(invitationKeys, (key) => body.bytes(key)).block(definition),
  )
}

export function readRecord(core: Core, bytes: Uint8Array): StudyRecord {
  const body: ByteReader = unseal(core, bytes, 'study').body
  const invitationKeys = body.list(() => body.view(PUBLIC_KEY_BYTES))
  body.expect(
    invitationKeys.length >= 2 && invitationKeys.length <= MOST_PARTIES,
    'its number of parties is out of range',
  )
  const definition = body.block()
  body.end()
  return { invitationKeys, definition }
}
