import { once } from 'node:events'
import { createServer as createHttpServer } from 'node:http'
import { createServer } from 'cipherloom/server'
import * as statistics from 'cipherloom/statistics'
import { afterAll, describe, expect, test } from 'vitest'
import { BoardClient } from '../../../ts/protocols/statistics/board/client.js'
import { readMessage, writeMessage } from '../../../ts/protocols/statistics/board/messages.js'
import { readRecord } from '../../../ts/protocols/statistics/board/record.js'
import { generateKeyPair } from '../../../ts/protocols/statistics/board/web-crypto.js'
import { readInvitation } from '../../../ts/protocols/statistics/invitation.js'
import { Channel } from '../../../ts/protocols/statistics/party/channel.js'
import { decrypt } from '../../../ts/protocols/statistics/party/decryption.js'
import { aggregate } from '../../../ts/protocols/statistics/party/inputs.js'
import { enrol, makeKey } from '../../../ts/protocols/statistics/party/keys.js'
import { Seat } from '../../../ts/protocols/statistics/party/seat.js'
import { ByteReader } from '../../../ts/runtime/bytes.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { failure } from '../../support/errors.js'
import { resealed } from '../../support/tamper.js'
import { LOSSES, memoryStore, startStudy } from './support.js'

const server = await createServer()
const url = await server.listen(0)
afterAll(() => server.close())

const violation = (message: RegExp) => failure('PROTOCOL_VIOLATION', message)
const bytesAt = async (address: string) =>
  new Uint8Array(await (await fetch(address)).arrayBuffer())
const boardOf = (invitation: string) => `${invitation.split('#')[0]}/messages`
const slotsOf = async (invitation: string): Promise<string[]> =>
  (await (await fetch(boardOf(invitation))).json()).slots
const postTo = (invitation: string, body: Uint8Array) =>
  fetch(boardOf(invitation), {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/octet-stream' },
  })

/** A server that shows one party its own board, on top of the real one's first slots. */
function privateBoard(shared: string[]) {
  const own = new Map<string, Uint8Array>()
  const fetcher: typeof fetch = async (address, init) => {
    const { pathname, searchParams } = new URL(String(address))
    const [, id, slot] = /studies\/([^/]+)\/\w+\/?(.*)/.exec(pathname) ?? []
    if (init?.method === 'POST') {
      const { topic, party, detail } = readMessage(
        await loadCore(),
        id,
        200,
        init.body as Uint8Array,
      )
      own.set(topic === 'list' ? topic : `${topic}-${party}-${detail}`, init.body as Uint8Array)
      return Response.json({})
    }
    const after = searchParams.get('after')
    if (after !== null)
      return Response.json({ slots: [...new Set([...shared, ...own.keys()])].slice(Number(after)) })
    return own.has(slot) ? new Response(own.get(slot)) : fetch(address, init)
  }
  return { own, fetch: fetcher }
}

/** One of three parties, without the checks of the public API. */
async function seatOf(link: string, store, terms = {}) {
  const [core, invitation] = [await loadCore(), readInvitation(link)]
  const study = statistics.checkStudy({ ...LOSSES, parties: 3, ...terms })
  const board = new BoardClient(invitation.address)
  const { invitationKeys } = readRecord(core, await board.record())
  const channel = new Channel(core, board, invitation, invitationKeys)
  return Seat.take({ core, invitation, study, channel, store })
}

describe('a study of all its parties', () => {
  test('moves through its stages, names who is awaited, and gives everyone the totals', async () => {
    const { advance, visit } = await startStudy(url, { parties: 3 })
    expect(await advance([1])).toEqual({
      stage: 'enrolling',
      awaited: [0, 2],
      contributors: [],
      input: 'none',
      canClose: false,
    })
    const { results } = await (await visit(0)).submit([{ loss: '1200.05' }, { loss: -0.15 }])
    expect(results).toMatchObject({ rows: 2, totals: { loss: '1199.90' } })
    expect(await advance([2, 0])).toMatchObject({
      stage: 'making keys',
      awaited: [1, 2],
      input: 'held',
    })
    const status = await advance([1, 2, 0])
    expect(status).toMatchObject({
      stage: 'collecting inputs',
      awaited: [1, 2],
      contributors: [0],
      input: 'sent',
    })
    expect(status.fingerprint).toMatch(/^([\da-f]{4} ){9}[\da-f]{4}$/)
    expect((await advance([1])).fingerprint).toBe(status.fingerprint)
    await expect((await visit(0)).closeEarly()).rejects.toThrow(
      failure('INVALID_ARGUMENT', /all its parties/),
    )

    await (await visit(1)).submit([{ loss: -1_000_000 }])
    await (await visit(2)).submit([])
    expect(await advance([1, 2])).toMatchObject({ stage: 'decrypting', awaited: [0, 1] })
    const joint = await Promise.all(
      [0, 1, 2].map(async (index) => (await visit(index)).waitForResults()),
    )
    for (const each of joint)
      expect(each).toMatchObject({ rows: 3, contributors: 3, totals: { loss: '-998800.10' } })
  })

  test('shows the server no secret, name or number', async () => {
    const seen: Buffer[] = []
    const watching: typeof fetch = (address, init) => {
      seen.push(Buffer.from(String(address)), Buffer.from((init?.body as Uint8Array) ?? []))
      return fetch(address, init)
    }
    const study = await startStudy(url, { parties: 2, title: 'Quarterly losses' }, watching)
    await study.submit()
    expect((await study.advance([0, 1])).stage).toBe('done')
    const traffic = Buffer.concat(seen)
    const { secret, studyKey, studyId } = readInvitation(study.invitations[0])
    expect(traffic.includes(studyId)).toBe(true)
    for (const hidden of [
      secret,
      studyKey,
      study.invitations[0].split('#')[1],
      'Quarterly',
      '"loss"',
    ])
      expect(traffic.includes(Buffer.from(hidden))).toBe(false)
    // Inner messages start with this too, so each must be encrypted.
    for (const body of seen) expect(body.indexOf('LOOM\x01\x00', 1, 'latin1')).toBe(-1)
  })

  test('takes an invitation once', async () => {
    const { invitations, advance } = await startStudy(url, { parties: 2 })
    const rival = await statistics.join(invitations[0], { store: memoryStore() })
    await advance([0])
    await expect(rival.advance()).rejects.toThrow(violation(/has been used/))
    const store = memoryStore()
    await expect(statistics.join(invitations[0], { store })).rejects.toThrow(
      violation(/restore its backup/),
    )
    expect(store.saved).toBeUndefined()
  })

  test('takes one input from each party, in range, however often it is sent', async () => {
    const { invitations, stores, visit, advance, everyone } = await startStudy(url, { parties: 2 })
    await advance([...everyone, ...everyone, ...everyone])
    const backup = stores[0].saved
    const party = await visit(0)
    await expect(party.submit([{ loss: 1 }, { loss: 1_000_000.01 }])).rejects.toThrow(
      failure('OUT_OF_RANGE', /loss/),
    )
    await party.submit([{ loss: 4 }])
    await party.submit([{ loss: 5 }])
    await party.advance()
    await (await visit(0)).submit([{ loss: 5 }])
    for (const store of [stores[0], memoryStore(backup)])
      await expect((await visit(0, { store })).submit([{ loss: 6 }])).rejects.toThrow(
        violation(/one input from each/),
      )

    const hidden = privateBoard(
      (await slotsOf(invitations[0])).filter((slot) => slot !== 'input-0-0'),
    )
    const cheat = await visit(0, { store: memoryStore(backup), fetch: hidden.fetch })
    await cheat.submit([{ loss: 6 }])
    await cheat.advance()
    expect((await postTo(invitations[0], hidden.own.get('input-0-0'))).status).toBe(409)
    expect(
      (await postTo(invitations[0], await bytesAt(`${boardOf(invitations[0])}/input-0-0`))).status,
    ).toBe(200)

    await (await visit(1)).submit([{ loss: 10 }])
    expect((await advance([1, 0])).results).toMatchObject({ rows: 2, totals: { loss: '15.00' } })
  })

  test('does not overwrite what another tab has saved', async () => {
    const { stores, visit } = await startStudy(url, { parties: 2 })
    const [first, second] = [await visit(0), await visit(0)]
    await first.advance()
    const { saved } = stores[0]
    await expect(second.submit([{ loss: 1 }])).rejects.toThrow(
      failure('INVALID_ARGUMENT', /another tab/),
    )
    expect(stores[0].saved).toBe(saved)
  })

  test('pads its inputs, so that all the keys together open their sum but no single one', async () => {
    const opened = async (terms: object) => {
      const { invitations, stores, submit } = await startStudy(url, { parties: 3, ...terms })
      await submit([0, 1])
      const seats = await Promise.all(
        invitations.map((invitation, index) => seatOf(invitation, stores[index], terms)),
      )
      const input = await seats[0].read('input', 1)
      const cells = seats[0].sums.combine(
        seats[0].party.key,
        input,
        seats.map(({ party }) => party.decryptionShare(input)),
      )
      return String(cells) === String(seats[1].state.input.cells)
    }
    expect(await opened({ minParties: 2 })).toBe(true)
    expect(await opened({}).catch((error) => error.code)).toBeOneOf([false, 'DECRYPTION_FAILED'])
  })

  test("a party that copies another's key and cancels its input doesn't open the third's", async () => {
    const { invitations, stores, visit, advance } = await startStudy(url, { parties: 3 })
    for (const index of [1, 2]) await (await visit(index)).submit([{ loss: 1234 * index }])
    await advance([1, 2])
    const cheat = await seatOf(invitations[0], stores[0])
    await cheat.channel.refresh()
    cheat.state.agreementKey.publicKey = (await cheat.channel.readEnrolment(2)).agreementKey
    await enrol(cheat)
    await makeKey(cheat)
    await advance([1, 2, 1])
    await cheat.channel.refresh()
    await makeKey(cheat)
    const { ring } = cheat.sums.committee
    const theirs = ring.unpack(
      new ByteReader(await cheat.read('input', 2), 'input'),
      ring.topLevel,
      false,
    )
    await cheat.send('input', 0, () => ring.pack(ring.scale(theirs, -1)))
    await cheat.channel.refresh()
    await aggregate(cheat)
    await decrypt(cheat, cheat.state.aggregate, 10_000)
    await expect(advance([1, 2])).rejects.toMatchObject({ code: 'DECRYPTION_FAILED' })
  })

  test('sends nothing that it could not save', async () => {
    const { invitations, visit } = await startStudy(url, { parties: 2 })
    const party = await visit(0, {
      store: { load: () => undefined, save: () => Promise.reject(new Error('disk full')) },
    })
    for (const _ of [1, 2]) await expect(party.advance()).rejects.toThrow('disk full')
    expect(await slotsOf(invitations[0])).toEqual([])
  })
})

describe('a server that swaps what is added up gets no share', () => {
  test.each([
    [
      "another party's input",
      (board: string) => bytesAt(`${board}/input-1-0`),
      /another message in place of the input/,
    ],
    [
      'a changed input',
      async (board: string) =>
        resealed(await bytesAt(`${board}/input-2-0`), (bytes) => {
          bytes[999] ^= 1
        }),
      /input of party number 3 is not signed/,
    ],
    [
      'an input of its own',
      async (board: string) =>
        writeMessage(
          await loadCore(),
          board.split('/').at(-2),
          { topic: 'input', party: 2 },
          new Uint8Array(99),
          await generateKeyPair(),
        ),
      /input of party number 3 is not signed/,
    ],
  ])('with %s', async (_, forge, message) => {
    const { invitations, visit, submit } = await startStudy(url, { parties: 3 })
    await submit()
    const forged = await forge(boardOf(invitations[0]))
    const swapping: typeof fetch = async (address, init) =>
      String(address).endsWith('/input-2-0') ? new Response(forged) : fetch(address, init)
    await expect((await visit(0, { fetch: swapping })).advance()).rejects.toThrow(
      violation(message),
    )
    expect(await slotsOf(invitations[0])).not.toContain('share-0-0')
    expect((await postTo(invitations[0], forged)).status).not.toBe(201)
  })
})

describe('three of five', () => {
  const TERMS = { parties: 5, threshold: 3 }

  test('finishes with two parties gone after submitting, while two alone cannot', async () => {
    const { invitations, advance, visit, everyone } = await startStudy(url, TERMS)
    await advance([...everyone, ...everyone])
    for (const index of [3, 4, 2, 1, 0]) {
      await (await visit(index)).submit([{ loss: 10 ** index }])
      await advance([index])
    }
    const impatient = { patienceMs: 0 }
    expect(await advance([0, 1, 0, 1], impatient)).toMatchObject({
      stage: 'decrypting',
      awaited: [2, 3, 4],
    })
    expect((await slotsOf(invitations[0])).filter((slot) => slot.startsWith('share'))).toEqual([])
    const results = await Promise.all(
      [0, 1, 2].map(async (index) => (await visit(index)).waitForResults()),
    )
    expect(results.map(({ totals }) => totals.loss)).toEqual(['11111.00', '11111.00', '11111.00'])
  })

  test('goes on to another round when a party drops out while decrypting', async () => {
    const { invitations, advance, submit } = await startStudy(url, TERMS)
    await submit()
    // Party 4 said that it was ready, and never comes back.
    expect(await advance([0, 1, 0])).toMatchObject({ stage: 'decrypting', awaited: [4] })
    // Its patience runs over several visits.
    await new Promise((resolve) => setTimeout(resolve, 300))
    await advance([0], { patienceMs: 250 })
    expect((await advance([2, 1, 0, 2])).results?.totals.loss).toBe('11111.00')
    const shares = (await slotsOf(invitations[0])).filter((slot) => slot.startsWith('share')).sort()
    expect(shares).toEqual(['share-0-0', 'share-0-1', 'share-1-0', 'share-1-1', 'share-2-1'])
  })

  test('gives no share for rounds that the server made up', async () => {
    const { invitations, advance, submit } = await startStudy(url, TERMS)
    await submit()
    const forged = privateBoard([...(await slotsOf(invitations[0])), 'ready-0-0', 'ready-1-0'])
    await expect(advance([0], { fetch: forged.fetch })).rejects.toThrow(
      failure('NOT_FOUND', /message/),
    )
    expect([...forged.own.keys()]).toEqual([])
  })

  test('closes early once four have signed the list, and takes no input after that', async () => {
    const { invitations, advance, visit, submit } = await startStudy(url, {
      ...TERMS,
      minParties: 3,
    })
    expect(await submit([0, 1])).toMatchObject({ canClose: false })
    await expect((await visit(0)).closeEarly()).rejects.toThrow(
      failure('INVALID_ARGUMENT', /3 inputs, and has 2/),
    )
    await (await visit(3)).submit([{ loss: 1000 }])
    expect(await (await visit(3)).closeEarly()).toMatchObject({
      stage: 'signing the list',
      contributors: [0, 1, 3],
    })
    await expect((await visit(2)).submit([{ loss: 1 }])).rejects.toThrow(
      failure('CLOSED', /no more inputs/),
    )
    expect(await advance([0, 1, 0])).toMatchObject({ stage: 'signing the list', awaited: [2, 4] })
    expect((await slotsOf(invitations[0])).filter((slot) => /^(ready|share)/.test(slot))).toEqual(
      [],
    )
    const { results } = await advance([4, 0, 1, 4, 0])
    expect(results).toMatchObject({ contributors: 3, totals: { loss: '1011.00' } })
  })

  test('signs one list, even if the server offers a second', async () => {
    const { invitations, advance, visit, submit } = await startStudy(url, {
      ...TERMS,
      minParties: 3,
    })
    await submit([0, 1, 2, 3])
    const before = await slotsOf(invitations[0])
    const second = privateBoard(before.filter((slot) => slot !== 'input-3-0'))
    await (await visit(0)).closeEarly()
    await advance([1, 2])
    await (await visit(4, { fetch: second.fetch })).closeEarly()
    expect((await postTo(invitations[0], second.own.get('list'))).status).toBe(409)

    // Those who signed the first list send the same signature again, which counts for nothing here.
    await advance([3, 1], { fetch: second.fetch })
    for (const index of [3, 4])
      expect(await advance([index], { fetch: second.fetch })).toMatchObject({
        stage: 'signing the list',
      })
    for (const index of [2, 3, 4])
      await expect(advance([index], { fetch: second.fetch })).rejects.toThrow(
        violation(/signed another list/),
      )
    expect([...second.own.keys()].filter((slot) => /^(ready|share)/.test(slot))).toEqual([])
  })
})

test('a wrong invitation, state or study is refused', async () => {
  const [{ invitations, stores, advance }, other] = [
    await startStudy(url, { parties: 2 }),
    await startStudy(url, { parties: 2 }),
  ]
  const open = (link: string, options = {}) =>
    statistics.join(link, { store: memoryStore(), ...options })
  const [address, secret] = invitations[0].split('#')
  await advance([0])
  await expect(open(address)).rejects.toThrow(failure('INVALID_ARGUMENT', /whole invitation/))
  await expect(open(`${address}#${other.invitations[1].split('#')[1]}`)).rejects.toThrow(
    failure('INVALID_ARGUMENT', /not one of this/),
  )
  await expect(open(`${address}#AQ${secret.slice(2)}`)).rejects.toThrow(
    failure('INVALID_ARGUMENT', /not one of this/),
  )
  await expect(open(invitations[1], { store: stores[0] })).rejects.toThrow(
    failure('KEY_MISMATCH', /another invitation/),
  )
  await expect(open(`${url}/studies/${'A'.repeat(43)}#${secret}`)).rejects.toThrow(
    failure('NOT_FOUND', /no such study/),
  )
  const swapping = () => fetch(`${other.invitations[0].split('#')[0]}/record`)
  await expect(open(invitations[1], { fetch: swapping })).rejects.toThrow(
    violation(/another study/),
  )
  await expect(statistics.join(invitations[1], {} as never)).rejects.toThrow(
    failure('INVALID_ARGUMENT', /store/),
  )
})

test('links can lead to a page elsewhere, which may take part but not create', async () => {
  const { invitations } = await statistics.createStudy(
    url,
    { parties: 2, ...LOSSES },
    { page: 'https://pages.example/study/' },
  )
  expect(invitations[1]).toMatch(/^https:\/\/pages\.example\/study\/#http%3A/)
  expect((await statistics.join(` <${invitations[1]}> `, { store: memoryStore() })).index).toBe(1)
  const preflight = async (address: string) => {
    const headers = { origin: 'https://pages.example', 'access-control-request-method': 'POST' }
    return (await fetch(address, { method: 'OPTIONS', headers })).headers.get(
      'access-control-allow-origin',
    )
  }
  expect(await preflight(`${readInvitation(invitations[0]).address}/messages`)).toBe('*')
  expect(await preflight(`${url}/studies`)).toBeNull()
})

test('no redirection is followed', async () => {
  const paths: string[] = []
  const moved = createHttpServer((request, response) => {
    paths.push(request.url)
    response.writeHead(request.url === '/moved' ? 201 : 307, { location: '/moved' }).end()
  })
  await once(moved.listen(0, '127.0.0.1'), 'listening')
  const address = `http://127.0.0.1:${moved.address().port}`
  const creating = statistics.createStudy(address, { parties: 2, ...LOSSES })
  await expect(creating.finally(() => moved.close())).rejects.toThrow(
    failure('NETWORK_ERROR', /redirect/),
  )
  expect(paths).toEqual(['/studies'])
})

test('a server whose room is full says so', async () => {
  const small = await createServer({ limits: { dataBytes: 150_000 } })
  const { advance } = await startStudy(await small.listen(0), { parties: 2 })
  await expect(advance([0, 1])).rejects.toThrow(failure('LIMIT_EXCEEDED', /dataBytes/))
  await small.close()
})
