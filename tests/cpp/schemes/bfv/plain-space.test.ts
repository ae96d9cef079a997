import { expect, test } from 'vitest'
import { forAll, MODULI, rowOf } from '../../support/arbitraries.js'
import { inBothBuilds, signedRow } from '../../support/core.js'
import { big, INT32_MAX, INT32_MIN, largestPrimes, leastPrime } from '../../support/integers.js'
import { fromLimbs, toLimbs } from '../../support/limbs.js'
import { centred, reduced, slotsOf } from '../../support/polynomials.js'

const degree = 64
const anyWords = rowOf(degree, INT32_MIN, INT32_MAX)

function encodeAndDecode(values: number[], modulus: number, slots: boolean) {
  return inBothBuilds((core) => {
    const space = core.call('bfv_space_create', modulus, degree, slots)
    const plaintext = big(core.fill('bfv_encode', Int32Array.from(values), space))
    const residues = Uint32Array.from(reduced(plaintext, modulus), Number)
    const decoded = big(core.fill('test_decode', signedRow(degree), residues, space))
    core.call('destroy', space)
    return { plaintext, decoded }
  })
}

test.each([257, 65537, 786433, ...largestPrimes(30, degree)])(
  'slots modulo %i are the values at the powers of three, and at their inverses',
  (modulus) => {
    forAll(anyWords, 15, (values) => {
      const { plaintext, decoded } = encodeAndDecode(values, modulus, true)
      expect(plaintext).toEqual(centred(plaintext, modulus))
      expect(slotsOf(plaintext, modulus)).toEqual(centred(big(values), modulus))
      expect(decoded).toEqual(centred(big(values), modulus))
    })
  },
)

test('coefficients are centred modulo anything', () => {
  for (const modulus of MODULI) {
    forAll(anyWords, 4, (values) => {
      const expected = centred(big(values), modulus)
      expect(encodeAndDecode(values, modulus, false)).toEqual({
        plaintext: expected,
        decoded: expected,
      })
    })
  }
})

test.each([leastPrime(31, degree), leastPrime(45, degree), ...largestPrimes(53, degree)])(
  'values of two limbs encode alike modulo %i',
  (modulus) => {
    forAll(rowOf(degree, 1 - modulus, modulus - 1), 15, (values) => {
      const [fromSlots, fromCoefficients] = [true, false].map((slots) =>
        inBothBuilds((core) => {
          const space = core.call('bfv_space_create', modulus, degree, slots)
          return fromLimbs(core.fill('bfv_encode', toLimbs(values, 2), space), degree)
        }),
      )
      expect(fromSlots).toEqual(centred(fromSlots, modulus))
      expect(slotsOf(fromSlots, modulus)).toEqual(centred(big(values), modulus))
      expect(fromCoefficients).toEqual(centred(big(values), modulus))
    })
  },
)
