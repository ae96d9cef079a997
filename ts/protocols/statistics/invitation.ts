// An invitation is SERVER/studies/ID#SECRET. Browsers never send what follows the #.
import { invalidArgument } from '../../runtime/arguments.js'
import { base64Url, fromBase64Url } from '../../runtime/base64.js'
import { ByteReader, ByteWriter } from '../../runtime/bytes.js'
import { SCALAR_BYTES } from './board/web-crypto.js'

export const STUDY_KEY_BYTES = 32

export interface Invitation {
  /** Without the secret. */
  readonly address: string
  readonly studyId: string
  readonly index: number
  /** Signs this party's enrolment, and nothing else. */
  readonly secret: Uint8Array
  /** The same for all parties. */
  readonly studyKey: Uint8Array
}

const MOST_LENGTH = 4096
const FORM = /(https?:\/\/[^\s#?]+\/studies\/([\w-]{43}))\/?#([\w-]{88})(?![\w-])/

/** With `page`, the link opens a study page that is hosted there. */
export function writeInvitation(
  { address, index, secret, studyKey }: Invitation,
  page?: URL,
): string {
  const link = `${address}#${base64Url(new ByteWriter().u16(index).bytes(secret).bytes(studyKey).finish())}`
  return page ? new URL(`#${encodeURIComponent(link)}`, page).href : link
}

export function readInvitation(given: unknown): Invitation {
  const text =
    typeof given === 'string' || given instanceof URL ? String(given).slice(0, MOST_LENGTH) : ''
  const [, address, studyId, code] = FORM.exec(text) ?? FORM.exec(fragmentOf(text)) ?? []
  const bytes = code === undefined || !URL.canParse(address) ? undefined : fromBase64Url(code)
  if (!bytes)
    throw invalidArgument(
      'This is not a whole invitation. Copy all of the link, with the part after the #.',
    )
  const body = new ByteReader(bytes, 'invitation')
  return {
    address,
    studyId,
    index: body.u16(),
    secret: body.copy(SCALAR_BYTES),
    studyKey: body.copy(STUDY_KEY_BYTES),
  }
}

function fragmentOf(link: string): string {
  try {
    return decodeURIComponent(link.slice(link.indexOf('#') + 1))
  } catch {
    return ''
  }
}
