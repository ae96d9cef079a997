import { utf8 } from '../../runtime/bytes.js'
import { checkReachOptions, type ReachOptions } from '../../runtime/connect-options.js'
import { CipherloomError } from '../../runtime/errors.js'
import { loadCore } from '../../runtime/load-core.js'
import { randomBytes } from '../../runtime/random.js'
import { parseHttpUrl } from '../../runtime/transport.js'
import { idOf } from '../../runtime/web-crypto.js'
import { Cipher } from '../cipher.js'
import { BoardClient } from './board/client.js'
import { DEFINITION_LABEL, MOST_RECORD_BYTES, writeRecord } from './board/record.js'
import { generateKeyPair } from './board/web-crypto.js'
import { STUDY_KEY_BYTES, writeInvitation } from './invitation.js'
import { checkStudy, type StudyDefinition } from './study/definition.js'

export interface CreateOptions extends ReachOptions {
  /** The address of a study page that the links should open, in place of the server's own. */
  readonly page?: string | URL
}

/** Gives one secret link for each party, in order. They are kept nowhere else. */
export async function createStudy(
  server: string | URL,
  definition: StudyDefinition,
  options: CreateOptions = {},
): Promise<{ invitations: string[] }> {
  checkReachOptions(options, 'createStudy', ['page'])
  const { origin, pathname } = parseHttpUrl(server, 'such as http://localhost:8080')
  const studies = `${origin}${pathname.replace(/(\/studies)?\/*$/, '')}/studies`
  const page = options.page === undefined ? undefined : parseHttpUrl(options.page, 'for the page')
  const study = checkStudy(definition)

  const studyKey = randomBytes(STUDY_KEY_BYTES)
  const keys = await Promise.all(study.names.map(generateKeyPair))
  const record = writeRecord(await loadCore(), {
    invitationKeys: keys.map(({ publicKey }) => publicKey),
    definition: await new Cipher(studyKey).encrypt(utf8(JSON.stringify(study)), DEFINITION_LABEL),
  })
  if (record.length > MOST_RECORD_BYTES)
    throw new CipherloomError(
      'LIMIT_EXCEEDED',
      "The study's definition is over the limit of 8 MiB. Use fewer or shorter names.",
    )
  await new BoardClient(studies, options).create(record).catch((cause) => {
    if (cause?.code !== 'NOT_FOUND') throw cause
    const message = `No server takes studies at ${studies}. Give the server's address without a service's name, such as ${origin}.`
    throw new CipherloomError('NOT_FOUND', message, { cause })
  })
  const studyId = await idOf(record)
  const address = `${studies}/${studyId}`
  return {
    invitations: keys.map(({ secret }, index) =>
      writeInvitation({ address, studyId, index, secret, studyKey }, page),
    ),
  }
}
