import type { Ciphertext, SecretKey } from 'cipherloom/gsw'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { seedKeysInEachTest } from '../../support/seeded-keys.js'
import { QUICK, SHIELD, setUp } from './support.js'

seedKeysInEachTest()

/** The measured deviation is from `least` to 1.07 times the predicted one; keys differ by 2%. */
function expectPredicted(secretKey: SecretKey, x: Ciphertext, least: number): void {
  const { deviation, budget } = secretKey.measureNoise(x)
  expect(deviation / x.noiseDeviation).toBeGreaterThan(least)
  expect(deviation / x.noiseDeviation).toBeLessThan(1.07)
  expect(budget).toBeGreaterThan(x.noiseBudget + 1)
}

test("SHIELD's set has a deviation of 3,208 when fresh, and 570,000 after a product", async () => {
  const { context, evaluator, secretKey, publicKey } = await setUp(SHIELD)
  expect(context).toMatchObject({ degree: 1024, modulusBits: 31, base: 2, digits: 31 })
  const fresh = publicKey.encrypt(1)
  const product = evaluator.multiply(fresh, publicKey.encrypt(1))
  for (const [x, reference] of [
    [secretKey.encrypt(1), 10],
    [fresh, 3208],
    [product, 5.7e5],
  ] as const) {
    expect(x.noiseDeviation / reference).toBeCloseTo(1, 2)
    expectPredicted(secretKey, x, 0.92)
  }
})

test.each([
  [undefined, 'publicKey', 3],
  [QUICK, 'secretKey', 2],
  [SHIELD, 'secretKey', 2],
  [SHIELD, 'publicKey', 1],
] as const)(
  'squares under %o and the %s follow the prediction to depth %i',
  async (options, key, depth) => {
    const { evaluator, ...keys } = await setUp(options)
    let x = keys[key].encrypt(1)
    for (let level = 0; level <= depth; level++) {
      if (level > 0) x = evaluator.multiply(x, x)
      // The model counts the top digit in full.
      expectPredicted(keys.secretKey, x, 0.95 * 0.92 ** level)
      expect(keys.secretKey.decrypt(x)).toBe(1)
    }
    expect(() => evaluator.multiply(x, x)).toThrow(failure('NOISE_BUDGET_EXCEEDED', /more bits/))
  },
)

test('doubling follows the prediction until it is refused, as does one factor used again', async () => {
  const { evaluator, secretKey, publicKey } = await setUp(QUICK)
  const bit = publicKey.encrypt(1)
  let x = bit
  for (let step = 0; step < 12; step++) {
    x = evaluator.multiply(x, bit)
    expectPredicted(secretKey, x, 0.87)
  }
  while (x.noiseBudget >= 1) {
    x = evaluator.add(x, x)
    expectPredicted(secretKey, x, 0.87)
  }
  expect(secretKey.decrypt(x)).toBe(x.range[1])
  expect(() => evaluator.add(x, x)).toThrow(failure('NOISE_BUDGET_EXCEEDED', /^This sum/))
})

test('a product of many adds variances, a zero clears them, and the other order fails', async () => {
  const { evaluator, secretKey, publicKey } = await setUp(QUICK)
  const ones = Array.from({ length: 16 }, () => publicKey.encrypt(1))
  const pair = evaluator.multiply(ones[0], ones[1])
  const measured = (x: Ciphertext) =>
    secretKey.measureNoise(x).deviation / secretKey.measureNoise(pair).deviation
  // The noisy factor is in the middle, and must still start the accumulator.
  const all = evaluator.product([...ones.slice(2, 9), pair, ...ones.slice(9)])
  expect(secretKey.decrypt(all)).toBe(1)
  expect(measured(all) / Math.sqrt(15)).toBeCloseTo(1, 1)
  expectPredicted(secretKey, all, 0.87)
  expect(measured(evaluator.multiply(publicKey.encrypt(0), all))).toBeCloseTo(1, 1)

  const wrong = (x: Ciphertext) => evaluator.multiply(ones[2], x, { keepOrder: true })
  expect(measured(wrong(pair))).toBeGreaterThan(10_000)
  expect(() => wrong(wrong(pair))).toThrow(failure('NOISE_BUDGET_EXCEEDED', /one fresh/))
})

test('external products and large factors follow the prediction', async () => {
  const { evaluator, secretKey, publicKey } = await setUp(QUICK)
  const one = publicKey.encrypt(1)
  let vector = publicKey.encryptVector([5, 6], { range: [0, 9] })
  for (let step = 0; step < 20; step++) {
    vector = evaluator.select(one, vector, [1, 2])
    expectPredicted(secretKey, vector, 0.85)
  }
  const factor = secretKey.encrypt(-30, { range: [-30, 0] })
  expectPredicted(secretKey, evaluator.multiply(vector, factor), 0.85)
  expect(() => evaluator.multiply(vector, evaluator.and(one, one))).toThrow(
    failure('NOISE_BUDGET_EXCEEDED', /maxVectorValue/),
  )
})

test('random circuits that reuse their wires are right, and never noisier than predicted', async () => {
  const { evaluator, secretKey, publicKey } = await setUp(QUICK)
  const random = new Random(3)
  const gates = {
    and: (a: number, b: number) => a & b,
    or: (a: number, b: number) => a | b,
    xor: (a: number, b: number) => a ^ b,
    nand: (a: number, b: number) => 1 - (a & b),
  }
  const wires = [0, 1, 1].map((bit) => ({ bit, x: publicKey.encrypt(bit) }))
  let refusals = 0
  for (let step = 0; step < 80; step++) {
    const gate = random.pick(['and', 'or', 'xor', 'nand'] as const)
    const [a, b] = [random.pick(wires), random.pick(wires)]
    try {
      wires.push({ bit: gates[gate](a.bit, b.bit), x: evaluator[gate](a.x, b.x) })
    } catch (error) {
      expect(error).toEqual(failure('NOISE_BUDGET_EXCEEDED', /./))
      refusals++
    }
  }
  for (const { bit, x } of wires) {
    expect(secretKey.decrypt(x)).toBe(bit)
    expectPredicted(secretKey, x, 0)
  }
  expect(refusals).toBeGreaterThan(0)
  expect(wires.length).toBeGreaterThan(40)
})

test('a selection that decomposes the same difference again adds the same noise again', async () => {
  const { evaluator, secretKey, publicKey } = await setUp(QUICK)
  const [bit, step] = [publicKey.encrypt(1), publicKey.encryptVector([1, 0, 1])]
  let count = publicKey.encryptVector([0, 0, 0])
  for (let round = 0; round < 16; round++)
    count = evaluator.select(bit, evaluator.add(count, step), count)
  expectPredicted(secretKey, count, 0.8)
  expect(secretKey.decrypt(count)).toEqual([16, 0, 16])
})

test('digits whose mask has cancelled are not taken for random', async () => {
  const { evaluator, secretKey } = await setUp()
  const x = secretKey.encrypt(1)
  const flat = evaluator.add(evaluator.subtract(x, x), new Array(2048).fill(7))
  let y = x
  for (const _ of [1, 2]) {
    y = evaluator.multiply(flat, y, { keepOrder: true })
    expectPredicted(secretKey, y, 0)
  }
})
