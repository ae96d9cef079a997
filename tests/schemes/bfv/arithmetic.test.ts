import { describe, expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { centred, inTheClear, randomValues, setUp } from './support.js'

describe.each([
  { degree: 2048, plainModulus: 12289 },
  { degree: 4096, plainModulus: 65537 },
  { degree: 8192, plainModulus: 786433 },
  { degree: 8192, plainModulus: 1073692673 },
  { degree: 8192, plainBits: 30 },
  { degree: 8192, plainBits: 52 },
  { degree: 16384, plainModulus: 786433 },
  { degree: 32768, plainModulus: 786433 },
])('slots with %o', (options) => {
  test('every operation matches big integers', async () => {
    const { context, secretKey, publicKey, evaluator } = await setUp(options, {
      rotations: [1, -3],
      swapRows: true,
    })
    const clear = inTheClear(context)
    const random = new Random(options.degree)
    const [a, b] = [randomValues(context, random), randomValues(context, random)]
    const [x, y] = [publicKey.encrypt(a), secretKey.encrypt(b)]
    const all = (value: number) => a.map(() => value)
    const cases = [
      [x, a],
      [y, b],
      [evaluator.add(x, y), clear.add(a, b)],
      [evaluator.add(x, b), clear.add(a, b)],
      [evaluator.add(x, b[0]), clear.add(a, all(b[0]))],
      [evaluator.subtract(x, y), clear.subtract(a, b)],
      [evaluator.subtract(x, b), clear.subtract(a, b)],
      [evaluator.negate(x), clear.subtract(all(0), a)],
      [evaluator.multiply(x, y), clear.multiply(a, b)],
      [evaluator.multiply(y, y), clear.multiply(b, b)],
      [evaluator.multiply(x, b), clear.multiply(a, b)],
      [evaluator.multiply(x, BigInt(b[0])), clear.multiply(a, all(b[0]))],
      [evaluator.rotate(x, 1), clear.rotate(a, 1)],
      [evaluator.swapRows(x), clear.swapRows(a)],
      [evaluator.shrink(x), a],
    ] as const
    cases.forEach(([ciphertext, expected], index) => {
      expect(secretKey.decrypt(context.load(ciphertext.toBytes())), `case ${index}`).toEqual(
        expected,
      )
      expect(ciphertext.noiseBudget).toBeLessThan(secretKey.measureNoiseBudget(ciphertext))
    })
    const steps = [-3, 0, 1, context.degree / 2 - 3]
    expect(evaluator.rotateMany(x, steps).map((each) => secretKey.decrypt(each))).toEqual(
      steps.map((each) => clear.rotate(a, each)),
    )
  })
})

test.each([2, 256, 1000, 65537, 2 ** 30 - 1, 2 ** 30, 2 ** 40, 10 ** 15 + 1])(
  'coefficients multiply as polynomials modulo x^n + 1 and %d',
  async (plainModulus) => {
    const { context, secretKey, publicKey, evaluator } = await setUp({
      degree: 8192,
      plainModulus,
      encoding: 'coefficients',
    })
    const random = new Random(3)
    const a = randomValues(context, random)
    const dense = randomValues(context, random)
    const powers = [0, 1, 77, context.degree - 1]
    const b = dense.map((value, i) => (powers.includes(i) ? value : 0))
    const expected = a.map((_, k) => {
      const terms = powers.map(
        (j) => BigInt(b[j]) * (k >= j ? BigInt(a[k - j]) : -BigInt(a[k - j + context.degree])),
      )
      return centred(
        terms.reduce((sum, term) => sum + term),
        plainModulus,
      )
    })
    const x = publicKey.encrypt(a)
    expect(secretKey.decrypt(evaluator.multiply(x, secretKey.encrypt(b)))).toEqual(expected)
    expect(secretKey.decrypt(evaluator.multiply(x, b))).toEqual(expected)
    expect(secretKey.decrypt(evaluator.add(x, -1))).toEqual(
      a.with(0, centred(BigInt(a[0] - 1), plainModulus)),
    )
    expect(() => evaluator.rotate(x, 1)).toThrow(failure('INVALID_ARGUMENT', /slots/))
  },
)

test('ciphertexts at different levels combine, and shrinking saves bytes', async () => {
  const { secretKey, publicKey, evaluator } = await setUp(
    { degree: 8192, plainModulus: 65537 },
    { rotations: [1] },
  )
  const x = publicKey.encrypt([2, 3, 4])
  const lower = evaluator.shrink(x, 90)
  expect(lower.noiseBudget).toBeGreaterThanOrEqual(90)
  expect(lower.toBytes().length).toBeLessThan(0.7 * x.toBytes().length)
  const result = evaluator.shrink(
    evaluator.add(x, evaluator.rotate(evaluator.multiply(x, lower), 1)),
  )
  expect(secretKey.decrypt(result).slice(0, 3)).toEqual([11, 19, 4])
  expect(result.toBytes().length).toBeLessThan(x.toBytes().length / 5)
})

test('a missing key is named', async () => {
  const { context, publicKey, evaluator } = await setUp(
    { degree: 4096, plainModulus: 65537 },
    { rotations: [1] },
  )
  const x = publicKey.encrypt([1])
  expect(() => evaluator.rotate(x, 2)).toThrow(failure('KEY_MISSING', /rotations: \[2\]/))
  expect(() => evaluator.swapRows(x)).toThrow(failure('KEY_MISSING', /swapRows: true/))
  expect(() => context.evaluator().multiply(x, x)).toThrow(
    failure('KEY_MISSING', /evaluation keys/),
  )
  expect(() => evaluator.rotate(x, 0.5)).toThrow(failure('INVALID_ARGUMENT', /integer/))
})
