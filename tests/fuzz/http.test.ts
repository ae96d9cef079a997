import * as lookup from 'cipherloom/lookup'
import * as program from 'cipherloom/program'
import * as search from 'cipherloom/search'
import { createServer } from 'cipherloom/server'
import * as spam from 'cipherloom/spam'
import { afterAll, expect, it, vi } from 'vitest'
import { startStudy } from '../protocols/statistics/support.js'
import { services } from '../server/services.js'
import { fuzz, type Target } from './support/campaign.js'
import { oddRequestTarget, record, requestTarget, responseTarget } from './support/http-targets.js'
import { learnEnvelopes } from './support/mutate-envelope.js'
import { restartRandomness } from './support/randomness.js'

const ORIGIN = 'http://localhost'
const onError = vi.fn()
const REQUESTS_A_SERVER = 1000
const start = () =>
  createServer({ services, workers: 1, onError, limits: { requestsPerSecond: 1e9 } })
let server = await start()
let requests = 0
/** The present server's id for each recorded session. */
const sessions = new Map<string, string>()
afterAll(() => server.close({ graceMs: 0 }))

const reach = (url, init) =>
  server.fetch(
    new Request(
      url.replace(/(?<=\/sessions\/)[\w-]+/, (id) => sessions.get(id) ?? id),
      init,
    ),
  )

async function send(url: string, init: RequestInit): Promise<Response> {
  if (++requests % REQUESTS_A_SERVER === 0) await replaceServer()
  const response = await reach(url, init)
  expect(onError).not.toHaveBeenCalled()
  expect(response.status).toBeLessThan(500)
  return response
}

/** A server keeps every mutant that it accepts, so a long run would fill its memory. */
async function replaceServer(): Promise<void> {
  await expectRightAnswers()
  await server.close({ graceMs: 0 })
  server = await start()
  for (const { url, init, body } of tapes.flat().filter(({ init }) => init.body)) {
    const response = await reach(url, init)
    expect(response.ok).toBe(true)
    if (url.endsWith('/sessions'))
      sessions.set(
        JSON.parse(Buffer.from(body).toString()).session,
        (await response.json()).session,
      )
  }
}

async function expectRightAnswers(): Promise<void> {
  // New keys, whose mailbox and collection no case has filled.
  restartRandomness(`good clients ${requests}`)
  for (const visit of Object.values(VISITS))
    expect(await visit({ fetch: reach, retries: 0 })).toBe(true)
  expect(onError).not.toHaveBeenCalled()
}

/** Each gives an answer that is known. */
const VISITS = {
  async program(options) {
    const client = await program.connect(`${ORIGIN}/triple`, options)
    return (await client.run({ x: 7 })).output === 21
  },
  async lookup(options) {
    const client = await lookup.connect(`${ORIGIN}/people`, options)
    return (await client.run('a')).output[0]?.name === 'Ada'
  },
  async mail(options) {
    const recipient = await spam.createRecipient(`${ORIGIN}/inbox`, options)
    await spam.send(`${ORIGIN}/inbox`, recipient.address, 'cheap pills', options)
    const [mail] = await recipient.receive()
    await recipient.acknowledge()
    return mail?.spam
  },
  async search(options) {
    const collection = await search.createCollection(`${ORIGIN}/notes`, options)
    await collection.add('invoice')
    return (await collection.read((await collection.search('invoice')).ids))[0]?.text === 'invoice'
  },
}

const targets: Target[] = []
const tapes = []
for (const [name, visit] of Object.entries(VISITS)) {
  const tape = await record(name, reach, (fetch) => visit({ fetch, retries: 0 }))
  tapes.push(tape)
  targets.push(requestTarget(name, tape, send), responseTarget(name, tape, visit))
}
const study = await record('study', reach, async (fetch) =>
  (await startStudy(ORIGIN, { parties: 3 }, fetch)).advance([0]),
)
tapes.push(study)
const { paths } = await (await reach(`${ORIGIN}/openapi.json`, {})).json()
targets.push(requestTarget('study', study, send), oddRequestTarget(paths, tapes.flat(), send))

fuzz(learnEnvelopes, targets)

it('still gives good clients the right answers', expectRightAnswers)
