import * as lwe from 'cipherloom/lwe'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { expectUniform } from '../../cpp/support/statistics.js'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { Bits, bodyOf, errorOf, maskRow, rootMeanSquare, secretOf } from './reference.js'

const toy = (q: number, options = {}) =>
  lwe.createContext({
    scheme: 'gsw',
    parameters: { n: 16, q, sigma: 3 },
    insecure: true,
    ...options,
  })

describe.each([2 ** 24, 0x7ffe0001, 2 ** 33 + 17])('modulo %i', async (q) => {
  const context = await toy(q, { maxValue: 7 })
  const { secretKey, publicKey } = await context.generateKeys()
  const evaluator = context.evaluator()
  const bits = (q - 1).toString(2).length

  test('random sums and chains give the right number, or an error for a too large one', () => {
    const property = fc.property(fc.nat(), (seed) => {
      const random = new Random(seed)
      const fresh = () => {
        const value = Number(random.next() < 0.8)
        return { value, most: 1, ciphertext: random.pick([secretKey, publicKey]).encrypt(value) }
      }
      const combine = (x, y, how: 'add' | 'multiply') => {
        const apply = (a, b) => (how === 'add' ? a + b : a * b)
        const run = () => evaluator[how](x.ciphertext, y.ciphertext)
        const most = apply(x.most, y.most)
        if (most <= context.maxValue)
          return { value: apply(x.value, y.value), most, ciphertext: context.load(run().toBytes()) }
        expect(run).toThrow(failure('OVERFLOW', /Raise maxValue/))
        return x
      }
      let total = fresh()
      for (let step = 0; step < 6; step++) {
        const other = random.flag() ? fresh() : combine(fresh(), fresh(), 'add')
        const pair = random.shuffled([total, other])
        total = combine(pair[0], pair[1], random.pick(['add', 'multiply', 'multiply']))
        expect(secretKey.decrypt(total.ciphertext)).toBe(total.value)
      }
      const method = random.pick(['drum', 'round'] as const)
      expect(secretKey.decrypt(total.ciphertext.compress({ method, droppedBits: 8 }))).toBe(
        total.value,
      )
    })
    fc.assert(property, { seed: 3, numRuns: 25 })
  })

  test.each([0, 1])('each row of an encrypted %i is a fresh sample of m 2^k t[j]', (bit) => {
    const [secret] = secretOf(secretKey, context, 1)
    const gadget = (row: number) =>
      BigInt(bit * ([...secret, 1][Math.floor(row / bits)] as number)) << BigInt(row % bits)
    const rowsOf = (key: typeof secretKey | typeof publicKey) => {
      const body = bodyOf(key.encrypt(bit))
      const seed = body.subarray(9, 9 + body.readUInt32LE(5))
      const packed = new Bits(body.subarray(9 + seed.length))
      return Array.from({ length: 17 * bits }, (_, row) => {
        const mask = seed.length > 0 ? maskRow(seed, row, context) : packed.many(16, bits)
        const last = packed.read(bits)
        packed.align()
        return { mask, last, error: errorOf(mask, last, secret, q, gadget(row)) }
      })
    }
    for (const [key, least, most] of [
      [secretKey, 2.6, 3.4],
      [publicKey, 20, 110],
    ] as const) {
      const rows = [...rowsOf(key), ...rowsOf(key)]
      const deviation = rootMeanSquare(rows.map(({ error }) => error))
      expect(deviation).toBeGreaterThan(least)
      expect(deviation).toBeLessThan(most)
      // Two encryptions share no row, as they would if each were the public matrix plus m G.
      expect(new Set(rows.map(({ mask }) => String(mask.slice(0, 3)))).size).toBe(rows.length)
      expectUniform(
        rows.map(({ last }) => Math.floor((16 * last) / q)),
        16,
      )
    }
  })
})

test('a chain stops before its noise can give a wrong bit, sooner if one factor repeats', async () => {
  const context = await toy(2 ** 15)
  const { secretKey } = await context.generateKeys()
  const evaluator = context.evaluator()
  const lengthOf = (next: () => lwe.Ciphertext) => {
    let [product, length] = [secretKey.encrypt(1), 0]
    expect(() => {
      for (; length < 1000; length++) {
        product = evaluator.multiply(product, next())
        expect(secretKey.decrypt(product)).toBe(1)
      }
    }).toThrow(failure('NOISE_BUDGET_EXCEEDED', /fewer products/))
    return length
  }
  const stored = secretKey.encrypt(1).toBytes()
  // The threshold is 4096, a product adds 3 √255, and 2^-128 lies 13.37 deviations out.
  expect(lengthOf(() => secretKey.encrypt(1))).toBe(40)
  expect(lengthOf(() => context.load(stored))).toBe(6)
})

test('compression allows for a mask whose low bits doubling has cleared', async () => {
  const context = await lwe.createContext({ scheme: 'gsw', maxValue: 511, failureBits: 40 })
  const { secretKey } = await context.generateKeys()
  const evaluator = context.evaluator()
  const approximation = { method: 'drum', droppedBits: 7 } as const
  let x = secretKey.encrypt(1).compress({ method: 'exact' })
  expect(secretKey.decrypt(x.compress(approximation))).toBe(1)
  for (let doubling = 0; doubling < 8; doubling++) x = evaluator.add(x, x)
  expect(secretKey.decrypt(x)).toBe(256)
  expect(() => x.compress(approximation)).toThrow(failure('NOISE_BUDGET_EXCEEDED', /fewer bits/))
})

test("with values of one bit, DWE's set keeps only its 11 bits", async () => {
  const context = await lwe.createContext({
    scheme: 'gsw',
    parameters: 'GSW-DWE',
    insecure: true,
    maxValue: 1,
  })
  const { secretKey } = await context.generateKeys()
  expect(
    secretKey.decrypt(secretKey.encrypt(1).compress({ method: 'drum', droppedBits: 22 })),
  ).toBe(1)
})

test('products of products, and arithmetic after compression, are refused', async () => {
  const context = await toy(2 ** 24)
  const { secretKey } = await context.generateKeys()
  const { secretKey: otherKey } = await context.generateKeys()
  const evaluator = context.evaluator()
  const x = secretKey.encrypt(1)
  const square = evaluator.multiply(x, x)
  const small = square.compress({ method: 'drum', droppedBits: 4 })
  expect(() => evaluator.multiply(square, square)).toThrow(failure('INVALID_ARGUMENT', /chain/))
  for (const misuse of [
    () => evaluator.multiply(small, x),
    () => evaluator.add(x, small),
    () => small.compress({ method: 'exact' }),
  ]) {
    expect(misuse).toThrow(failure('INVALID_ARGUMENT', /only be decrypted/))
  }
  expect(() => evaluator.add(x, otherKey.encrypt(1))).toThrow(
    failure('KEY_MISMATCH', /two ciphertexts/),
  )
  expect(() => evaluator.add(x, 1 as never)).toThrow(failure('INVALID_ARGUMENT', /not a number/))
  expect(() => secretKey.encrypt(2)).toThrow(failure('OUT_OF_RANGE', /0 or 1/))
})

test.each([
  [undefined, 'drum', 13],
  [undefined, 'round', 14],
  ['GSW', 'drum', 19],
  ['GSW-DWE', 'drum', 21],
] as const)(
  'the set %s multiplies, and %s can drop %i bits but no more',
  async (parameters, method, droppedBits) => {
    const context = await lwe.createContext({
      scheme: 'gsw',
      parameters,
      insecure: parameters !== undefined,
    })
    const { secretKey } = await context.generateKeys()
    const evaluator = context.evaluator()
    const one = secretKey.encrypt(1)
    const two = evaluator.add(evaluator.multiply(one, one), one)
    expect(secretKey.decrypt(two.compress({ method, droppedBits }))).toBe(2)
    expect(() => two.compress({ method, droppedBits: droppedBits + 1 })).toThrow(
      failure('NOISE_BUDGET_EXCEEDED', /Drop fewer bits/),
    )
  },
)
