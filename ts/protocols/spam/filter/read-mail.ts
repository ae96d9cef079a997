import { toBytes } from '../../../runtime/arguments.js'

/** The subject and body of an .eml file, or the text of a plain one. At most 16 MiB. */
export async function readMail(bytes: Uint8Array): Promise<string> {
  const file = toBytes(bytes, 'A mail file')
  const { mailText } = await import('../../../formats/mail/message.js')
  return mailText(file)
}
