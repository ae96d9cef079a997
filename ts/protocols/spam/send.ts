import { invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { post } from '../../runtime/transport.js'
import { idOf, isId } from '../../runtime/web-crypto.js'
import { load } from '../../schemes/kem/load.js'
import { seal } from '../../schemes/kem/sealing.js'
import { readContent, writeContent } from './content.js'
import { wordsOf } from './filter/words.js'
import { type ConnectOptions, Line, MOST_RECEIPT_BYTES } from './line.js'
import {
  checkRegistration,
  MOST_REGISTRATION_BYTES,
  readRegistration,
  SEALING_KEM,
  writeMail,
} from './messages.js'

export interface Receipt {
  /** The mail has this id in the recipient's mailbox. */
  readonly id: string
  /** What the server saw: the encrypted words, and the sealed mail. */
  readonly wordBytes: number
  readonly sealedBytes: number
}

/** `mail` is a text, or the bytes of an .eml file. It is stored once the promise resolves. */
export async function send(
  url: string | URL,
  address: string,
  mail: string | Uint8Array | ArrayBuffer,
  options: ConnectOptions = {},
): Promise<Receipt> {
  const [mailbox, content] = [checkAddress(address), writeContent(mail)]
  const line = (await Line.open(url, options, 'spam.send')).until(options.signal)
  const manifest = await line.manifest()
  const published = await line.request(`mailboxes/${mailbox}`, MOST_REGISTRATION_BYTES)
  if ((await idOf(published)) !== mailbox)
    throw new CipherloomError(
      'KEY_MISMATCH',
      "The server sent keys that are not this address's. Nothing was sent.",
    )
  const registration = readRegistration(line.core, published)
  checkRegistration(manifest, registration)

  const { seed, text } = await readContent(content)
  const query = manifest.method.encrypt(registration.scoringKey, wordsOf(text), seed)
  const sealed = await seal(await load(SEALING_KEM), registration.sealingKey, content)
  const message = writeMail(line.core, manifest, { query, sealed })
  await line.request(`mailboxes/${mailbox}/mails`, MOST_RECEIPT_BYTES, post(message))
  return { id: await idOf(message), wordBytes: query.length, sealedBytes: sealed.length }
}

function checkAddress(address: unknown): string {
  const text = typeof address === 'string' ? address.trim() : address
  if (isId(text)) return text
  throw invalidArgument(
    "An address is the 43 characters of a recipient's `address`. Copy it whole.",
  )
}
