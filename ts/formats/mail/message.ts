import PostalMime, { type Email } from 'postal-mime'
import { CipherloomError } from '../../runtime/errors.js'
import { htmlToText, isPlainlyHtml } from '../../runtime/html-text.js'
import { invalidFile } from '../failures.js'
import { decodeText } from '../text.js'
import { findHeaders, headOf } from './headers.js'
import { MOST_MAIL_BYTES } from './limits.js'

/** Of MIME parts within parts. */
const MOST_DEPTH = 32
const MOST_PARTS = 10_000
/** A plain part this many times shorter than its HTML twin is a stub: "View this in a browser". */
const STUB_RATIO = 4

/** The subject, body and attachments' names of a mail, or all of a plain text file. */
export async function mailText(file: Uint8Array): Promise<string> {
  if (file.length > MOST_MAIL_BYTES) {
    const message = `A mail may have at most ${MOST_MAIL_BYTES / 2 ** 20} MiB. Remove its attachments.`
    throw new CipherloomError('LIMIT_EXCEEDED', message)
  }
  const bytes = inMimeForm(file)
  const start = findHeaders(bytes)
  if (start < 0) return plainText(bytes)
  const mail = await parse(bytes.subarray(start))
  const names = mail.attachments.flatMap(({ filename }) =>
    filename ? [`[Attachment: ${filename}]`] : [],
  )
  return [mail.subject?.trim(), bodyOf(mail), names.join('\n')].filter(Boolean).join('\n\n')
}

/** Programs may save a whole mail as UTF-16 or with CR alone, which MIME doesn't know. */
function inMimeForm(file: Uint8Array): Uint8Array {
  const isWide = /^(\xff\xfe|\xfe\xff)/.test(headOf(file, 2))
  const bytes = isWide ? new TextEncoder().encode(decodeText(file)) : file
  return bytes.includes(0x0a) ? bytes : bytes.map((byte) => (byte === 0x0d ? 0x0a : byte))
}

function plainText(bytes: Uint8Array): string {
  // Text may hold a stray control byte. In compressed data one byte in twelve is one.
  const head = bytes.subarray(0, 4096)
  const controls = head.filter((byte) => byte < 9 || (byte > 13 && byte < 27)).length
  if (controls > head.length / 20 || headOf(bytes, 5) === '%PDF-') {
    throw invalidFile('This is neither a mail nor text. Unpack it, or export it as .eml or mbox.')
  }
  return decodeText(bytes)
}

async function parse(bytes: Uint8Array): Promise<Email> {
  try {
    return await PostalMime.parse(bytes, { maxNestingDepth: MOST_DEPTH, maxPartCount: MOST_PARTS })
  } catch (cause) {
    const { code, message } = cause as Error & { code?: unknown }
    throw new CipherloomError(
      String(code).startsWith('EMAX') ? 'LIMIT_EXCEEDED' : 'INVALID_FILE',
      `This mail cannot be read (${message}). Save its text in a plain file.`,
      { cause },
    )
  }
}

function bodyOf({ text = '', html = '' }: Email): string {
  const plain = text.replaceAll('\r\n', '\n').trim()
  const rendered = htmlToText(html)
  // Markup in the plain part would only be rendered later, by the tokenizer.
  const isStub = plain.length * STUB_RATIO < rendered.length || (rendered && isPlainlyHtml(plain))
  return isStub ? rendered : plain
}
