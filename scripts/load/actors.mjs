// A client of each service. It throws an AssertionError for a wrong answer or a lost write.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import * as inference from 'cipherloom/inference'
import * as lookup from 'cipherloom/lookup'
import * as ole from 'cipherloom/ole'
import * as program from 'cipherloom/program'
import * as search from 'cipherloom/search'
import * as spam from 'cipherloom/spam'
import * as statistics from 'cipherloom/statistics'
import { smallRelu } from '../../tests/server/small-model.ts'
import { logitError } from '../bench/logits.mjs'
import { root } from '../lib/files.mjs'
import { readMnist } from '../lib/mnist.mjs'

const ROWS = 10_000
const MODULUS = 65537
/** A mailbox or a collection is checked and emptied when it has this many. */
const KEPT = 8
const WORDS = 'free money meeting offer schedule pills report today'.split(' ')

export const digits = readMnist('t10k', 100).map(({ input }) => input)
const modelFile = (/** @type {string} */ name) => readFileSync(join(root, 'web/models', name))
const filter = spam.Filter.fromJSON(JSON.parse(String(modelFile('spam-filter.json'))))
const rowOf = (/** @type {number} */ n) => ({ id: `key${n}`, value: String(n * n) })

/** @param {string} name */
export const compileModel = (name) =>
  inference.compile(modelFile(`${name}.onnx`), { range: [0, 1], samples: digits })

export async function compileServices() {
  return {
    digits: await compileModel('lola-small'),
    relu: await inference.compile(smallRelu, { range: [-1, 1], interactive: true }),
    square: await program.compile({ x: program.integer(0, 999) }, ({ x }) => x.square()),
    table: await lookup.compile(
      Array.from({ length: ROWS }, (_, n) => rowOf(n)),
      { key: 'id' },
    ),
    triples: await ole.compile({ modulus: MODULUS }),
    inbox: await spam.compile(filter),
    notes: await search.compile(),
  }
}

/** @type {(output: number[], expected: number[]) => void} */
export function assertClose(output, expected) {
  assert(logitError(expected, output) < 0.02, 'Wrong scores')
}

/** Its `fetch` counts the uploads of keys. */
export function countUploads() {
  const uploads = {
    count: 0,
    /** @type {typeof fetch} */
    fetch: (url, init) => {
      if (String(url).endsWith('/sessions')) uploads.count++
      return fetch(url, init)
    },
  }
  return uploads
}

/**
 * `step` makes request number n. `check` compares what is stored with what was acknowledged.
 * @typedef {{ step(n: number): Promise<void>, check?(): Promise<number> }} Actor
 * @typedef {{ retries?: number, fetch?: typeof fetch }} Reach
 * @typedef {{ url: string, services: Awaited<ReturnType<typeof compileServices>>, options: Reach, keepsAll?: boolean }} Stage
 * @type {Record<string, (stage: Stage) => Promise<Actor>>}
 */
export const ACTORS = {
  async digits({ url, services, options }) {
    const client = await inference.connect(`${url}/digits`, options)
    return {
      async step(n) {
        const input = digits[n % digits.length]
        assertClose((await client.run(input)).output, services.digits.runInClear(input))
      },
    }
  },
  async relu({ url, services, options }) {
    const client = await inference.connect(`${url}/relu`, options)
    return {
      async step(n) {
        const input = [1, 2, 3, 4].map((k) => Math.sin(k * n))
        assert.deepEqual((await client.run(input)).output, services.relu.runInClear(input))
      },
    }
  },
  async square({ url, options }) {
    const client = await program.connect(`${url}/square`, options)
    return {
      step: async (n) => assert.equal((await client.run({ x: n % 1000 })).output, (n % 1000) ** 2),
    }
  },
  async table({ url, options }) {
    const client = await lookup.connect(`${url}/table`, options)
    return {
      step: async (n) =>
        assert.deepEqual((await client.run(`key${n % ROWS}`)).output, [rowOf(n % ROWS)]),
    }
  },
  async triples({ url, services, options }) {
    const client = await ole.connect(`${url}/triples`, options)
    return {
      async step(n) {
        const x = n % MODULUS
        for await (const { values, ticket } of client.stream(x, { length: 100 })) {
          const { alpha, beta } = services.triples.redeem(ticket)
          const expected = Array.from(
            alpha,
            (a, at) => (Number(a) * x + Number(beta[at])) % MODULUS,
          )
          assert.deepEqual(Array.from(values, Number), expected)
        }
      },
    }
  },
  async inbox({ url, options, keepsAll }) {
    const recipient = await spam.createRecipient(`${url}/inbox`, options)
    const sent = new Map()
    const check = async () => {
      const got = new Map(
        (await recipient.receive()).map(({ id, text, score }) => [id, { text, score }]),
      )
      for (const [id, text] of sent)
        assert.deepEqual(got.get(id), { text, score: filter.score(text) })
      const count = sent.size
      sent.clear()
      await recipient.acknowledge()
      return count
    }
    return {
      check,
      async step(n) {
        const text = textOf(n)
        sent.set((await spam.send(`${url}/inbox`, recipient.address, text, options)).id, text)
        if (!keepsAll && sent.size >= KEPT) await check()
      },
    }
  },
  async notes({ url, options, keepsAll }) {
    const collection = await search.createCollection(`${url}/notes`, options)
    const added = new Map()
    const check = async () => {
      const ids = [...added.keys()]
      const stored = new Map((await collection.read()).map(({ id, text }) => [id, text]))
      for (const [id, text] of added) assert.equal(stored.get(id), text)
      const found = (await collection.search('money')).ids.filter((id) => added.has(id))
      assert.deepEqual(
        found,
        ids.filter((id) => added.get(id).includes('money')),
      )
      added.clear()
      for (const id of stored.keys()) await collection.remove(id)
      return ids.length
    }
    return {
      check,
      async step(n) {
        added.set(await collection.add(textOf(n)), textOf(n))
        if (!keepsAll && added.size >= KEPT) await check()
      },
    }
  },
  /** Each step takes a study of two parties one stage on. A party never sends a message twice. */
  async study({ url, options }) {
    /** @type {{ parties: statistics.Participant[], total: number } | undefined} */
    let open
    const begin = async (/** @type {number} */ n) => {
      const study = { parties: 2, columns: { loss: { min: 0, max: 999 } } }
      const { invitations } = await statistics.createStudy(url, study, options)
      const store = { load: () => undefined, save() {} }
      const parties = await Promise.all(
        invitations.map((link) => statistics.join(link, { store, fetch: options.fetch })),
      )
      for (const party of parties) await party.submit([{ loss: n % 1000 }])
      return { parties, total: 2 * (n % 1000) }
    }
    /** @param {statistics.Results | undefined} results */
    const finish = (results) => {
      if (!results) return
      assert.equal(Number(results.totals.loss), open?.total)
      open = undefined
    }
    return {
      async step(n) {
        open ??= await begin(n)
        await open.parties[0].advance()
        finish((await open.parties[1].advance()).results)
      },
      async check() {
        const signal = AbortSignal.timeout(60_000)
        if (open)
          finish(
            (await Promise.all(open.parties.map((party) => party.waitForResults({ signal }))))[0],
          )
        return 0
      },
    }
  },
}

const textOf = (/** @type {number} */ n) =>
  `note ${n}: ${WORDS.filter((_, bit) => (n >> bit) & 1).join(' ')}`

/**
 * Keeps the actors busy while `meanwhile` runs. Then each must succeed again, and its writes are checked.
 * @param {Actor[]} actors
 * @param {() => Promise<void>} meanwhile
 * @param {readonly string[]} expectedCodes errors that are counted; any other ends the run
 */
export async function perform(actors, meanwhile, expectedCodes = []) {
  const tally = { answered: 0, checked: 0, errors: /** @type {Record<string, number>} */ ({}) }
  let [isOver, count] = [false, 0]
  let silent = new Set()
  const allGoOn = async () => {
    silent = new Set(actors)
    const deadline = performance.now() + 60_000
    while (silent.size > 0)
      assert((await sleep(50).then(() => performance.now())) < deadline, 'A client never recovered')
  }
  const play = async (/** @type {Actor} */ actor) => {
    while (!isOver) {
      try {
        const awaited = silent
        await actor.step(count++)
        awaited.delete(actor)
        tally.answered++
      } catch (error) {
        const { code } = /** @type {{ code: string }} */ (error)
        if (!expectedCodes.includes(code)) throw error
        tally.errors[code] = (tally.errors[code] ?? 0) + 1
        await sleep(100)
      }
    }
  }
  const playing = Promise.all(actors.map(play))
  try {
    await Promise.race([playing, meanwhile().then(allGoOn)])
  } finally {
    isOver = true
  }
  await playing
  for (const actor of actors) tally.checked += (await actor.check?.()) ?? 0
  return tally
}
