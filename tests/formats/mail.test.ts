import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { isMbox, splitMbox } from '../../ts/formats/mail/mbox.js'
import { readMail } from '../../ts/protocols/spam/filter/read-mail.js'
import { failure } from '../support/errors.js'

const latin1 = (text: string) => Buffer.from(text, 'latin1')
const multipart = (kind: string, parts: string[], boundary = 'b') =>
  `Content-Type: multipart/${kind}; boundary=${boundary}\n\n${parts.map((part) => `--${boundary}\n${part}\n`).join('')}--${boundary}--\n`
const html = (body: string) => `Content-Type: text/html\n\n${body}`
const SIMPLE = 'From: a@example.org\nSubject: Café\n\nDéjà vu\n'

describe('readMail', () => {
  it.each([
    ['UTF-8', Buffer.from(SIMPLE)],
    ['undeclared Latin-1', latin1(SIMPLE)],
    ['CRLF and a byte-order mark', Buffer.from(`\ufeff${SIMPLE.replaceAll('\n', '\r\n')}`)],
    ['CR alone', Buffer.from(SIMPLE.replaceAll('\n', '\r'))],
    ['UTF-16', Buffer.from(`\ufeff${SIMPLE}`, 'utf16le')],
    ['an envelope line', Buffer.from(`From a@example.org Mon Jan  1 00:00:00 2024\n${SIMPLE}`)],
  ])('reads a mail in %s', async (_, bytes) => {
    expect(await readMail(bytes)).toBe('Café\n\nDéjà vu')
  })

  it.each([
    [
      'encoded words and KOI8-R',
      'Subject: =?utf-8?B?5YWN6LS5?= =?iso-8859-1?Q?_=E9?=\nContent-Type: text/plain; charset=koi8-r\nContent-Transfer-Encoding: quoted-printable\n\n=C4=\n=C1',
      '免费 é\n\nда',
    ],
    ['HTML alone', html('<script>x()</script><p>A &amp; B</p><p>C'), 'A & B\nC'],
    ['both forms', multipart('alternative', ['\nplain', html('<p>rich</p>')]), 'plain'],
    ['a stub', multipart('alternative', ['\n.', html('<p>the offer</p>')]), 'the offer'],
    [
      'an attachment alone',
      multipart('mixed', ['Content-Type: application/pdf; name="bill.pdf"\n\nsecret']),
      '[Attachment: bill.pdf]',
    ],
    ['headers alone', 'To: a@example.org\nSubject: Hi', 'Hi'],
  ])('reads %s', async (_, file, text) => {
    expect(await readMail(latin1(file))).toBe(text)
  })

  it.each([
    '',
    'Note: call\n\nsoon',
    'Subject: hi\nthe text\n\nmore',
    'From me\nto you',
    'A note with one stray \0 in it',
  ])('leaves the plain text %j whole', async (text) =>
    expect(await readMail(Buffer.from(text))).toBe(text),
  )

  it('refuses what is too large, too deep or binary', async () => {
    let deep = '\ntext'
    for (let depth = 0; depth < 40; depth++) deep = multipart('mixed', [deep], `b${depth}x`)
    await expect(readMail(latin1(deep))).rejects.toThrow(failure('LIMIT_EXCEEDED', /nesting/))
    const large = Buffer.alloc(2 ** 24 + 1, 'a')
    await expect(readMail(large)).rejects.toThrow(failure('LIMIT_EXCEEDED', /16 MiB/))
    expect((await readMail(large.subarray(1))).length).toBe(2 ** 24)
    await expect(readMail(latin1('PK\x03\x04\0'))).rejects.toThrow(
      failure('INVALID_FILE', /Unpack/),
    )
  })
})

describe('mbox', () => {
  const ENVELOPE = 'From a@example.org Mon Jan  1 00:00:00 2024'
  async function split(file: string, size = 2 ** 16): Promise<string[]> {
    const bytes = latin1(file)
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    )
    const mails = []
    for await (const mail of splitMbox(chunks)) mails.push(Buffer.from(mail).toString('latin1'))
    return mails
  }

  it('gives back what was written, however it is chunked', async () => {
    const lines = fc.constantFrom('', 'text \xe9', ENVELOPE, '>From x', '>>From y', '> q', 'To: x')
    const bodies = fc.array(fc.array(lines), { minLength: 1 })
    const endings = fc.constantFrom('\n', '\r\n')
    const sizes = fc.integer({ min: 1, max: 90 })
    const property = fc.asyncProperty(bodies, endings, sizes, async (bodies, ending, size) => {
      const mails = bodies.map((body) => ['Subject: s', '', ...body, ''].join(ending))
      const file = mails
        .map((mail) => ENVELOPE + ending + mail.replace(/^>*From /gm, '>$&'))
        .join('')
      expect(isMbox(latin1(file))).toBe(true)
      expect(await split(file, size)).toEqual(mails)
    })
    await fc.assert(property, { seed: 1, numRuns: 60 })
  })

  it('keeps prose that starts with From', async () => {
    const mail = 'To: b\n\nFrom now on\nwe meet\n\nFrom Ann'
    expect(await split(`From - \n${mail}`)).toEqual([mail])
    expect(isMbox(latin1('From now on\nwe meet'))).toBe(false)
  })

  it('cuts a mail that is too large, and reads on', async () => {
    const mails = await split(`From a\nTo: b\n\n${'x'.repeat(17 * 2 ** 20)}\n\nFrom c\nTo: d\n`)
    expect(mails.map((mail) => mail.length)).toEqual([2 ** 24 + 1, 6])
  })
})
