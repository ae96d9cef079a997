// What is sealed to the recipient: the mail, and the seed that its words were encrypted with.
import { toBytes } from '../../runtime/arguments.js'
import { ByteReader, ByteWriter, textOf, utf8 } from '../../runtime/bytes.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import { readMail } from './filter/read-mail.js'
import { MOST_MAIL_BYTES } from './manifest.js'
import { mailTooLong } from './messages.js'

export interface Content {
  readonly seed: Uint8Array
  readonly text: string
  /** If the mail was sent as a file. */
  readonly file?: Uint8Array
}

export function writeContent(mail: unknown): Uint8Array {
  if (typeof mail === 'string' && mail.length > MOST_MAIL_BYTES) throw mailTooLong()
  const bytes = typeof mail === 'string' ? utf8(mail) : toBytes(mail, 'A mail that is not a string')
  if (bytes.length > MOST_MAIL_BYTES) throw mailTooLong()
  return new ByteWriter()
    .bytes(randomBytes(SEED_BYTES))
    .u8(Number(typeof mail !== 'string'))
    .block(bytes)
    .finish()
}

/** The sender reads its own content back too, so both take the same words from it. */
export async function readContent(content: Uint8Array): Promise<Content> {
  const body = new ByteReader(content, 'mail')
  const [seed, isFile, bytes] = [body.copy(SEED_BYTES), body.u8(), body.block()]
  body.end()
  return isFile ? { seed, text: await readMail(bytes), file: bytes } : { seed, text: textOf(bytes) }
}
