// Answers to parties whose secrets can't be saved. Each party is made again from a seed.
import * as inference from 'cipherloom/inference'
import * as kem from 'cipherloom/kem'
import * as ole from 'cipherloom/ole'
import { expect } from 'vitest'
import { loadHost } from '../../dist/protocols/hosts.js'
import { connectInteractive } from '../../dist/protocols/inference/interactive/client.js'
import { type Link, localLinks } from '../../dist/runtime/link.js'
import { loadCore } from '../../dist/runtime/load-core.js'
import { smallRelu } from '../server/small-model.js'
import { ADDRESS } from './hosting.js'
import { digestOf, seeded } from './replay.js'
import type { Scenario } from './shelf.js'

const EXCHANGES = ['Frodo-I', 'NewHope'] as const

async function offerOf(name: (typeof EXCHANGES)[number]) {
  const exchange = await kem.loadExchange(name)
  return { exchange, offer: await seeded(() => exchange.offer()) }
}

const keyExchange: Scenario = {
  async store(shelf) {
    for (const name of EXCHANGES) {
      const { exchange, offer } = await offerOf(name)
      const { message, sharedSecret } = exchange.answer(offer.message)
      shelf.put({ [`${name}-answer`]: message, [`${name}-secret`]: sharedSecret })
    }
  },
  async open(shelf) {
    for (const name of EXCHANGES) {
      const { offer } = await offerOf(name)
      expect(offer.finish(shelf.get(`${name}-answer`)), name).toEqual(shelf.get(`${name}-secret`))
    }
  },
}

const askOle = () =>
  seeded(async () => {
    const receiver = await ole.createReceiver({ modulus: 257 })
    return { receiver, vector: receiver.request(3), batch: receiver.request([100, 7]) }
  })

const oleReplies: Scenario = {
  async store(shelf) {
    const { receiver, vector, batch } = await askOle()
    const sender = await ole.createSender(receiver.setup)
    shelf.put({
      vector: sender.respond(vector, [1, 2], [5, 6]),
      batch: sender.respond(batch, [3, 4], [5, 6]),
    })
  },
  async open(shelf) {
    const { receiver } = await askOle()
    expect(receiver.finish(shelf.get('vector'))).toEqual([8, 12])
    expect(receiver.finish(shelf.get('batch'))).toEqual([305 % 257, 34])
  },
}

/** `answer` stands for the server: it gets the client's setup and request. */
async function streamOle(manifest: Uint8Array, answer: (...sent: Uint8Array[]) => Uint8Array) {
  let setup: Uint8Array
  const fetch = async (url, { body }) => {
    if (url.endsWith('/manifest')) return new Response(manifest)
    if (url.endsWith('/requests')) return new Response(answer(setup, body))
    setup ??= body
    return Response.json({ session: 'only' })
  }
  return seeded(async () => {
    const client = await ole.connect(`${ADDRESS}/triples`, { fetch })
    const { value } = await client.stream(3, { length: 2 }).next()
    await client.close()
    return value
  })
}

const oleStream: Scenario = {
  async store(shelf) {
    const service = await ole.compile({ modulus: 257 })
    const host = await loadHost(service.toBytes())
    shelf.put({ service, manifest: host.manifest })
    await streamOle(host.manifest, (setup, request) => {
      shelf.put({ chunk: host.openSession(setup).respond(request) })
      return shelf.get('chunk')
    })
  },
  async open(shelf) {
    const { values, ticket } = await streamOle(shelf.get('manifest'), () => shelf.get('chunk'))
    const { alpha, beta } = (await ole.loadService(shelf.get('service'))).redeem(ticket)
    expect(values).toEqual([0, 1].map((at) => (3 * alpha[at] + beta[at]) % 257))
  },
}

/** One run. The client's frames are large, so only their digests are kept. */
async function converse(manifest: Uint8Array, link: Pick<Link, 'send' | 'receive' | 'close'>) {
  const sent: string[] = []
  const send = (frame: Uint8Array) => {
    sent.push(digestOf(frame))
    return link.send(frame)
  }
  const core = await loadCore()
  return seeded(async () => {
    const openLink = async () => ({ ...link, isClosed: false, send })
    const client = await connectInteractive(core, manifest, openLink, { retries: 0 })
    const { output } = await client.run([0.25, -0.75, -0.5, 0.5])
    await client.close()
    return { output, sent }
  })
}

const conversation: Scenario = {
  async store(shelf) {
    const service = await inference.compile(smallRelu, { range: [-1, 1], interactive: true })
    const host = await loadHost(service.toBytes())
    const [near, far] = localLinks()
    const serving = expect(host.converse(far)).rejects.toThrow()
    const frames: Uint8Array[] = []
    const receive = async () => {
      const frame = await near.receive()
      frames.push(frame.slice())
      return frame
    }
    const { sent } = await converse(host.manifest, { ...near, receive })
    await serving
    shelf.put({ manifest: host.manifest })
    shelf.putList('frame', frames)
    shelf.putJson('facts', { received: frames.length, sent })
  },
  async open(shelf) {
    const facts = shelf.json('facts')
    const frames = shelf.list('frame', facts.received)
    const link = { send: async () => {}, receive: async () => frames.shift(), close() {} }
    const { output, sent } = await converse(shelf.get('manifest'), link)
    expect(output).toEqual([1, 0].map((each) => expect.closeTo(each, 1)))
    expect(frames).toEqual([])
    // What the old server understood.
    expect(sent).toEqual(facts.sent)
  },
}

export const EPHEMERAL_SCENARIOS: Record<string, Scenario> = {
  'key-exchange': keyExchange,
  'ole-replies': oleReplies,
  'ole-stream': oleStream,
  conversation,
}
