import { checkInteger, checkOptionalFunction, invalidArgument } from '../../runtime/arguments.js'
import { damaged, textOf } from '../../runtime/bytes.js'
import { checkCallOptions } from '../../runtime/connect-options.js'
import { loadCore } from '../../runtime/load-core.js'
import { unlessAborted } from '../../runtime/retry.js'
import { idOf } from '../../runtime/web-crypto.js'
import { violation } from '../../schemes/threshold/committee.js'
import { Cipher } from '../cipher.js'
import { BoardClient } from './board/client.js'
import { DEFINITION_LABEL, readRecord } from './board/record.js'
import { sign, verify } from './board/web-crypto.js'
import { readInvitation } from './invitation.js'
import { Channel } from './party/channel.js'
import { SeatedParticipant } from './party/participant.js'
import { Seat } from './party/seat.js'
import type { JoinOptions, Participant } from './party/types.js'
import { checkStudy, type Study } from './study/definition.js'

const DEFAULT_PATIENCE_MS = 30_000

/** Opens an invitation, or takes up what the store holds. Nothing is sent until `advance`. */
export async function join(link: string | URL, options: JoinOptions): Promise<Participant> {
  checkCallOptions(options, 'join', ['store', 'patienceMs', 'fetch'])
  checkOptionalFunction(options.fetch, 'fetch')
  const { store, signal } = options
  if (typeof store?.load !== 'function' || typeof store.save !== 'function')
    throw invalidArgument(
      "join needs a store with load and save, to keep this party's keys between visits.",
    )
  const patienceMs = checkInteger(
    options.patienceMs ?? DEFAULT_PATIENCE_MS,
    'patienceMs',
    0,
    Number.MAX_SAFE_INTEGER,
  )
  const invitation = readInvitation(link)
  const board = new BoardClient(invitation.address, { fetch: options.fetch })
  const [core, record] = await Promise.all([loadCore(), unlessAborted(board.record(), signal)])
  if ((await idOf(record)) !== invitation.studyId)
    throw violation('The server sent another study than the invitation names.')

  const { invitationKeys, definition } = readRecord(core, record)
  const text = await new Cipher(invitation.studyKey).decrypt(definition, DEFINITION_LABEL)
  if (!text || !(await belongTogether(invitation.secret, invitationKeys[invitation.index])))
    throw invalidArgument(
      "The invitation's secret is not one of this study's. Copy the link again.",
    )
  const study = parseStudy(text, invitationKeys.length)
  const channel = new Channel(core, board, invitation, invitationKeys)
  await unlessAborted(channel.refresh(), signal)
  return new SeatedParticipant(
    await Seat.take({ core, invitation, study, channel, store }),
    patienceMs,
  )
}

async function belongTogether(secret: Uint8Array, publicKey: Uint8Array): Promise<boolean> {
  const sample = new Uint8Array(1)
  const signature = await sign({ secret, publicKey }, sample).catch(() => undefined)
  return signature !== undefined && verify(publicKey, signature, sample)
}

function parseStudy(text: Uint8Array, invitations: number): Study {
  try {
    const study = checkStudy(JSON.parse(textOf(text)))
    if (study.parties === invitations) return study
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error
  }
  throw damaged('study', "its definition doesn't fit its invitations")
}
