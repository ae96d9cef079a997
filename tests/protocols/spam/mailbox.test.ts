import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createServer } from 'cipherloom/server'
import * as spam from 'cipherloom/spam'
import { afterAll, expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { bodyOffset, resealed } from '../../support/tamper.js'
import { filterOf, randomFilter, SMALL, textOf } from './support.js'

const filter = spam.train(SMALL)
const tags = filterOf(
  [
    [3, 0],
    [0, 4],
    [-1, -1],
  ],
  [0, 0, 2],
  ['family', 'work', 'spam'],
).filter
const server = await createServer({
  services: {
    inbox: await spam.compile(filter),
    tags: await spam.compile(tags),
    snbf: await spam.compile(filter, { method: 'paillier', keyBits: 2048 }),
  },
})
const origin = await server.listen(0)
const url = `${origin}/inbox`
afterAll(() => server.close())

/** A fetch that changes the bodies of matching requests or answers. */
const changing =
  (
    pattern: RegExp,
    side: 'request' | 'answer',
    change: (bytes: Uint8Array) => Uint8Array | Promise<Uint8Array>,
  ): typeof fetch =>
  async (address, init) => {
    if (!pattern.test(String(address))) return fetch(address, init)
    if (side === 'request')
      return fetch(address, { ...init, body: await change(init?.body as Uint8Array) })
    return new Response(
      await change(new Uint8Array(await (await fetch(address, init)).arrayBuffer())),
    )
  }

test('empty, non-Latin, HTML and 10 MB mails arrive whole, with the clear score', async () => {
  const recipient = await spam.createRecipient(url)
  const texts = [
    '',
    '\uFEFFwin pills 🙂',
    '免费中奖',
    'ВСТРЕЧА',
    '<html><body><b>cheap</b> <i>pills</i></body></html>',
    'the agenda '.repeat(1e6),
  ]
  for (const text of texts) await spam.send(url, recipient.address, text)
  const mails = await recipient.receive()
  expect(mails.map(({ text }, at) => text === texts[at])).toEqual(texts.map(() => true))
  expect(mails.map(({ score }) => score)).toEqual(texts.map((text) => filter.score(text)))
  expect(mails.map((mail) => mail.spam)).toEqual([false, true, true, false, true, false])
})

test('a file arrives as it was sent, scored on its decoded text', async () => {
  const recipient = await spam.createRecipient(url)
  const head =
    'From: a@example.com\r\nSubject: win\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: base64'
  const file = new TextEncoder().encode(`${head}\r\n\r\n${btoa('<p>cheap pills</p>')}\r\n`)
  await spam.send(url, recipient.address, file)
  expect(await recipient.receive()).toMatchObject([
    { file, score: filter.score('win cheap pills'), spam: true },
  ])
})

test('the Paillier method gives the same scores, and says that the filter is learnt', async () => {
  const recipient = await spam.createRecipient(`${origin}/snbf`)
  const texts = ['', 'win cheap pills 免费中奖', 'ВСТРЕЧА agenda', 'the agenda '.repeat(1e6)]
  for (const text of texts) await spam.send(`${origin}/snbf`, recipient.address, text)
  const restored = await spam.loadRecipient(`${origin}/snbf`, recipient.toBytes())
  const scores = (await restored.receive()).map(({ score }) => score)
  expect(scores).toEqual(texts.map((text) => filter.score(text)))
  expect(await (await fetch(`${origin}/snbf`)).json()).toMatchObject({
    securityBits: 112,
    recipientLearns: expect.stringMatching(/the filter/),
  })
})

test('more labels give a score each', async () => {
  const recipient = await spam.createRecipient(`${origin}/tags`)
  await spam.send(`${origin}/tags`, recipient.address, textOf([0, 1]))
  expect(await recipient.receive()).toMatchObject([
    { label: 'work', spam: false, scores: { family: 3, work: 4, spam: 0 } },
  ])
})

test('mail stays until it is acknowledged, and only its recipient can read or delete it', async () => {
  const [recipient, other] = [await spam.createRecipient(url), await spam.createRecipient(url)]
  const { id } = await spam.send(url, recipient.address, 'first')
  await spam.send(url, recipient.address, 'second')
  const textsOf = async (who: spam.Recipient) => (await who.receive()).map(({ text }) => text)
  const restored = () => spam.loadRecipient(url, recipient.toBytes())
  expect([await textsOf(recipient), await textsOf(recipient), await textsOf(other)]).toEqual([
    ['first', 'second'],
    [],
    [],
  ])

  const asRecipient: typeof fetch = (address, init) =>
    fetch(String(address).replace(`${other.address}/mails`, `${recipient.address}/mails`), init)
  const intruder = await spam.loadRecipient(url, other.toBytes(), { fetch: asRecipient })
  for (const attempt of [() => intruder.receive(), () => intruder.acknowledge([{ id }])])
    await expect(attempt()).rejects.toThrow(failure('ACCESS_DENIED', /recipient/))
  expect((await fetch(`${url}/mailboxes/${recipient.address}/mails/${id}`)).status).toBe(403)

  await recipient.acknowledge([{ id }])
  expect(await textsOf(await restored())).toEqual(['second'])
  await recipient.acknowledge()
  expect(await textsOf(await restored())).toEqual([])
  recipient.wipe()
  await expect(recipient.receive()).rejects.toThrow(failure('KEY_RETIRED', /wiped/))
})

test('mail can be listed, and then opened or deleted by choice', async () => {
  const recipient = await spam.createRecipient(url)
  for (const text of ['long '.repeat(2e4), 'short']) await spam.send(url, recipient.address, text)
  const [long, short] = await recipient.list()
  expect(long.bytes - short.bytes).toBe(1e5 - 5)
  expect(await recipient.receive([short])).toMatchObject([{ text: 'short' }])
  await recipient.acknowledge([long])
  expect(await recipient.list()).toEqual([short])
})

test("a full mailbox leaves room for others' mail", async () => {
  const services = { inbox: await spam.compile(filter) }
  const own = await createServer({ services, workers: 1, limits: { dataBytes: 4e6 } })
  const address = `${await own.listen(0)}/inbox`
  const [full, other] = [await spam.createRecipient(address), await spam.createRecipient(address)]
  await spam.send(address, full.address, 'x'.repeat(6e5))
  await expect(spam.send(address, full.address, 'more')).rejects.toThrow(
    failure('LIMIT_EXCEEDED', /mailbox is full/),
  )
  await spam.send(address, other.address, 'hello')
  expect(await other.receive()).toMatchObject([{ text: 'hello' }])
  await own.close()
})

test('a mail that is posted twice is kept once', async () => {
  const recipient = await spam.createRecipient(url)
  const twice: typeof fetch = (address, init) =>
    fetch(address, init).then(() => fetch(address, init))
  await spam.send(url, recipient.address, 'once', { fetch: twice })
  expect(await recipient.receive()).toHaveLength(1)
})

test("spam that is sent with a harmless mail's words gets no verdict, and harms no other mail", async () => {
  const recipient = await spam.createRecipient(url)
  let harmless: Uint8Array
  const keep = changing(/mails$/, 'request', (bytes) => {
    harmless = bytes
    return bytes
  })
  const { wordBytes } = await spam.send(url, recipient.address, 'meeting agenda', { fetch: keep })
  const swap = changing(/mails$/, 'request', (bytes) =>
    resealed(bytes, (copy) => copy.set(harmless.subarray(0, bodyOffset(bytes) + 4 + wordBytes))),
  )
  await spam.send(url, recipient.address, 'cheap pills', { fetch: swap })
  const garble = changing(/mails$/, 'request', (bytes) =>
    resealed(bytes, (copy) => copy.fill(7, copy.length - 50, copy.length - 4)),
  )
  await spam.send(url, recipient.address, 'unreadable', { fetch: garble })
  await spam.send(url, recipient.address, 'notes')
  expect(await recipient.receive()).toMatchObject([
    { spam: false },
    {
      text: 'cheap pills',
      score: null,
      spam: true,
      problem: expect.stringMatching(/not this mail's/),
    },
    { text: '', score: null, problem: expect.stringMatching(/checksum/) },
    { text: 'notes', score: filter.score('notes') },
  ])
})

test('a forged score retires the scoring key for good, but loses no mail', async () => {
  const recipient = await spam.createRecipient(url)
  await spam.send(url, recipient.address, 'agenda')
  // Half of the modulus is beyond every score.
  const forge = changing(/mails\/./, 'answer', (bytes) =>
    resealed(bytes, (copy) => {
      copy[bodyOffset(bytes) + 32 + 4 + 3] ^= 0x80
    }),
  )
  const cheated = await spam.loadRecipient(url, recipient.toBytes(), { fetch: forge })
  expect(await cheated.receive()).toMatchObject([
    { text: 'agenda', score: null, problem: expect.stringMatching(/retired/) },
  ])
  const later = await spam.loadRecipient(url, cheated.toBytes())
  expect(await later.receive()).toMatchObject([
    { text: 'agenda', score: null, problem: expect.stringMatching(/new address/) },
  ])
})

test('swapped keys, unknown addresses and long mails are refused before anything is sent', async () => {
  const [recipient, other] = [await spam.createRecipient(url), await spam.createRecipient(url)]
  const swapping: typeof fetch = (address, init) =>
    fetch(String(address).replace(recipient.address, other.address), init)
  await expect(spam.send(url, recipient.address, 'x', { fetch: swapping })).rejects.toThrow(
    failure('KEY_MISMATCH', /Nothing was sent/),
  )
  await expect(spam.send(url, 'A'.repeat(43), 'x')).rejects.toThrow(failure('NOT_FOUND', /mailbox/))
  await expect(spam.send(url, '../manifest', 'x')).rejects.toThrow(
    failure('INVALID_ARGUMENT', /43 characters/),
  )
  const offline = () => Promise.reject(new Error('asked'))
  for (const mail of ['é'.repeat(2 ** 23 + 1), new Uint8Array(2 ** 24 + 1)])
    await expect(spam.send(url, recipient.address, mail, { fetch: offline })).rejects.toThrow(
      failure('LIMIT_EXCEEDED', /16 MiB/),
    )
  await expect(spam.compile({} as never)).rejects.toThrow(failure('INVALID_ARGUMENT', /spam.train/))
  expect(await other.receive()).toEqual([])
})

test('addresses and waiting mail outlive a new filter, and the disk holds no word of them', async () => {
  const data = mkdtempSync(join(tmpdir(), 'cipherloom-mail-'))
  const [before, after] = [randomFilter(50), randomFilter(5000, 2)]
  const text = `${textOf([1, 2, 3])} confidential`
  let saved: Uint8Array | undefined
  let scores: (number | null)[] = []
  for (const { filter } of [before, after]) {
    const own = await createServer({ services: { inbox: await spam.compile(filter) }, data })
    const address = `${await own.listen(0)}/inbox`
    const recipient = await (saved
      ? spam.loadRecipient(address, saved)
      : spam.createRecipient(address))
    saved = recipient.toBytes()
    await spam.send(address, recipient.address, text)
    scores = (await recipient.receive()).map(({ score }) => score)
    await own.close()
  }
  expect(scores).toEqual([...before.scoresOf([1, 2, 3]), ...after.scoresOf([1, 2, 3])])
  expect(
    readdirSync(data).filter((name) => readFileSync(join(data, name)).includes('confidential')),
  ).toEqual([])
  rmSync(data, { recursive: true })
})
