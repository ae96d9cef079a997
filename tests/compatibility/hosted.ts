// A server that was stopped in the middle of its work: service files, database and clients' states.
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import * as inference from 'cipherloom/inference'
import * as lookup from 'cipherloom/lookup'
import * as ole from 'cipherloom/ole'
import * as program from 'cipherloom/program'
import * as search from 'cipherloom/search'
import * as spam from 'cipherloom/spam'
import * as statistics from 'cipherloom/statistics'
import { expect, onTestFinished } from 'vitest'
import { loadHost } from '../../dist/protocols/hosts.js'
import { classifier } from '../fuzz/support/models.js'
import { smallModel, smallRelu } from '../server/small-model.js'
import { ADDRESS, filter, MAIL, NOTES, serveSamples } from './hosting.js'
import { Tap, withIdOf } from './replay.js'
import { type Scenario, Shelf } from './shelf.js'

const DATABASE = 'cipherloom.db'
const range = [-1, 1] as const

const ASKED = {
  network: [inference, [1, 0.5, 0, 0], [1, 0.25, 0.5].map((each) => expect.closeTo(each, 1))],
  forest: [inference, [1, 0, 1, 0], [1]],
  hidden: [program, { x: 2 }, 6],
  table: [lookup, 'a', [{ id: 'a', name: 'Ada' }]],
} as const
const SERVICES = [...Object.keys(ASKED), 'relu', 'triples', 'inbox', 'notes']
/** The service whose manifest is stored as the message of each kind. */
const MANIFESTS = {
  6: 'network',
  12: 'hidden',
  32: 'triples',
  39: 'inbox',
  48: 'table',
  50: 'forest',
  52: 'notes',
}

async function compileAll() {
  return {
    network: await inference.compile(smallModel, { range }),
    forest: await inference.compile(classifier, { range }),
    hidden: await program.compile({ x: program.integer(-9, 9) }, ({ x }) => x.multiply(3), {
      hideModel: true,
    }),
    table: await lookup.compile([{ id: 'a', name: 'Ada' }], { key: 'id' }),
    relu: await inference.compile(smallRelu, { range, interactive: true }),
    triples: await ole.compile({ modulus: 257 }),
    inbox: await spam.compile(filter),
    notes: await search.compile(),
  }
}

async function start(shelf: Shelf, database?: string, names = SERVICES) {
  const data = mkdtempSync(join(tmpdir(), 'cipherloom-samples-'))
  if (database) cpSync(database, join(data, DATABASE))
  onTestFinished(() => rmSync(data, { recursive: true }))
  return { data, ...(await serveSamples(shelf, names, { data })) }
}

const storeOf = (saved?: Uint8Array) => ({
  saved,
  load() {
    return this.saved
  },
  save(state: Uint8Array) {
    this.saved = state.slice()
  },
})

/** Keeps the shortest message of each kind that passes. */
class Traffic extends Map<number, Uint8Array> {
  readonly note = (bytes: Uint8Array): Uint8Array => {
    if (Buffer.from(bytes.subarray(0, 4)).toString() !== 'LOOM') return bytes
    const kind = bytes[6]
    if (bytes.length < (this.get(kind)?.length ?? Number.POSITIVE_INFINITY))
      this.set(kind, bytes.slice())
    return bytes
  }
}

async function store(shelf: Shelf): Promise<void> {
  for (const [name, service] of Object.entries(await compileAll())) {
    shelf.put({ [`${name}-service`]: service })
  }
  const { server, data, fetch: direct } = await start(shelf)
  const traffic = new Traffic()
  let latest = { url: '', body: new Uint8Array() }
  const fetch = async (url, init) => {
    if (init.body instanceof Uint8Array)
      latest = { url: String(url), body: traffic.note(init.body) }
    const response = await direct(url, init)
    traffic.note(new Uint8Array(await response.clone().arrayBuffer()))
    return response
  }

  const requestUrls = {}
  for (const [name, [{ connect }, input]] of Object.entries(ASKED)) {
    const client = await connect(`${ADDRESS}/${name}`, { fetch })
    shelf.put({ [`${name}-client`]: client })
    await client.run(input)
    shelf.put({ [`${name}-request`]: latest.body })
    requestUrls[name] = latest.url
  }
  const triples = await ole.connect(`${ADDRESS}/triples`, { fetch })
  const [chunk] = await collect(triples.stream(3, { length: 2 }))
  await triples.close()
  const recipient = await spam.createRecipient(`${ADDRESS}/inbox`, { fetch })
  await spam.send(`${ADDRESS}/inbox`, recipient.address, MAIL, { fetch })
  await recipient.receive()
  const collection = await search.createCollection(`${ADDRESS}/notes`, { fetch })
  const ids = [await collection.add(NOTES[0]), await collection.add(NOTES[1])]
  await collection.read()

  const study = { parties: 2, columns: { loss: { min: 0, max: 999 } } }
  const { invitations } = await statistics.createStudy(ADDRESS, study, { fetch })
  const stores = invitations.map(() => storeOf())
  const parties = await Promise.all(
    invitations.map((link, at) => statistics.join(link, { store: stores[at], fetch })),
  )
  await parties[0].submit([{ loss: 120 }])
  for (const party of [...parties, ...parties]) await party.advance()

  const { localServices } = await import('../fuzz/support/local-services.js')
  const interactive = localServices.find(({ name }) => name === 'interactive network')
  await interactive.visit(await loadHost(interactive.file), traffic.note)
  await server.close()
  cpSync(join(data, DATABASE), join(shelf.folder, DATABASE))
  shelf.put({ recipient, collection, ticket: chunk.ticket })
  shelf.putList(
    'participant',
    stores.map(({ saved }) => saved),
  )
  for (const [kind, bytes] of traffic) shelf.put({ [`message-${kind}`]: bytes })
  shelf.putJson('facts', {
    requestUrls,
    ids,
    invitations,
    oleValues: chunk.values,
    filter,
    score: filter.score(MAIL),
  })
}

async function open(shelf: Shelf): Promise<void> {
  const facts = shelf.json('facts')
  const { server, fetch: direct } = await start(shelf, join(shelf.folder, DATABASE))
  const tap = new Tap(direct)
  const { fetch } = tap

  for (const [kind, name] of Object.entries(MANIFESTS)) {
    const response = await fetch(`${ADDRESS}/${name}/manifest`, {})
    expect(new Uint8Array(await response.arrayBuffer()), name).toEqual(shelf.get(`message-${kind}`))
  }

  for (const [name, [{ connect }, input, output]] of Object.entries(ASKED)) {
    // An old client's request, to its session in the old database.
    const body = shelf.get(`${name}-request`)
    const headers = { 'content-type': 'application/octet-stream' }
    const response = await fetch(facts.requestUrls[name], { method: 'POST', body, headers })
    expect(response.status, name).toBe(200)
    const replies = [new Uint8Array(await response.arrayBuffer())]
    if (name === 'forest') replies.push(shelf.get('message-8'))
    const client = await connect(`${ADDRESS}/${name}`, { fetch, keys: shelf.get(`${name}-client`) })
    expect(client.setupCost.keyBytes, name).toBe(0)
    expect((await client.run(input)).output, name).toEqual(output)
    for (const reply of replies) {
      const run = () => withIdOf(body, () => client.run(input))
      const { output: old } = await tap.answering('/requests$', reply, run)
      // Format 1's forest request holds an input of the other class, as its stored reply shows.
      const isOtherClass = name === 'forest' && basename(dirname(shelf.folder)) === 'format-1'
      expect(old, name).toEqual(isOtherClass ? [0] : output)
    }
  }
  const relu = await inference.connect(`${await server.listen(0)}/relu`)
  const { output } = await relu.run([0.25, -0.75, -0.5, 0.5])
  expect(output).toEqual([1, 0].map((each) => expect.closeTo(each, 1)))
  await relu.close()

  const { alpha, beta } = (await ole.loadService(shelf.get('triples-service'))).redeem(
    shelf.get('ticket'),
  )
  expect(alpha.map((a, at) => (3 * a + beta[at]) % 257)).toEqual(facts.oleValues)

  expect(spam.Filter.fromJSON(facts.filter).score(MAIL)).toBe(facts.score)
  const recipient = await spam.loadRecipient(`${ADDRESS}/inbox`, shelf.get('recipient'), { fetch })
  await spam.send(`${ADDRESS}/inbox`, recipient.address, MAIL, { fetch })
  const mail = { text: MAIL, score: facts.score, spam: true }
  expect(await recipient.receive()).toMatchObject([mail, mail])
  // The mailbox keeps a repeated mail once, so it is emptied before the old one is sent again.
  await recipient.acknowledge()
  await tap.sending('POST .*/mails$', shelf.get('message-41'), () =>
    spam.send(`${ADDRESS}/inbox`, recipient.address, 'the meeting', { fetch }),
  )
  expect(await recipient.receive()).toMatchObject([mail])

  const collection = await search.loadCollection(`${ADDRESS}/notes`, shelf.get('collection'), {
    fetch,
  })
  expect((await collection.search('friday')).ids).toEqual([facts.ids[1]])
  expect((await collection.read()).map(({ text }) => text)).toEqual(NOTES)
  const documents = await tap.answering('/bodies/', shelf.get('message-54'), () =>
    collection.read(),
  )
  expect(documents.map(({ text }) => text)).toEqual(NOTES)

  const parties = await Promise.all(
    shelf
      .list('participant', 2)
      .map((saved, at) => statistics.join(facts.invitations[at], { store: storeOf(saved), fetch })),
  )
  await parties[1].submit([{ loss: 3 }])
  const [results] = await Promise.all(parties.map((party) => party.waitForResults()))
  expect(results.totals.loss).toBe('123')
}

async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = []
  for await (const item of items) all.push(item)
  return all
}

export const hosted: Scenario = { store, open }

/** The collection of the hosted scenario, whose keys are too large to store twice. */
async function openCollection({ folder }: Shelf) {
  const shelf = new Shelf(join(folder, '../hosted'))
  const tap = new Tap((await start(shelf, join(shelf.folder, DATABASE), ['notes'])).fetch)
  const saved = shelf.get('collection')
  const collection = await search.loadCollection(`${ADDRESS}/notes`, saved, { fetch: tap.fetch })
  return { tap, collection }
}

const [ADDING, SEARCHING] = ['POST .*/documents$', '/searches$']
const ADDED = 'dinner on friday'

/** A document with its index, and a search of each form with a reply. */
export const searchTraffic: Scenario = {
  async store(shelf) {
    const { tap, collection } = await openCollection(shelf)
    const added = await tap.record(ADDING, () => collection.add(ADDED))
    const { request, reply } = await tap.record(SEARCHING, () => collection.search('friday'))
    const clear = await tap.record(SEARCHING, () =>
      collection.search('friday', { encrypted: false }),
    )
    shelf.put({ document: added.request, encrypted: request, clear: clear.request, reply })
  },
  async open(shelf) {
    const { tap, collection } = await openCollection(shelf)
    await tap.sending(ADDING, shelf.get('document'), () => collection.add('other words'))
    const documents = await collection.read()
    expect(documents.map(({ text }) => text)).toEqual([...NOTES, ADDED])
    const ids = documents.slice(1).map(({ id }) => id)
    // No document has this word, so only the stored bytes can give a match.
    const find = async () => (await collection.search('absent')).ids
    for (const form of ['encrypted', 'clear']) {
      expect(await tap.sending(SEARCHING, shelf.get(form), find), form).toEqual(ids)
    }
    expect(await tap.answering(SEARCHING, shelf.get('reply'), find)).toEqual(ids)
  },
}
