import fc from 'fast-check'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { QUICK, SHIELD, setUp } from './support.js'

const { context, evaluator, secretKey, publicKey } = await setUp(QUICK)
const SMALL = { range: [-9, 9] } as const
const bits = [0, 1].map((bit) => publicKey.encrypt(bit))

/** Modulo X^degree + 1, from the definition. */
function convolve(x: number[], y: number[]): number[] {
  const { degree } = context
  const result = new Array(Math.min(degree, x.length + y.length - 1)).fill(0)
  for (const [i, a] of x.entries()) {
    for (const [j, b] of y.entries()) result[(i + j) % degree] += i + j < degree ? a * b : -a * b
  }
  return result
}

test.each([
  ['and', [0, 0, 0, 1]],
  ['or', [0, 1, 1, 1]],
  ['xor', [0, 1, 1, 0]],
  ['nand', [1, 1, 1, 0]],
  ['nor', [1, 0, 0, 0]],
  ['xnor', [1, 0, 0, 1]],
] as const)('%s has its truth table, and gives a bit', (gate, table) => {
  const results = bits.flatMap((x) => bits.map((y) => evaluator[gate](x, y)))
  expect(results.map((result) => secretKey.decrypt(result))).toEqual(table)
  for (const result of results) expect(result.range).toEqual([0, 1])
})

test.each([undefined, SHIELD])('integers decrypt up to half the modulus of %o', async (options) => {
  const { context, secretKey, publicKey } = await setUp(options)
  const { maxValue } = context
  expect(Math.ceil(Math.log2(2 * maxValue))).toBe(options ? 31 : 53)
  // Reading top bits, as the paper does, fails from about 2^13.
  const values = [maxValue, -maxValue, 2 ** 13, -(2 ** 29) - 1, 0]
  for (const key of [secretKey, publicKey]) {
    const x = key.encrypt(values, { range: [-maxValue, maxValue] })
    expect(secretKey.decrypt(x)).toEqual(values)
  }
})

test('sums and products of polynomials equal the clear ones, and lie in their ranges', () => {
  const message = fc
    .tuple(fc.integer({ min: -9, max: 9 }), fc.integer({ min: 0, max: 9 }))
    .chain(([min, width]) => {
      const value = fc.oneof(
        fc.constantFrom(min, min + width),
        fc.integer({ min, max: min + width }),
      )
      const values = fc.array(value, { minLength: 1, maxLength: 5 })
      return fc.record({ values, range: fc.constant([min, min + width] as const) })
    })
  const property = fc.property(
    message,
    message,
    fc.boolean(),
    fc.boolean(),
    (a, b, isVector, isClear) => {
      const encrypt = ({ values, range }: typeof a) =>
        isVector ? publicKey.encryptVector(values, { range }) : publicKey.encrypt(values, { range })
      const [x, y] = [encrypt(a), isClear ? b.values : encrypt(b)]
      const factor = isClear ? b.values : secretKey.encrypt(b.values, { range: b.range })
      const length = Math.max(a.values.length, b.values.length)
      const sum = (sign: number) =>
        Array.from({ length }, (_, i) => (a.values[i] ?? 0) + sign * (b.values[i] ?? 0))
      for (const [result, expected] of [
        [evaluator.add(x, y), sum(1)],
        [evaluator.subtract(x, y), sum(-1)],
        [evaluator.multiply(x, factor), convolve(a.values, b.values)],
      ] as const) {
        expect(result.form).toBe(isVector ? 'vector' : 'polynomial')
        expect(secretKey.decrypt(result)).toEqual(expected)
        expect(result.range[0]).toBeLessThanOrEqual(Math.min(...expected))
        expect(result.range[1]).toBeGreaterThanOrEqual(Math.max(...expected))
      }
    },
  )
  fc.assert(property, { seed: 8, numRuns: 60 })
})

test('integers mix with clear numbers, whose size shows only roughly', () => {
  const x = publicKey.encrypt(-7n, SMALL)
  const result = evaluator.subtract(evaluator.multiply(evaluator.multiply(x, x), 37), 5n)
  expect(secretKey.decrypt(result)).toBe(49 * 37 - 5)
  expect(evaluator.multiply(x, 37).range).toEqual(evaluator.multiply(x, -60).range)
  expect(secretKey.decrypt(evaluator.add(x, 2 ** 45 + 1))).toBe(2 ** 45 - 6)
  const vector = secretKey.encryptVector([1, 2, 3], SMALL)
  expect(secretKey.decrypt(evaluator.add(vector, 10))).toEqual([11, 12, 13])
})

test('an encrypted power of X shifts a full vector, and negates what comes round', () => {
  const values = new Random(1).ints(context.degree, 0, 1000)
  const vector = publicKey.encryptVector(values, { range: [0, 1000] })
  const shifted = evaluator.multiply(publicKey.encrypt([0, 0, 1]), vector)
  expect(secretKey.decrypt(shifted)).toEqual(convolve(values, [0, 0, 1]))
})

test('encrypted bits look up a row of a table, clear or encrypted', () => {
  const random = new Random(2)
  const range = [-32767, 32767] as const
  const table = [0, 1, 2, 3].map(() => [...range, ...random.ints(context.degree - 2, ...range)])
  const encrypted = publicKey.encryptVector(table[3], { range })
  for (const [index, row] of table.entries()) {
    const [low, high] = [bits[index & 1], bits[index >> 1]]
    const upper = evaluator.select(low, encrypted, table[2])
    const found = evaluator.select(high, upper, evaluator.select(low, table[1], table[0]))
    expect(secretKey.decrypt(found)).toEqual(row)
  }
  expect(bits.map((bit) => secretKey.decrypt(evaluator.select(bit, 5, -700)))).toEqual([-700, 5])
})

test("SHIELD's word match works at its own parameters", async () => {
  const { evaluator, secretKey, publicKey } = await setUp(SHIELD)
  const word = [1, 0, 1, 1].map((bit) => publicKey.encrypt(bit))
  const match = (other: number[]) =>
    evaluator.product(word.map((bit, at) => (other[at] ? bit : evaluator.not(bit))))
  const vector = publicKey.encryptVector([1, -1, 0], { range: [-1, 1] })
  expect(secretKey.decrypt(match([1, 0, 1, 1]))).toBe(1)
  expect(secretKey.decrypt(match([1, 1, 1, 1]))).toBe(0)
  expect(secretKey.decrypt(evaluator.product([word[0], vector, word[2]]))).toEqual([1, -1, 0])
})

test('a result that could wrap around is refused', () => {
  const big = secretKey.encrypt(1, { range: [0, context.maxValue] })
  expect(() => evaluator.add(big, 1)).toThrow(failure('OVERFLOW', /narrower ranges\.$/))
  expect(() => evaluator.multiply(big, 2)).toThrow(failure('OVERFLOW', /^This product/))
  const vector = secretKey.encryptVector([1, 1], { range: [0, 20000] })
  expect(() => evaluator.add(vector, vector)).toThrow(failure('OVERFLOW', /maxVectorValue/))
  expect(() => evaluator.multiply(vector, [1, 1])).toThrow(failure('OVERFLOW', /40000/))
})

test.each<[() => unknown, Parameters<typeof failure>[0], RegExp]>([
  [() => publicKey.encrypt(2), 'OUT_OF_RANGE', /range 0 to 1\. Pass a range/],
  [() => publicKey.encrypt([0, 0.5]), 'NOT_A_NUMBER', /index 1 must be an integer/],
  [() => secretKey.encrypt('1' as never), 'NOT_A_NUMBER', /not a string/],
  [() => secretKey.encrypt([]), 'INVALID_ARGUMENT', /from 1 to 2048, not 0/],
  [() => secretKey.encryptVector(new Int8Array(2049)), 'INVALID_ARGUMENT', /not 2049/],
  [() => secretKey.encryptVector([1], { range: [0, 2 ** 15] }), 'INVALID_ARGUMENT', /maxVector/],
  [() => secretKey.encrypt(1, { range: [2, 1] }), 'INVALID_ARGUMENT', /end of range/],
  [() => secretKey.encrypt(1, { max: 3 } as never), 'INVALID_ARGUMENT', /no option "max"/],
  [() => evaluator.add(bits[0], Number.NaN), 'NOT_A_NUMBER', /NaN/],
  [() => evaluator.add(bits[0], 2 ** 53), 'OUT_OF_RANGE', /Scale it down/],
  [() => evaluator.add(bits[0], null as never), 'INVALID_ARGUMENT', /ciphertext, not null/],
  [() => evaluator.not(evaluator.add(bits[0], bits[0])), 'INVALID_ARGUMENT', /bit.*0 to 2/],
  [() => evaluator.product([]), 'INVALID_ARGUMENT', /at least one/],
  [
    () => evaluator.add(bits[0], secretKey.encryptVector([1])),
    'INVALID_ARGUMENT',
    /another vector/,
  ],
  [
    () => evaluator.multiply(secretKey.encryptVector([1]), secretKey.encryptVector([1])),
    'INVALID_ARGUMENT',
    /Two vectors/,
  ],
])('refuses %s', (operation, code, message) => {
  expect(operation).toThrow(failure(code, message))
})
