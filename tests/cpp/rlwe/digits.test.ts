import { expect, test } from 'vitest'
import { centredResidues, exactly, forAll } from '../support/arbitraries.js'
import { inBothBuilds, unsignedRow } from '../support/core.js'
import { largestMagnitude, product, range } from '../support/integers.js'
import {
  add,
  centred,
  fromRows,
  join,
  type Polynomial,
  scale,
  split,
  toRows,
} from '../support/polynomials.js'
import { fieldBits, groupsAt, levelsOf, type Shape, SMALL_SHAPES } from '../support/shapes.js'

/** Each digit as integers, recovered from its residues modulo every prime of the ring. */
function digitsOf(x: Polynomial, shape: Shape, level: number): bigint[][] {
  const count = groupsAt(shape, level).length * shape.digitsPerGroup
  const primes = [...shape.primes, ...shape.specialPrimes]
  const rows = toRows(x, primes.slice(0, level))
  const byPrime = primes.map((_, prime) => {
    const digits = inBothBuilds((core) =>
      core.fill('test_digits', unsignedRow(count * x.length), core.ring(shape), level, rows, prime),
    )
    return split(digits, count)
  })
  return range(count).map((k) => fromRows(join(byPrime.map((digits) => digits[k])), primes))
}

function forEachLevel(shape: Shape, runs: number, check: (x: Polynomial, level: number) => void) {
  for (const level of levelsOf(shape)) {
    const modulus = product(shape.primes.slice(0, level))
    forAll(exactly(shape.degree, centredResidues(modulus)), runs, (x) => check(x, level))
  }
}

test.each(SMALL_SHAPES.filter((shape) => shape.digitsPerGroup === 1))(
  'a digit is small, and is the polynomial modulo its group: $name',
  (shape) => {
    forEachLevel(shape, 2, (x, level) => {
      const digits = digitsOf(x, shape, level)
      for (const [k, group] of groupsAt(shape, level).entries()) {
        const modulus = product(group)
        expect(centred(digits[k], modulus)).toEqual(centred(x, modulus))
        expect(2n * largestMagnitude(digits[k])).toBeLessThan(BigInt(group.length) * modulus)
      }
    })
  },
)

test.each(SMALL_SHAPES.filter((shape) => shape.digitsPerGroup > 1))(
  'bit fields are centred, and add up to the centred residue: $name',
  (shape) => {
    const radix = 2n ** BigInt(fieldBits(shape))
    forEachLevel(shape, 6, (x, level) => {
      const digits = digitsOf(x, shape, level)
      expect(largestMagnitude(digits.flat())).toBeLessThanOrEqual(radix / 2n)
      for (const prime of shape.primes.slice(0, level)) {
        const fields = digits.splice(0, shape.digitsPerGroup)
        const whole = fields.reduceRight((high, low) => add(scale(high, radix), low))
        expect(whole).toEqual(centred(x, prime))
      }
    })
  },
)
