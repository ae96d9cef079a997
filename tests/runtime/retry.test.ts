import * as inference from 'cipherloom/inference'
import * as program from 'cipherloom/program'
import * as search from 'cipherloom/search'
import * as spam from 'cipherloom/spam'
import { expect, it, onTestFinished } from 'vitest'
import { pauseAfter } from '../../ts/runtime/retry.js'
import { eventually, REFUSAL } from '../server/links.js'
import { startRelay } from '../server/relay.js'
import { serve, services } from '../server/services.js'

const refusing = (status: number, code: string) =>
  Response.json({ error: { code, message: 'No.' } }, { status })

/** Gives the scripted answers to requests, and then the server's own. */
async function scripted(answers: (() => Response)[], retries?: number) {
  const { url } = await serve({ services: { triple: services.triple } })
  const bodies = []
  const client = await program.connect(`${url}/triple`, {
    retries,
    async fetch(target, init) {
      if (!String(target).endsWith('/requests')) return fetch(target, init)
      bodies.push(init?.body)
      return answers.shift()?.() ?? fetch(target, init)
    },
  })
  return { client, bodies }
}

it('pauses twice as long each time, at random, and as long as it is asked within reason', () => {
  for (const [failures, askedMs, least, most] of [
    [0, 0, 100, 200],
    [3, 0, 800, 1600],
    [99, 0, 5000, 10_000],
    [0, 3000, 3000, 3100],
    [0, 1e9, 10_000, 10_100],
  ]) {
    const pauses = Array.from({ length: 50 }, () => pauseAfter(failures, askedMs))
    expect(pauses.every((ms) => ms >= least && ms <= most)).toBe(true)
    expect(new Set(pauses).size).toBeGreaterThan(1)
  }
})

it('sends the same bytes again while the server is busy or away', async () => {
  const cut = () => {
    throw new TypeError('cut')
  }
  const { client, bodies } = await scripted([
    () => refusing(429, 'RATE_LIMITED'),
    cut,
    () => new Response('Bad gateway', { status: 502 }),
  ])
  expect((await client.run({ x: 2 })).output).toBe(6)
  expect([bodies.length, new Set(bodies).size]).toEqual([4, 1])
})

it.each([
  ['SERVER_BUSY', () => refusing(503, 'SERVER_BUSY'), 2],
  ['TIMED_OUT', () => refusing(503, 'TIMED_OUT'), 1],
  ['SERVER_ERROR', () => refusing(500, 'SERVER_ERROR'), 1],
  ['DAMAGED_DATA', () => new Response('no ciphertext'), 1],
])('with one retry, ends in %s', async (code, answer, requests) => {
  const { client, bodies } = await scripted([answer, answer, answer], 1)
  await expect(client.run({ x: 2 })).rejects.toMatchObject({ code })
  expect(bodies).toHaveLength(requests)
})

it('stops waiting when it is aborted, and stays usable', async () => {
  const controller = new AbortController()
  const busy = () => {
    setTimeout(() => controller.abort('enough'))
    return new Response('', { status: 503, headers: { 'retry-after': '10' } })
  }
  const { client, bodies } = await scripted([busy])
  await expect(client.run({ x: 2 }, { signal: controller.signal })).rejects.toMatchObject({
    code: 'ABORTED',
    cause: 'enough',
  })
  expect(bodies).toHaveLength(1)
  expect((await client.run({ x: 2 })).output).toBe(6)
})

it("aborts every kind of client's call, and no later one", async () => {
  const { url } = await serve()
  const controller = new AbortController()
  const options = { signal: controller.signal }
  const network = await inference.connect(`${url}/relu`, options)
  const recipient = await spam.createRecipient(`${url}/inbox`, options)
  const collection = await search.createCollection(`${url}/notes`, options)
  const calls = [
    (each) => network.run([1, 0, 0, 0], { ...each, onLayer: () => controller.abort() }),
    (each) => program.connect(`${url}/triple`, each),
    (each) => spam.send(`${url}/inbox`, recipient.address, 'a', each),
    (each) => recipient.receive(undefined, each),
    (each) => collection.add('a', each),
    (each) => collection.search('a', each),
  ]
  for (const call of calls) {
    await expect(call(options)).rejects.toMatchObject({ code: 'ABORTED' })
    await call({})
  }
  await expect(collection.list({ signal: controller })).rejects.toThrow('AbortSignal')
})

it.each(['SERVER_BUSY', 'SESSION_EXPIRED'])(
  'repeats an interactive run after %s only if none of it came',
  async (code) => {
    const relay = await startRelay(`${(await serve()).url}/relu`)
    onTestFinished(() => relay.close())
    const refusal = Buffer.concat([
      Uint8Array.of(REFUSAL),
      Buffer.from(JSON.stringify({ error: { code, message: 'No.' } })),
    ])
    const client = await relay.connect()
    const runRefusing = (frame: number) => {
      let seen = 0
      relay.tamper = ({ direction, packet, pass }) =>
        pass(direction === 'down' && seen++ === frame ? refusal : packet)
      return client.run([1, 0, 0, 0])
    }
    await runRefusing(-1)
    await runRefusing(0)
    expect(relay.links).toBe(2)
    await expect(runRefusing(1)).rejects.toMatchObject({ code: 'PROTOCOL_VIOLATION' })
    expect(relay.links).toBe(2)
  },
)

it('closes a link whose opening is aborted', async () => {
  const relay = await startRelay(`${(await serve()).url}/relu`)
  onTestFinished(() => relay.close())
  const controller = new AbortController()
  relay.tamper = () => controller.abort()
  await expect(relay.connect({ signal: controller.signal })).rejects.toMatchObject({
    code: 'ABORTED',
  })
  await eventually(() => expect(relay.open()).toBe(0))
})
