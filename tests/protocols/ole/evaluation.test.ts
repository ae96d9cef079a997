import { deepStrictEqual } from 'node:assert'
import * as ole from 'cipherloom/ole'
import { describe, expect, test } from 'vitest'
import { Random } from '../../support/random.js'
import { BLOCK, createParties, inTheClear, PRIME, someValues } from './support.js'

const KINDS = ['vector', 'batch'] as const
type Parties = Awaited<ReturnType<typeof createParties>>

function check({ receiver, sender }: Parties, kind: ole.Kind, length: number, random: Random) {
  const { modulus } = sender.plan
  const [xs, alpha, beta] = [0, 1, 2].map(() => someValues(random, modulus, length))
  const x = kind === 'vector' ? xs[0] : xs
  const request = receiver.request(x)
  const reply = sender.respond(request, alpha, beta)
  const message = `${kind} of ${length} modulo ${modulus}`
  deepStrictEqual(receiver.finish(reply), inTheClear(modulus, x, alpha, beta), message)
  return { request, reply }
}

describe('outputs equal alpha * x + beta', () => {
  // Among them are a ciphertext prime, a lane's prime, and a multiple of the first.
  const collisions = [1073692673, 1073053697, 1073692673 * 1000]
  const powers = [2, 255, 256, 2 ** 30 - 1, 2 ** 30, 2 ** 30 + 1, 2 ** 32, 2 ** 40 - 1, 2 ** 40]
  const primes = [17, 31, 32, 40].map(ole.findBatchModulus)

  test.each([...powers, ...primes, ...collisions])('modulo %i', async (modulus) => {
    const parties = await createParties({ modulus })
    for (const kind of KINDS) check(parties, kind, BLOCK, new Random(modulus % 1000))
  })

  test('at random moduli and lengths, in either mode, with any stock of zeros', async () => {
    const random = new Random(6)
    for (let run = 0; run < 12; run++) {
      const modulus = Math.floor(2 ** (8 + 32 * random.next()))
      const mode = random.pick(['compute', 'communication'] as const)
      const parties = await createParties({ modulus, mode })
      if (random.flag()) parties.sender.preprocess(random.int(1, 2 * BLOCK), random.pick(KINDS))
      for (const kind of KINDS) check(parties, kind, random.int(1, 2 * BLOCK), random)
    }
  })

  test.each([PRIME, 1000])('around the ends of blocks, modulo %i', async (modulus) => {
    const parties = await createParties({ modulus })
    for (const length of [1, BLOCK - 1, BLOCK + 1, 2 * BLOCK, 2 * BLOCK + 1]) {
      for (const kind of KINDS) check(parties, kind, length, new Random(length))
    }
  })

  test.each([256, 2 ** 40])('with the largest noise and carries, modulo %i', async (modulus) => {
    const { receiver, sender } = await createParties({ modulus })
    for (const value of [modulus / 2, modulus - 1]) {
      const all = new Array<number>(BLOCK).fill(value)
      for (const x of [value, all]) {
        const outputs = receiver.finish(sender.respond(receiver.request(x), all, all))
        deepStrictEqual(outputs, inTheClear(modulus, x, all, all))
      }
    }
  })

  test('for bigints and typed arrays, with replies in any order', async () => {
    const { receiver, sender } = await createParties({ modulus: 2n ** 32n })
    const first = sender.respond(receiver.request(3n), BigUint64Array.of(5n, 2n ** 31n), [1n, 2])
    const second = sender.respond(
      receiver.request(Uint32Array.of(2, 4)),
      [7, 8],
      Uint8Array.of(0, 1),
    )
    expect(receiver.finish(second)).toEqual([14, 33])
    expect(receiver.finish(first)).toEqual([16, 2 ** 31 + 2])
  })
})

test.each(['communication', 'compute'] as const)(
  '8,192 OLEs at 32 bits take what the plan says, under 400 kB, in %s mode',
  async (mode) => {
    const parties = await createParties({ modulus: PRIME, mode })
    for (const kind of KINDS) {
      const { request, reply } = check(parties, kind, BLOCK, new Random(1))
      const { requestBytes, replyBytes } = parties.sender.plan[kind]
      expect([request.length - requestBytes, reply.length - replyBytes]).toEqual([96, 96])
      expect(request.length + reply.length).toBeLessThan(mode === 'compute' ? 400_000 : 240_000)
    }
  },
)

test('each preprocessed piece serves one ciphertext', async () => {
  const { receiver, sender } = await createParties({ modulus: 2 ** 32 })
  sender.preprocess(2 * BLOCK + 1)
  expect(sender.preprocessed).toBe(3)
  const request = receiver.request(1)
  const left: number[] = []
  // Without its encryption of zero, each of these replies would be the same bytes.
  const replies = Array.from({ length: 5 }, () => {
    const reply = sender.respond(request, [5], [6])
    left.push(sender.preprocessed)
    return Buffer.from(reply).toString('base64')
  })
  expect(left).toEqual([2, 1, 0, 0, 0])
  expect(new Set(replies).size).toBe(5)
  sender.preprocess(1, 'batch')
  expect(sender.preprocessed).toBe(sender.plan.batch.ciphertexts)
})

test('findBatchModulus gives the largest modulus with one ciphertext to a block', async () => {
  const found = [17, 19, 20, 32, 40].map(ole.findBatchModulus)
  expect(found).toEqual([114689, 163841, 1032193, 4294475777, 1099511480321])
  expect((await ole.compile({ modulus: PRIME })).plan.batch.ciphertexts).toBe(1)
  expect((await ole.compile({ modulus: PRIME + 1 })).plan.batch.ciphertexts).toBe(5)
})
