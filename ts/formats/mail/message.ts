import PostalMime from 'postal-mime'
import { decodeText } from '../text.js'
import { MOST_MAIL_BYTES, mailTooLarge } from './limits.js'

export async function mailText(bytes: Uint8Array): Promise<string> {
  if (bytes.length > MOST_MAIL_BYTES) throw mailTooLarge()
  const text = decodeText(bytes)
  if (!/^[\w-]+:/.test(text)) return text
  const mail = await PostalMime.parse(bytes)
  return [mail.subject, mail.text ?? mail.html].filter(Boolean).join('\n\n')
}
