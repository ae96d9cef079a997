import { checkPrimeSync } from 'node:crypto'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  centredResidue,
  isPrime,
  nttPrimesAbove,
  nttPrimesBelow,
  takePrimes,
} from '../../ts/analysis/primes.js'

test('primality agrees with OpenSSL', () => {
  const strongPseudoprimes = [2047, 3215031751, 341550071728321]
  const large = fc.sample(fc.maxSafeNat(), { seed: 1, numRuns: 3000 })
  for (const value of [...Array(3000).keys(), ...strongPseudoprimes, ...large]) {
    expect(isPrime(value), String(value)).toBe(checkPrimeSync(BigInt(value)))
  }
})

test('transform primes are listed strictly beyond their limit', () => {
  expect(takePrimes(nttPrimesAbove(0, 8192), 4)).toEqual([65537, 114689, 147457, 163841])
  expect(takePrimes(nttPrimesAbove(65537, 8192), 1)).toEqual([114689])
  expect([...nttPrimesBelow(147457, 8192)]).toEqual([114689, 65537])
})

test('residues of huge doubles are exact', () => {
  const property = fc.property(
    fc.maxSafeInteger(),
    fc.nat(300),
    fc.integer({ min: 2, max: 2 ** 30 }),
    (digits, shift, modulus) => {
      const residue = centredResidue(digits * 2 ** shift, modulus)
      expect(((BigInt(digits) << BigInt(shift)) - BigInt(residue)) % BigInt(modulus)).toBe(0n)
      expect(-modulus <= 2 * residue && 2 * residue < modulus).toBe(true)
    },
  )
  fc.assert(property, { seed: 2 })
})
