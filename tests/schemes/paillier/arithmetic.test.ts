import * as paillier from 'cipherloom/paillier'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { exactly, forAll } from '../../cpp/support/arbitraries.js'
import { failure } from '../../support/errors.js'

const { publicKey, secretKey } = await paillier.generateKeys(1024, { insecure: true })
const { maxValue } = publicKey
const upTo = (bits: bigint) => fc.bigInt(-(2n ** bits), 2n ** bits)
const sent = (x: paillier.Ciphertext) => publicKey.load(x.toBytes())

test('every value up to maxValue in magnitude comes back, and none beyond', () => {
  const edges = fc.constantFrom(0n, -1n, maxValue, -maxValue, 2n ** 256n, 1n - 2n ** 256n)
  forAll(fc.oneof(edges, fc.bigInt(-maxValue, maxValue)), 40, (value) => {
    expect(secretKey.decrypt(sent(publicKey.encrypt(value)))).toBe(value)
  })
  for (const value of [maxValue + 1n, -maxValue - 1n, 2n ** 5000n]) {
    expect(() => publicKey.encrypt(value)).toThrow(failure('OUT_OF_RANGE', /maxValue/))
  }
  expect(() => publicKey.encrypt(257, { bits: 8 })).toThrow(failure('OUT_OF_RANGE', /8 bits/))
})

test('sums, differences and products agree with BigInt, and leave their operands', () => {
  forAll(exactly(4, upTo(300n)), 25, ([a, b, factor, term]) => {
    const [x, y] = [publicKey.encrypt(a), publicKey.encrypt(b)]
    const results = [
      publicKey.add(x, y),
      publicKey.subtract(x, y),
      sent(publicKey.subtract(publicKey.multiply(x, factor), term)),
      publicKey.subtract(x, x),
      x,
    ]
    expect(results.map((z) => secretKey.decrypt(z))).toEqual([
      a + b,
      a - b,
      a * factor - term,
      0n,
      a,
    ])
  })
})

test('slots hold signed values, each computed on by itself', () => {
  const rows = fc.integer({ min: 1, max: 33 }).chain((n) => exactly(3, exactly(n, upTo(20n))))
  forAll(fc.tuple(rows, upTo(8n)), 25, ([[a, b, terms], factor]) => {
    const [x, y] = [a, b].map((row) =>
      sent(publicKey.encryptSlots(row, { bits: 20, slotBits: 31 })),
    )
    const result = publicKey.add(publicKey.multiply(publicKey.subtract(x, y), factor), terms)
    const expected = a.map((value, at) => (value - b[at]) * factor + terms[at])
    expect(secretKey.decryptSlots(sent(result))).toEqual(expected)
  })
})

test.each([1n, -1n])('full slots of sign %i fill the plaintext without wrapping', (sign) => {
  const values = new Array(33).fill(sign * (2n ** 30n - 1n))
  const x = publicKey.encryptSlots(values, { bits: 30, slotBits: 31 })
  expect(secretKey.decryptSlots(sent(x))).toEqual(values)
  expect(() => publicKey.add(x, x)).toThrow(failure('OVERFLOW', /slotBits/))
})

test('doubling is right until it throws, just before it would wrap', () => {
  let [x, doublings] = [publicKey.encrypt(-1, { bits: 0 }), 0n]
  expect(() => {
    for (; doublings < 2000n; doublings++) x = publicKey.add(x, x)
  }).toThrow(failure('OVERFLOW', /bits/))
  expect([doublings, secretKey.decrypt(sent(x))]).toEqual([1022n, -(2n ** 1022n)])
  expect(() => publicKey.multiply(sent(x), -2)).toThrow(failure('OVERFLOW', /longer key/))
})

test('a product with 0 or 1 is not recognisable once it is sent', () => {
  const x = publicKey.encrypt(-5n)
  const factors = [0n, 0n, 1n, 1n, -1n, 2n ** 64n - 1n]
  const products = factors.map((factor) => sent(publicKey.multiply(x, factor)))
  const integers = [1n, x.toInteger(), ...products.map((y) => y.toInteger())]
  expect(new Set(integers).size).toBe(integers.length)
  expect(new Set(products.map((y) => y.bits))).toEqual(new Set([320]))
  expect(products.map((y) => secretKey.decrypt(y))).toEqual(factors.map((factor) => -5n * factor))
  expect(publicKey.multiply(x, 0).toInteger()).not.toBe(1n)
})

test("a fresh ciphertext's bound doesn't show a small value", () => {
  const bits = [0n, -1n, 2n ** 255n].map((value) => sent(publicKey.encrypt(value)).bits)
  expect(bits).toEqual([256, 256, 256])
})

test('rerandomize changes the ciphertext, and shows the bound asked for', () => {
  const x = publicKey.multiply(publicKey.encrypt(3, { bits: 4 }), 4)
  const y = publicKey.rerandomize(x, { bits: 10 })
  expect([sent(y).bits, secretKey.decrypt(y)]).toEqual([10, 12n])
  expect(publicKey.rerandomize(y).toInteger()).not.toBe(y.toInteger())
  expect(() => publicKey.rerandomize(x, { bits: 5 })).toThrow(failure('INVALID_ARGUMENT', /from 6/))
})

test.each([Number.NaN, Number.POSITIVE_INFINITY, 1.9, 2 ** 53, '', null])('refuses %s', (value) => {
  expect(() => publicKey.encrypt(value as never)).toThrow(failure('NOT_A_NUMBER', /bigint/))
  expect(() => publicKey.encryptSlots([1, value as never])).toThrow(
    failure('NOT_A_NUMBER', /index 1/),
  )
})

test('refuses operands that do not go together', () => {
  const [x, pair] = [publicKey.encrypt(1), publicKey.encryptSlots([1, 2])]
  const misuses: [() => unknown, RegExp][] = [
    [() => publicKey.add(x, pair), /a single value and 2 slots of 64 bits/],
    [() => publicKey.add(pair, [1, 2, 3]), /3 slots/],
    [() => publicKey.multiply(x, x as never), /two ciphertexts/],
    [() => publicKey.encryptSlots(new Int32Array(16)), /1 to 15 slots/],
    [() => publicKey.encrypt(1, { bit: 8 } as never), /no option "bit"/],
    [() => secretKey.decrypt(pair), /decryptSlots/],
    [() => secretKey.decrypt(5n as never), /not a bigint/],
  ]
  for (const [misuse, message] of misuses)
    expect(misuse).toThrow(failure('INVALID_ARGUMENT', message))
})
