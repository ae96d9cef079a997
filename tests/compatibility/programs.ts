// Program services on reals and with a comparison, each with a saved client and one exchange.
import * as program from 'cipherloom/program'
import { expect } from 'vitest'
import { ADDRESS, serveSamples } from './hosting.js'
import { Tap, withIdOf } from './replay.js'
import type { Scenario, Shelf } from './shelf.js'

const PROGRAMS = {
  real: {
    compile: () =>
      program.compile(
        { x: program.real(-1, 1) },
        ({ x }) => ({ y: x.square().multiply(0.5).add(1) }),
        { tolerance: 0.004 },
      ),
    old: [{ x: 0.5 }, { y: expect.closeTo(1.125, 2) }],
    fresh: [{ x: -1 }, { y: expect.closeTo(1.5, 2) }],
  },
  comparison: {
    compile: () => program.compile({ x: program.integer(0, 3) }, ({ x }) => x.greaterThan(1)),
    old: [{ x: 2 }, 1],
    fresh: [{ x: 1 }, 0],
  },
} as const

async function start(shelf: Shelf): Promise<Tap> {
  return new Tap((await serveSamples(shelf, Object.keys(PROGRAMS), {})).fetch)
}

export const programs: Scenario = {
  async store(shelf) {
    for (const [name, { compile }] of Object.entries(PROGRAMS)) {
      shelf.put({ [`${name}-service`]: await compile() })
    }
    const tap = await start(shelf)
    for (const [name, { old }] of Object.entries(PROGRAMS)) {
      const client = await program.connect(`${ADDRESS}/${name}`, { fetch: tap.fetch })
      const { request, reply } = await tap.record('/requests$', () => client.run(old[0]))
      shelf.put({
        [`${name}-client`]: client,
        [`${name}-request`]: request,
        [`${name}-reply`]: reply,
      })
    }
  },
  async open(shelf) {
    const tap = await start(shelf)
    for (const [name, { old, fresh }] of Object.entries(PROGRAMS)) {
      const [keys, request, reply] = ['client', 'request', 'reply'].map((part) =>
        shelf.get(`${name}-${part}`),
      )
      const client = await program.connect(`${ADDRESS}/${name}`, { fetch: tap.fetch, keys })
      const run = () => withIdOf(request, async () => (await client.run(fresh[0])).output)
      expect(await run(), name).toEqual(fresh[1])
      expect(await tap.sending('/requests$', request, run), name).toEqual(old[1])
      expect(await tap.answering('/requests$', reply, run), name).toEqual(old[1])
    }
  },
}
