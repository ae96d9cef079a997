import * as bfv from 'cipherloom/bfv'
import { afterEach, expect, test, vi } from 'vitest'
import { median } from '../../../scripts/bench/report.mjs'
import {
  allowedWaste,
  sampleCircuits,
  wasteOf,
} from '../../../scripts/bench/schemes/noise-circuits.mjs'
import { BfvNoiseModel } from '../../../ts/analysis/bfv-noise.js'
import { chooseParameters } from '../../../ts/schemes/bfv/options.js'
import { Random } from '../../support/random.js'
import { fixRandomness, inTheClear, randomValues, setUp } from './support.js'

/** Undefined if the operation is refused for its noise. */
function unlessSpent(operation: () => bfv.Ciphertext): bfv.Ciphertext | undefined {
  try {
    return operation()
  } catch (error) {
    if ((error as { code?: string }).code !== 'NOISE_BUDGET_EXCEEDED') throw error
  }
}

afterEach(() => vi.restoreAllMocks())

test.each([
  [4096, 2, 61],
  [8192, 4, 15],
  [16384, 10, 9],
])(
  'at degree %d, the prediction holds on the benchmark circuits and wastes little, to depth %d',
  async (degree, chainDepth, keyCount) => {
    // The waste of a single key varies by more than the margin, so take a median of fixed keys.
    fixRandomness(degree)
    const treeDepth = 5
    const samples = await sampleCircuits(degree, keyCount, treeDepth)
    expect(samples.size).toBe(7)
    for (const [circuit, results] of samples) {
      for (const result of results) {
        const [{ depth }, wastes] = [result[0], result.map(wasteOf)]
        const label = `${circuit}, at depth ${depth}`
        expect(Math.min(...wastes), label).toBeGreaterThan(1)
        if (result.length === keyCount)
          expect(median(wastes), label).toBeLessThan(allowedWaste(depth))
      }
      if (/squarings|running/.test(circuit)) expect(results[chainDepth - 1]).toHaveLength(keyCount)
    }
  },
)

test('without measuring operands, a prediction for one time in eight fails no more often', async () => {
  fixRandomness(1)
  const [options, keyCount, failureBits] = [{ degree: 8192, plainModulus: 65537 }, 96, 3]
  const context = await bfv.createContext(options)
  const { ring } = chooseParameters(options)
  const model = new BfvNoiseModel(ring, options.plainModulus, failureBits)
  const level = ring.primes.length
  const fresh = model.publicEncryption(level)
  const wastes = { square: [] as number[], 'same operand': [] as number[] }
  for (let round = 0; round < keyCount; round++) {
    const { secretKey, publicKey, evaluationKeys } = await context.generateKeys()
    const evaluator = context.evaluator(evaluationKeys)
    const x = publicKey.encrypt([1])
    const square = evaluator.multiply(x, x)
    for (const [chain, found] of Object.entries(wastes)) {
      let [y, noise] = [square, model.multiply(fresh, fresh, level)]
      while (y.depth < 4) {
        y = evaluator.multiply(y, chain === 'square' ? y : x)
        noise = model.multiply(noise, chain === 'square' ? noise : fresh, level)
      }
      found.push(secretKey.measureNoiseBudget(y) - model.budget(noise))
    }
  }
  for (const [chain, found] of Object.entries(wastes)) {
    expect(found.filter((waste) => waste < 0).length, chain).toBeLessThanOrEqual(keyCount / 8)
    // Real keys come near so mild a bound, which is what lets this test notice a wrong model.
    expect(Math.min(...found), chain).toBeLessThan(3)
  }
})

test("a product's prediction follows the norm of its shallower operand", async () => {
  const { context, secretKey, evaluator } = await setUp({ degree: 8192, plainModulus: 65537 })
  const candidates = Array.from({ length: 100 }, () => secretKey.encrypt([1]))
  const square = evaluator.multiply(candidates[0], candidates[0])
  const products = candidates.map((x) => ({ x, budget: evaluator.multiply(square, x).noiseBudget }))
  products.sort((left, right) => left.budget - right.budget)
  const [peaked, flat] = [products[0], products[products.length - 1]]
  expect(flat.budget - peaked.budget).toBeGreaterThan(0.15)
  // Whichever side the operand is on, and wherever it was loaded, it is the one that is measured.
  const loaded = context.load(peaked.x.toBytes(), 'ciphertext')
  expect(evaluator.multiply(loaded, square).noiseBudget).toBeCloseTo(peaked.budget, 1)
  let y = square
  while (y.depth < 4) y = evaluator.multiply(y, peaked.x)
  expect(secretKey.measureNoiseBudget(y)).toBeGreaterThan(y.noiseBudget + 1)
})

test.each([2048, 4096, 8192])(
  'random circuits at degree %d are right, and within their prediction',
  async (degree) => {
    const { context, secretKey, publicKey, evaluator } = await setUp(
      { degree, plainBits: 13, failureBits: 40 },
      { rotations: [1, 64], swapRows: true },
    )
    const clear = inTheClear(context)
    const random = new Random(degree)
    const pool = [publicKey, secretKey].map((key) => {
      const values = randomValues(context, random)
      return { values, ciphertext: key.encrypt(values) }
    })
    for (let step = 0; step < 150; step++) {
      const [x, y] = [random.pick(pool.slice(-6)), random.pick(pool)]
      const [steps, spare] = [random.pick([1, 64]), random.int(0, 100)]
      const [run, values] = random.pick<[() => bfv.Ciphertext, number[]]>([
        [() => evaluator.add(x.ciphertext, y.ciphertext), clear.add(x.values, y.values)],
        [() => evaluator.subtract(x.ciphertext, y.values), clear.subtract(x.values, y.values)],
        [() => evaluator.multiply(x.ciphertext, y.ciphertext), clear.multiply(x.values, y.values)],
        [() => evaluator.multiply(y.ciphertext, x.values), clear.multiply(x.values, y.values)],
        [() => evaluator.rotate(x.ciphertext, steps), clear.rotate(x.values, steps)],
        [() => evaluator.swapRows(y.ciphertext), clear.swapRows(y.values)],
        [() => evaluator.shrink(y.ciphertext, spare), y.values],
      ])
      const ciphertext = unlessSpent(run)
      if (!ciphertext) continue
      expect(secretKey.decrypt(ciphertext)).toEqual(values)
      expect(secretKey.measureNoiseBudget(ciphertext)).toBeGreaterThan(ciphertext.noiseBudget)
      pool.push({ values, ciphertext })
    }
    expect(pool.length).toBeGreaterThan(50)
  },
)

test('summing all slots, which piles the noise into one coefficient, is within the prediction', async () => {
  const rotations = Array.from({ length: 11 }, (_, k) => 2 ** k)
  const { secretKey, publicKey, evaluator } = await setUp(
    { degree: 4096, plainModulus: 65537 },
    { rotations, swapRows: true },
  )
  const ones = publicKey.encrypt(new Array(4096).fill(1))
  let sum = evaluator.multiply(ones, ones)
  for (const steps of rotations) sum = evaluator.add(sum, evaluator.rotate(sum, steps))
  sum = evaluator.add(sum, evaluator.swapRows(sum))
  expect(secretKey.decrypt(sum)).toEqual(new Array(4096).fill(4096))
  expect(secretKey.measureNoiseBudget(sum)).toBeGreaterThan(sum.noiseBudget)
})

test('a plaintext that resonates with the noise, used again and again, is within the prediction', async () => {
  const { secretKey, evaluator } = await setUp({
    degree: 8192,
    plainModulus: 257,
    encoding: 'coefficients',
  })
  const ones = new Array(8192).fill(1)
  let rounds = 0
  for (let x: bfv.Ciphertext | undefined = secretKey.encrypt(ones); x; rounds++) {
    const known: bfv.Ciphertext = x
    expect(secretKey.measureNoiseBudget(x)).toBeGreaterThan(x.noiseBudget)
    x = unlessSpent(() => evaluator.multiply(known, ones))
  }
  expect(rounds).toBeGreaterThan(10)
})

test('rounding errors that line up with a plaintext are within the prediction', async () => {
  const degree = 32768
  const { secretKey, evaluator } = await setUp({
    degree,
    plainModulus: 3,
    encoding: 'coefficients',
    modulusBits: 60,
  })
  // The Rudin-Shapiro sequence has a small canonical norm for its energy.
  const signs = Array.from(
    { length: degree },
    (_, i) => (-1) ** (i & (i >> 1)).toString(2).replaceAll('0', '').length,
  )
  let x = secretKey.encrypt(signs)
  for (const additions of [0, 100]) {
    for (let i = 0; i < additions; i++) x = evaluator.add(x, signs)
    const product = evaluator.multiply(x, signs.toReversed())
    expect(secretKey.measureNoiseBudget(product)).toBeGreaterThan(product.noiseBudget + 0.5)
  }
})

test('adding a deep ciphertext times zero does not disguise a repeated operand', async () => {
  const { publicKey, evaluator } = await setUp({ degree: 8192, plainModulus: 65537 })
  const x = publicKey.encrypt([2])
  let [plain, disguised] = [x, x]
  for (let depth = 0; depth < 4; depth++) {
    plain = evaluator.multiply(plain, x)
    disguised = evaluator.multiply(disguised, evaluator.add(x, evaluator.multiply(disguised, 0)))
  }
  expect(disguised.noiseBudget).toBe(plain.noiseBudget)
})
