import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { edgy, exactly, forAll, MODULI, moduli, rowOf } from '../support/arbitraries.js'
import { inBothBuilds, signedRow, unsignedRow } from '../support/core.js'
import {
  abs,
  big,
  INT32_MAX,
  INT32_MIN,
  largestMagnitude,
  largestPrimes,
  mod,
  power,
  product,
  range,
  ratio,
} from '../support/integers.js'
import { add, centred, reduced, scale, subtract } from '../support/polynomials.js'

const lengths = fc.constantFrom(8, 16, 24)
const toWords = (rows: number[][]) => rows.map((row) => Int32Array.from(row))

function scaledRows(count: number) {
  return fc.tuple(moduli, lengths).chain(([p, n]) =>
    fc.record({
      p: fc.constant(p),
      rows: exactly(count, rowOf(n, INT32_MIN, INT32_MAX)),
      factors: exactly(count, edgy(0, p - 1)),
    }),
  )
}

test('scale_row reduces any signed word, also in place', () => {
  forAll(fc.tuple(scaledRows(1), fc.boolean()), 300, ([{ p, rows, factors }, inPlace]) => {
    const out = inBothBuilds((core) => {
      const [row] = toWords(rows)
      const target = inPlace ? row : unsignedRow(row.length)
      return core.fill('test_scale_row', target, row, factors[0], row.length, p)
    })
    expect(big(out)).toEqual(reduced(scale(big(rows[0]), BigInt(factors[0])), p))
  })
})

// After the first eight terms, each chunk takes seven and the running sum.
describe.each([...range(9, 1), 15, 16, 22, 23, 31])('a sum of %i scaled rows', (count) => {
  function expectSum(rows: number[][], factors: number[], p: number): void {
    const n = rows[0].length
    const total = rows.map((row, k) => scale(big(row), BigInt(factors[k]))).reduce(add)
    for (const inPlace of [false, true]) {
      const out = inBothBuilds((core) => {
        const words = toWords(rows)
        const target = inPlace ? words[0] : unsignedRow(n)
        return core.fill(
          'test_sum_scaled_rows',
          target,
          words,
          new Uint32Array(factors),
          count,
          n,
          p,
        )
      })
      expect(big(out)).toEqual(reduced(total, p))
    }
  }

  test('equals the big-integer sum', () => {
    forAll(scaledRows(count), 30, ({ p, rows, factors }) => expectSum(rows, factors, p))
  })

  test('holds for the largest products, with remainders at 0 and at half the modulus', () => {
    for (const p of MODULI) {
      const multiple = INT32_MAX - (INT32_MAX % p)
      const halfway = multiple - Math.floor(p / 2)
      const row = [INT32_MIN, INT32_MAX, multiple, -multiple, halfway, -halfway, halfway - 1, 0]
      const rows = range(count).map(() => row)
      // A kernel may hold its factors centred and in Montgomery form, so these are extreme too.
      const half = power(BigInt((p + 1) >> 1), 33, p)
      for (const factor of [p - 1, Number(half), Number(mod(-half, p))]) {
        expectSum(rows, new Array(count).fill(factor), p)
      }
    }
  })
})

describe.each([1, 2, 3, 8, 29])('rounding a sum of %i fractions', (count) => {
  const primes = range(count).map((k) => largestPrimes(30 - (k % 4), 32, 8)[Math.floor(k / 4)])
  const modulus = product(primes)

  function expectRounded(rows: number[][]): void {
    const n = rows[0].length
    const { out, farthest } = inBothBuilds((core) => {
      const out = signedRow(n)
      const moduli = Uint32Array.from(primes)
      const farthest = core.call('test_round_fractions', out, toWords(rows), moduli, count, n)
      return { out, farthest }
    })
    const numerators = rows
      .map((row, k) => scale(big(row), modulus / BigInt(primes[k])))
      .reduce(add)
    for (const distance of subtract(numerators, scale(big(out), modulus))) {
      expect(ratio(abs(distance), modulus)).toBeLessThan(0.5 + 2 ** -40)
    }
    const expected = ratio(largestMagnitude(centred(numerators, modulus)), modulus)
    expect(Math.abs(farthest - expected)).toBeLessThan(2 ** -40)
  }

  test('gives the nearest integers and the greatest distance', () => {
    const cases = lengths.chain((n) => fc.tuple(...primes.map((q) => rowOf(n, -q, q))))
    forAll(cases, 60, expectRounded)
  })

  test('finds the one distant sum in any lane', () => {
    for (const lane of range(16)) {
      const offset = (k: number, i: number) => (k === 0 && i === lane ? 1000 : 0)
      expectRounded(primes.map((q, k) => range(16).map((i) => q - offset(k, i))))
    }
  })
})
