import fc from 'fast-check'
import { expect, test } from 'vitest'
import { edgy, forAll, moduli } from '../support/arbitraries.js'
import { simd, unsignedRow } from '../support/core.js'
import { bitLength, centre, mod, power } from '../support/integers.js'

const gcd = (x: number, y: number): number => (y === 0 ? x : gcd(y, x % y))
const words = edgy(0, 2 ** 32 - 1)

test('a modulus knows its length and its Montgomery constants', () => {
  forAll(moduli, 300, (p) => {
    const [bits, factor, inverse] = simd.fill('test_modulus_constants', unsignedRow(3), p)
    expect([bits, factor]).toEqual([bitLength(p - 1), 2 ** 32 % p])
    if (p % 2 === 1) expect(Math.imul(p, inverse)).toBe(1)
  })
})

test('reduce takes any signed 64-bit integer', () => {
  forAll(fc.tuple(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }), moduli), 300, ([x, p]) => {
    expect(simd.call('test_reduce', x, p)).toBe(Number(mod(x, p)))
  })
})

test('power takes any two words', () => {
  forAll(fc.tuple(words, words, moduli), 300, ([base, exponent, p]) => {
    expect(simd.call('test_power', base, exponent, p)).toBe(
      Number(power(BigInt(base), exponent, p)),
    )
  })
})

test('invert works for composite moduli too', () => {
  const coprime = fc.tuple(words, moduli).filter(([x, p]) => gcd(x, p) === 1)
  forAll(coprime, 300, ([x, p]) => {
    const inverse = simd.call('test_invert', x, p) >>> 0
    expect(inverse).toBeLessThan(p)
    expect(mod(BigInt(inverse) * BigInt(x), p)).toBe(1n)
  })
})

test('a wide modulus adds, subtracts, multiplies and centres up to 2^60', () => {
  const [min, max] = [2n ** 30n, 2n ** 60n - 1n]
  const cases = fc
    .oneof(fc.constantFrom(min, max - 1n, max), fc.bigInt({ min, max }))
    .chain((p) => {
      const edges = fc.constantFrom(0n, 1n, p / 2n - 1n, p / 2n, p / 2n + 1n, p - 1n)
      const residues = fc.oneof(edges, fc.noBias(fc.bigInt({ min: 0n, max: p - 1n })))
      return fc.tuple(residues, residues, fc.constant(p))
    })
  forAll(cases, 1000, ([x, y, p]) => {
    const results = new BigInt64Array(
      simd.fill('test_wide_arithmetic', unsignedRow(10), x, y, p).buffer,
    )
    const residues = [x + y, x - y, x * y, x * y].map((value) => mod(value, p))
    expect([...results]).toEqual([...residues, centre(x, p)])
  })
})
