import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { createServer } from 'cipherloom/server'
import * as spam from 'cipherloom/spam'
import { afterAll, expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { runToEnd } from '../../support/processes.js'
import { bodyOffset, resealed } from '../../support/tamper.js'
import { filterOf, randomFilter, SMALL, textOf } from './support.js'

const CLEAR = { method: 'gsw', hashBits: 24 } as const
const ENCRYPTED = { ...CLEAR, encryptFilter: true } as const
const folder = mkdtempSync(join(tmpdir(), 'cipherloom-shield-'))
const filter = spam.train(SMALL)
const json = {
  ...filterOf([[101, -77, 58]], [-9]).filter.toJSON(),
  words: ['lottery', 'quarterly', 'выигрыш'],
}
const own = spam.Filter.fromJSON(json)

async function serve(services, data?: string) {
  const server = await createServer({ services, workers: 1, data: data && join(folder, data) })
  return { origin: await server.listen(0), close: () => server.close() }
}
const server = await serve({
  inbox: await spam.compile(filter, CLEAR),
  blind: await spam.compile(own, ENCRYPTED),
})
const [url, blind] = [`${server.origin}/inbox`, `${server.origin}/blind`]
afterAll(async () => {
  await server.close()
  rmSync(folder, { recursive: true })
})

test('a score is the clear one; swapped words get none, and a forged one retires the key', async () => {
  const recipient = await spam.createRecipient(url)
  const text = 'win cheap pills 免费中奖 agenda today'
  const { wordBytes } = await spam.send(url, recipient.address, text)
  const alter: typeof fetch = (address, init) => {
    const flip = (copy: Buffer) =>
      copy.fill(0, bodyOffset(copy) + 4, bodyOffset(copy) + 4 + wordBytes)
    return fetch(address, init.body ? { ...init, body: resealed(init.body, flip) } : init)
  }
  await spam.send(url, recipient.address, text, { fetch: alter })
  expect(await recipient.receive()).toMatchObject([
    { text, score: filter.score(text), spam: true },
    { text, score: null, problem: expect.stringMatching(/not this mail's/) },
  ])

  const forge: typeof fetch = async (address, init) => {
    const answer = await fetch(address, init)
    if (!/mails\/./.test(String(address))) return answer
    const garble = (copy: Buffer) => copy.fill(0x5a, bodyOffset(copy) + 36, bodyOffset(copy) + 900)
    return new Response(resealed(new Uint8Array(await answer.arrayBuffer()), garble))
  }
  const cheated = await spam.loadRecipient(url, recipient.toBytes(), { fetch: forge })
  expect((await cheated.receive())[0]).toMatchObject({
    text,
    problem: expect.stringMatching(/retired/),
  })
  const later = await spam.loadRecipient(url, cheated.toBytes())
  expect((await later.receive())[0].problem).toMatch(/new address/)
})

test("senders don't fetch the server's keys, but the address commits to them", async () => {
  let uploaded: Uint8Array
  const keep: typeof fetch = (address, init) => {
    uploaded = init.body as Uint8Array
    return fetch(address, init)
  }
  const { address } = await spam.createRecipient(blind, { filter: own, fetch: keep })
  const published = await (await fetch(`${blind}/mailboxes/${address}`)).bytes()
  expect(uploaded.length).toBeGreaterThan(1e6)
  expect(published.length).toBeLessThan(42_000)
  const headers = { 'content-type': 'application/octet-stream' }
  const register = (body) => fetch(`${blind}/mailboxes`, { method: 'POST', headers, body })
  expect(await (await register(uploaded)).json()).toEqual({ address })
  const other = await register(resealed(uploaded, (copy) => copy.fill(0, 1e6, 1e6 + 16)))
  expect(other.status).toBe(201)
  expect((await other.json()).address).not.toBe(address)
  for (const bad of [published, resealed(uploaded, (copy) => copy.fill(255, 1e6, 1e6 + 64))])
    expect((await register(bad)).status).toBe(400)
})

test('a recipient must bring a filter that fits, and only where one is wanted', async () => {
  const relabelled = spam.Filter.fromJSON({ ...json, labels: ['work', 'spam'] })
  for (const [address, options, code, message] of [
    [url, { filter }, 'INVALID_ARGUMENT', /its own filter/],
    [blind, {}, 'INVALID_ARGUMENT', /holds no filter/],
    [blind, { filter: json }, 'INVALID_ARGUMENT', /spam.train/],
    [blind, { filter: relabelled }, 'INVALID_ARGUMENT', /labels/],
    [blind, { filter }, 'LIMIT_EXCEEDED', /words: 3/],
  ] as const)
    await expect(spam.createRecipient(address, options)).rejects.toThrow(failure(code, message))
})

test.each([
  [{ encryptFilter: true }, /'gsw'/],
  [{ method: 'paillier', hashBits: 24 }, /'gsw'/],
  [{ keyBits: 2048 }, /'paillier'/],
  [{ method: 'gsw', keyBits: 2048 }, /'paillier'/],
] as const)("another method's option is refused: %j", async (options, message) => {
  await expect(spam.compile(filter, options)).rejects.toThrow(failure('INVALID_ARGUMENT', message))
})

test("an encrypted filter's service and database hold no word or weight", async () => {
  const files = await Promise.all(
    [own, randomFilter(3).filter].map(async (each) =>
      Buffer.from((await spam.compile(each, ENCRYPTED)).toBytes()),
    ),
  )
  // Two filters' files differ only in the random id, which is there twice, and the two checksums.
  const [first, second] = files.map((file) =>
    file
      .toString('hex')
      .replaceAll(file.subarray(12, 28).toString('hex'), '')
      .replace(/.{8}(.{8}).{8}$/, '$1'),
  )
  expect(first).toBe(second)

  const before = await serve({ inbox: files[1] }, 'blind')
  const recipient = await spam.createRecipient(`${before.origin}/inbox`, { filter: own })
  await spam.send(`${before.origin}/inbox`, recipient.address, 'quarterly ВЫИГРЫШ report')
  await before.close()
  const data = join(folder, 'blind')
  const disk = Buffer.concat(readdirSync(data).map((name) => readFileSync(join(data, name))))
  const secrets = [...json.words, '101,-77,58', Buffer.from(Int32Array.of(101, -77, 58).buffer)]
  expect(disk.length).toBeGreaterThan(1e6)
  expect(secrets.filter((secret) => disk.includes(secret) || files[0].includes(secret))).toEqual([])
  const clear = Buffer.from((await spam.compile(own, CLEAR)).toBytes())
  expect(secrets.filter((secret) => clear.includes(secret))).toHaveLength(4)

  // Other labels would give the old filter's scores a wrong meaning. Waiting mail still opens.
  const relabelled = spam.Filter.fromJSON({ ...json, labels: ['work', 'spam'] })
  const after = await serve({ inbox: await spam.compile(relabelled, ENCRYPTED) }, 'blind')
  const again = await spam.loadRecipient(`${after.origin}/inbox`, recipient.toBytes())
  await expect(spam.send(`${after.origin}/inbox`, again.address, 'hello')).rejects.toThrow(
    failure('PARAMETER_MISMATCH', /new address/),
  )
  expect(await again.receive()).toMatchObject([{ score: -9 - 77 + 58, label: 'ham' }])
  await after.close()
})

test('an address and its waiting mail outlive a new clear filter with other parameters', async () => {
  const tags = filterOf(
    [
      [3, 0],
      [0, -4],
      [-1, -1],
    ],
    [0, 9000, 2],
    ['family', 'work', 'spam'],
  ).filter
  let saved: Uint8Array | undefined
  let mails: spam.ReceivedMail[]
  for (const [each, hashBits] of [
    [filterOf([[1, -3]], [0]).filter, 24],
    [tags, 25],
  ] as const) {
    const inbox = await spam.compile(each, { method: 'gsw', hashBits })
    const { origin, close } = await serve({ inbox }, 'clear')
    const address = `${origin}/inbox`
    const recipient = await (saved
      ? spam.loadRecipient(address, saved)
      : spam.createRecipient(address))
    saved = recipient.toBytes()
    await spam.send(address, recipient.address, textOf([0, 1]))
    mails = await recipient.receive()
    await close()
  }
  expect(mails).toMatchObject([{ score: -2 }, { scores: { family: 3, work: 8996, spam: 0 } }])
})

test('the commands build, register and score with an encrypted filter', async () => {
  const run = (line: string) =>
    runToEnd(process.execPath, [resolve('dist/cli/main.js'), ...line.split(' ')], folder)
  writeFileSync(join(folder, 'ham.txt'), 'agenda')
  writeFileSync(join(folder, 'spam.txt'), 'pills')
  const build = 'build filter --ham ham.txt --spam spam.txt --method gsw --encrypt-filter'
  expect((await run(build)).stderr).toMatch(/add --save-filter/)
  expect((await run(`${build} --hash-bits 24 --save-filter f.json`)).stdout).toMatch(
    /Longest mail +512 distinct words\n.*False matches +1.2e-7/,
  )
  const saved = spam.Filter.fromJSON(JSON.parse(readFileSync(join(folder, 'f.json'), 'utf8')))
  // Two words, which the service for three takes too.
  const register = `mail address ${blind} --keys my.keys --filter f.json`
  const address = (await run(register)).stdout.trim()
  expect((await run(register)).stderr).toMatch(/already holds an address/)
  await spam.send(blind, address, 'pills')
  expect((await run(`mail receive ${blind} --keys my.keys`)).stdout).toContain(
    `spam, score ${saved.score('pills')}\n  pills`,
  )
})
