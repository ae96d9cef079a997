import { describe, expect, test } from 'vitest'
import { divideRounding, largestPrimes, product, range } from '../../support/integers.js'
import { expandMask, seedOf } from '../../support/key-stream.js'
import { fromLimbs } from '../../support/limbs.js'
import { fromRows, join, multiply, subtract, toRows } from '../../support/polynomials.js'
import { shapeOf } from '../../support/shapes.js'
import { Twins } from '../../support/twins.js'

const degree = 32
const shape = shapeOf(
  degree,
  range(29).map((i) => 30 - (i % 4)),
  {},
)

describe.each([
  [2, 'coefficients', 1],
  [256, 'coefficients', 2],
  [193, 'slots', 1],
  [786433, 'slots', 9],
  [2 ** 30 - 2, 'coefficients', 3],
  [2 ** 30, 'coefficients', 3],
  [2 ** 53 - 1, 'coefficients', 29],
  [largestPrimes(31, degree)[0], 'slots', 2],
  [largestPrimes(53, degree)[0], 'slots', 4],
  [largestPrimes(30, degree, 100)[99], 'slots', 29],
] as const)('modulo %i, in %s, at level %i', (plainModulus, encoding, level) => {
  const twins = new Twins(shape, plainModulus, encoding)
  const primes = shape.primes.slice(0, level)
  const modulus = product(primes)
  const values = twins.values('values')

  /** An encryption whose invariant noise is so many thousandths in one coefficient. */
  function encryptWithNoise(thousandths: number, position: number): Uint32Array {
    const phase = fromLimbs(
      twins.run((bfv) => bfv.encode(values)),
      degree,
    ).map((m, i) => {
      const noisy = 1000n * m + BigInt(i === position ? thousandths : 0)
      return divideRounding(modulus * noisy, 1000n * BigInt(plainModulus))
    })
    const mask = expandMask(seedOf('mask'), 0, primes, degree)
    const body = subtract(phase, multiply(fromRows(mask, primes), twins.secret))
    return join([toRows(body, primes), mask])
  }

  test('decryption and the measured noise of a fresh ciphertext agree with big integers', () => {
    const x = twins.run((bfv) => bfv.encrypt(values, level, 'x'))
    const expected = twins.decrypt(x)
    const { noise, ...result } = twins.run((bfv) => bfv.decrypt(x))
    expect(expected.values).toEqual(values)
    expect(result).toEqual({ values, accepted: true })
    expect(noise / expected.noise).toBeCloseTo(1, 10)
  })

  test.each([249, -249, 251, -251, 499, -499])(
    'noise of %i thousandths still rounds right, and is accepted only up to a quarter',
    (thousandths) => {
      const x = encryptWithNoise(thousandths, (thousandths + 500) % degree)
      const { noise, ...result } = twins.run((bfv) => bfv.decrypt(x))
      expect(result).toEqual({ values, accepted: Math.abs(thousandths) < 250 })
      expect(noise).toBeCloseTo(Math.abs(thousandths) / 1000, 5)
    },
  )

  test('a uniform pair, which is what another key’s ciphertext looks like, is refused', () => {
    const x = join([0, 1].map((number) => expandMask(seedOf('pair'), number, primes, degree)))
    expect(twins.run((bfv) => bfv.decrypt(x)).accepted).toBe(false)
  })
})
