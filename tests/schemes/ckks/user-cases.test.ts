// Small inputs on which homomorphic libraries are known to fail their users.
import * as bfv from 'cipherloom/bfv'
import * as ckks from 'cipherloom/ckks'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { resealed } from '../../support/tamper.js'
import { setUp } from './support.js'

const options = { depth: 2, precisionBits: 20, maxValue: 100 }
const { context, secretKey, publicKey, evaluator } = await setUp(options, { rotations: [1, 2] })
const first = (x: ckks.Ciphertext) => secretKey.decrypt(x)[0]

test('x^3 + y needs no word about scales or levels', () => {
  const [x, y] = [publicKey.encrypt([3]), publicKey.encrypt([5])]
  expect(first(evaluator.add(evaluator.multiply(evaluator.multiply(x, x), x), y))).toBeCloseTo(
    32,
    4,
  )
})

test('operands never change', () => {
  const [six, quarter] = [publicKey.encrypt([6]), publicKey.encrypt([0.25])]
  expect(first(evaluator.multiply(six, quarter))).toBeCloseTo(1.5, 5)
  expect(first(six)).toBeCloseTo(6, 6)
  expect(first(quarter)).toBeCloseTo(0.25, 6)
})

test('the square of a large dot product is right', () => {
  let dot = evaluator.multiply(publicKey.encrypt([100, 100, 5, 0]), [100, 100, 100, 7])
  for (const steps of [1, 2]) dot = evaluator.add(dot, evaluator.rotate(dot, steps))
  const square = evaluator.multiply(dot, dot)
  expect(Math.abs(first(square) - 420_250_000)).toBeLessThan(Math.min(square.error, 5))
})

test('zeros need no care', () => {
  const x = publicKey.encrypt([7])
  for (const zero of [
    evaluator.multiply(x, 0),
    evaluator.multiply(x, []),
    evaluator.subtract(x, x),
  ]) {
    expect(first(context.load(evaluator.multiply(zero, x).toBytes()))).toBeCloseTo(0, 4)
  }
})

test('bad values are refused by their index', () => {
  for (const value of [Number.NaN, Number.NEGATIVE_INFINITY, '', null]) {
    expect(() => publicKey.encrypt([1, value as number])).toThrow(
      failure('NOT_A_NUMBER', /index 1/),
    )
  }
  expect(() => secretKey.encrypt([0, 0, -100.5])).toThrow(failure('OUT_OF_RANGE', /index 2/))
  expect(() => secretKey.encrypt([2], { maxValue: 1 })).toThrow(failure('OUT_OF_RANGE', /-1 to 1/))
  expect(() => secretKey.encrypt(new Float32Array(context.slots + 1))).toThrow(
    failure('INVALID_ARGUMENT', /slots/),
  )
  expect(first(publicKey.encrypt(Float32Array.of(1.5)))).toBeCloseTo(1.5, 6)
})

test("a ciphertext's header says nothing of the encrypted values", () => {
  const bounds = [[], [0.001], [100, -100]].map((values) => {
    const { magnitude, error } = context.load(publicKey.encrypt(values).toBytes())
    return [magnitude, error]
  })
  expect(bounds).toEqual([bounds[0], bounds[0], bounds[0]])
})

test('keys, parameters and schemes do not mix', async () => {
  const theirs = (await context.generateKeys()).publicKey.encrypt([1])
  expect(() => secretKey.decrypt(theirs)).toThrow(failure('KEY_MISMATCH', /different keys/))
  expect(() => context.evaluator().add(publicKey.encrypt([1]), theirs)).toThrow(
    failure('KEY_MISMATCH', /different keys/),
  )
  const other = await ckks.createContext({ ...options, precisionBits: 30 })
  expect(() => other.load(theirs.toBytes())).toThrow(failure('PARAMETER_MISMATCH', /differ in/))
  const integers = await bfv.createContext({ degree: 4096, plainBits: 16 })
  expect(() => integers.load(theirs.toBytes())).toThrow(
    failure('INVALID_ARGUMENT', /CKKS ciphertext/),
  )
  const exact = (await integers.generateKeys()).publicKey.encrypt([1])
  expect(() => secretKey.decrypt(exact as never)).toThrow(
    failure('INVALID_ARGUMENT', /CKKS ciphertext/),
  )
})

test('damage is noticed, and a forged ciphertext retires the key', async () => {
  const keys = await context.generateKeys()
  const honest = keys.secretKey.encrypt([1])
  const bytes = honest.toBytes()
  expect(() => context.load(bytes.with(999, bytes[999] ^ 4))).toThrow(
    failure('DAMAGED_DATA', /checksum/),
  )
  const forged = context.load(resealed(bytes, (copy) => copy.fill(0, 1000, 1010)))
  expect(() => keys.secretKey.decrypt(forged)).toThrow(failure('DECRYPTION_FAILED', /retired/))
  expect(() => keys.secretKey.decrypt(honest)).toThrow(failure('KEY_RETIRED', /retired/))
})

test('a shrunk result is much smaller', () => {
  const x = publicKey.encrypt([1.25])
  const small = evaluator.shrink(x)
  expect(small.toBytes().length).toBeLessThan(0.6 * x.toBytes().length)
  expect(first(small)).toBeCloseTo(1.25, 6)
})
