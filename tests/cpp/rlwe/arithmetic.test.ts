import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { centredResidues, edgy, exactly, forAll } from '../support/arbitraries.js'
import { big, divideRounding, product, range } from '../support/integers.js'
import {
  add,
  join,
  multiply,
  type Polynomial,
  scale,
  subtract,
  toRows,
} from '../support/polynomials.js'
import { shapeOf } from '../support/shapes.js'
import { Twins } from '../support/twins.js'

const degree = 32
const shape = shapeOf(degree, [30, 27, 29, 30, 28, 30, 30, 27, 30, 29, 30], { special: 1 })
const twins = new Twins(shape, 2 ** 29, 'coefficients')

const pairsOf = (values: fc.Arbitrary<bigint>) => exactly(2, exactly(degree, values))
const toCiphertext = (pair: Polynomial[], level: number) =>
  join(pair.map((component) => toRows(component, shape.primes.slice(0, level))))

describe.each([1, 2, 4])('at level %i', (level) => {
  const pairs = pairsOf(centredResidues(product(shape.primes.slice(0, level))))

  test('sums and differences are those of the components', () => {
    forAll(fc.tuple(pairs, pairs, fc.boolean()), 10, ([x, y, subtracts]) => {
      const operands = [toCiphertext(x, level), toCiphertext(y, level)] as const
      const expected = x.map((component, k) => (subtracts ? subtract : add)(component, y[k]))
      expect(twins.run((bfv) => bfv.add(...operands, subtracts))).toEqual(
        toCiphertext(expected, level),
      )
    })
  })

  test('any safe integer scales both components', () => {
    forAll(
      fc.tuple(pairs, edgy(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER)),
      15,
      ([x, factor]) => {
        const expected = x.map((component) => scale(component, BigInt(factor)))
        expect(twins.run((bfv) => bfv.scale(toCiphertext(x, level), factor))).toEqual(
          toCiphertext(expected, level),
        )
      },
    )
  })

  test.each([29, 52])('a centred plaintext of %i bits multiplies both components', (bits) => {
    const scheme = new Twins(shape, 2 ** bits, 'coefficients')
    const half = 2 ** (bits - 1)
    forAll(fc.tuple(pairs, exactly(degree, edgy(-half, half - 1))), 10, ([x, plain]) => {
      const expected = x.map((component) => multiply(component, big(plain)))
      expect(scheme.run((bfv) => bfv.multiplyPlain(toCiphertext(x, level), plain))).toEqual(
        toCiphertext(expected, level),
      )
    })
  })
})

test.each([2, 3, 5, 11])('switching down from level %i rounds to the nearest integer', (from) => {
  for (const to of range(from - 1, 1)) {
    const divisor = product(shape.primes.slice(to, from))
    // Closer to a half than 2^-40, an exact conversion may round either way.
    const remainders = centredResidues(divisor, divisor >> 40n)
    const values = fc
      .tuple(centredResidues(product(shape.primes.slice(0, to))), remainders)
      .map(([quotient, remainder]) => quotient * divisor + remainder)
    forAll(pairsOf(values), 3, (x) => {
      const ciphertext = toCiphertext(x, from)
      const expected = x.map((component) => component.map((c) => divideRounding(c, divisor)))
      expect(twins.run((bfv) => bfv.switchModulus(ciphertext, to))).toEqual(
        toCiphertext(expected, to),
      )
    })
  }
})
