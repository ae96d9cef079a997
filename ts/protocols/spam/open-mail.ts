// From a stored mail to its text and verdict. A bad mail gets a `problem`, and holds up no other.
import { equalArrays } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError, type ErrorCode } from '../../runtime/errors.js'
import { load } from '../../schemes/kem/load.js'
import { open } from '../../schemes/kem/sealing.js'
import { type Content, readContent } from './content.js'
import { type Verdict, verdictOf } from './filter/filter.js'
import { wordsOf } from './filter/words.js'
import type { Manifest } from './manifest.js'
import {
  checkRegistration,
  digestOfQuery,
  readRegistration,
  readScoredMail,
  type ScoredMail,
  SEALING_KEM,
} from './messages.js'
import type { RecipientKeys } from './recipient-keys.js'

/** These say nothing of the mail, which may open elsewhere. */
const OWN_FAULTS: readonly ErrorCode[] = ['UNSUPPORTED_PLATFORM', 'OUT_OF_MEMORY']

export interface ReceivedMail extends Omit<Verdict, 'score' | 'label'> {
  readonly id: string
  readonly text: string
  /** The bytes that were sent, if they were a file. */
  readonly file?: Uint8Array
  /** Both are null if there is a `problem`, and `spam` is then true. */
  readonly score: number | null
  readonly label: string | null
  readonly problem?: string
}

export async function openMail(
  core: Core,
  keys: RecipientKeys,
  manifest: Manifest,
  id: string,
  stored: Uint8Array,
): Promise<ReceivedMail> {
  let body: Pick<ReceivedMail, 'text' | 'file'> = { text: '' }
  try {
    const mail = readScoredMail(core, manifest, stored)
    const opened = await open(await load(SEALING_KEM), keys.sealingKey, mail.sealed)
    const { seed, ...content } = await readContent(opened)
    body = content
    const scores = scoresOf(core, keys, manifest, mail, { seed, text: content.text })
    return { id, ...body, ...verdictOf(manifest.labels, scores) }
  } catch (error) {
    if (!(error instanceof CipherloomError) || OWN_FAULTS.includes(error.code)) throw error
    return { id, ...body, score: null, label: null, spam: true, problem: error.message }
  }
}

function scoresOf(
  core: Core,
  keys: RecipientKeys,
  manifest: Manifest,
  mail: ScoredMail,
  { seed, text }: Content,
): number[] {
  const [registration, words] = [readRegistration(core, keys.registration), wordsOf(text)]
  checkRegistration(manifest, registration)
  // This comes before the secret key is used, so no sender can have it decrypt a crafted query.
  const query = manifest.method.encrypt(registration.scoringKey, words, seed)
  if (!equalArrays(digestOfQuery(core, query), mail.queryDigest))
    throw new CipherloomError(
      'PROTOCOL_VIOLATION',
      "The words that were scored are not this mail's.",
    )
  if (keys.isRetired)
    throw new CipherloomError(
      'KEY_RETIRED',
      'The server once sent a forged score, so no more are opened. Make a new address.',
    )
  try {
    return manifest.method.decrypt(keys.scoringKey, mail.reply, words)
  } catch (error) {
    keys.isRetired =
      error instanceof CipherloomError && ['DECRYPTION_FAILED', 'KEY_RETIRED'].includes(error.code)
    throw error
  }
}
