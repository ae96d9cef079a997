import type * as bfv from 'cipherloom/bfv'
import { expect, test } from 'vitest'
import { Random } from '../../support/random.js'
import { inTheClear, randomValues, setUp } from './support.js'

/** Undefined if the operation is refused for its noise. */
function unlessSpent(operation: () => bfv.Ciphertext): bfv.Ciphertext | undefined {
  try {
    return operation()
  } catch (error) {
    if ((error as { code?: string }).code !== 'NOISE_BUDGET_EXCEEDED') throw error
  }
}

test.each([
  [4096, 'square', 2],
  [8192, 'square', 4],
  [8192, 'same operand', 4],
  [16384, 'square', 9],
  [16384, 'same operand', 9],
])(
  'at degree %d, the prediction holds and is close at every depth (%s)',
  async (degree, chain, least) => {
    const { context, secretKey, publicKey, evaluator } = await setUp({
      degree,
      plainModulus: 65537,
    })
    const fresh = publicKey.encrypt(randomValues(context, new Random(1)))
    let depth = 0
    for (let x: bfv.Ciphertext | undefined = fresh; x; ) {
      const known: bfv.Ciphertext = x
      const waste = secretKey.measureNoiseBudget(x) - x.noiseBudget
      depth = x.depth
      expect(waste).toBeGreaterThan(1)
      // The bound is for one time in 2^128, so it draws away from a typical noise with each product.
      expect(waste).toBeLessThan(3 + 4.2 * depth)
      x = unlessSpent(() => evaluator.multiply(known, chain === 'square' ? known : fresh))
    }
    expect(depth).toBeGreaterThanOrEqual(least)
  },
)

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
