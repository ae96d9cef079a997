// The server's half. It keeps strangers off the board, but the parties check everything again.
import type { Core } from '../../../runtime/core.js'
import type { BoardRules } from '../../../runtime/service.js'
import { idOf } from '../../../runtime/web-crypto.js'
import { violation } from '../../../schemes/threshold/committee.js'
import { MOST_MESSAGE_BYTES, nameOf, readMessage, signingKeyIn } from './messages.js'
import { MOST_RECORD_BYTES, readRecord } from './record.js'

export function boardRules(core: Core): BoardRules {
  return {
    limits: { recordBytes: MOST_RECORD_BYTES, messageBytes: MOST_MESSAGE_BYTES },
    idOf(record) {
      readRecord(core, record)
      return idOf(record)
    },
    async slotFor({ id, record, read }, bytes) {
      const { invitationKeys } = readRecord(core, record)
      const message = readMessage(core, id, invitationKeys.length, bytes)
      const { topic, party } = message
      if (topic === 'enrolment') await message.checkSigner(invitationKeys[party])
      else {
        const enrolment = await read(nameOf({ topic: 'enrolment', party }))
        if (!enrolment) throw violation(`Party number ${party + 1} has not enrolled.`)
        await message.checkSigner(
          signingKeyIn(readMessage(core, id, invitationKeys.length, enrolment)),
        )
      }
      return nameOf(message)
    },
  }
}
