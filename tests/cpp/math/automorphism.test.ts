import { deepStrictEqual } from 'node:assert'
import { expect, test } from 'vitest'
import { inBothBuilds, unsignedRow } from '../support/core.js'
import { big, largestPrimes, range } from '../support/integers.js'
import { KeyStream, seedOf } from '../support/key-stream.js'
import { exponentAt, substitute, toRows } from '../support/polynomials.js'

function apply(row: Uint32Array, element: number): Uint32Array {
  return inBothBuilds((core) =>
    core.fill('test_automorphism', unsignedRow(row.length), row, element, row.length),
  )
}

test.each([4, 8, 16, 32, 64])('every element substitutes x^element at degree %i', (degree) => {
  const primes = largestPrimes(30, degree)
  const f = big(new KeyStream(seedOf('automorphism')).uniform(degree, primes[0]))
  const row = toRows(f, primes)
  for (const element of range(degree).map((k) => 2 * k + 1)) {
    expect(apply(row, element)).toEqual(toRows(substitute(f, element), primes))
  }
})

test.each(range(9, 7).map((exponent) => 2 ** exponent))(
  'the value at a root comes from its power at degree %i',
  (degree) => {
    const exponents = Uint32Array.from(range(degree), (position) => exponentAt(position, degree))
    const random = new KeyStream(seedOf('elements')).uniform(6, degree).map((k) => 2 * k + 1)
    for (const element of [1, 3, 5, degree - 1, degree + 1, 2 * degree - 1, ...random]) {
      const expected = exponents.map((exponent) => (exponent * element) % (2 * degree))
      deepStrictEqual(apply(exponents, element), expected)
    }
  },
)
