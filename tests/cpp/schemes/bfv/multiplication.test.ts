import { describe, expect, test } from 'vitest'
import { big, largestPrimes, product, range, ratio } from '../../support/integers.js'
import { centred, multiply, scale } from '../../support/polynomials.js'
import type { Ciphertext } from '../../support/scheme.js'
import { levelsOf, SMALL_SHAPES, shapeOf, switchingNoiseBound } from '../../support/shapes.js'
import { deviation } from '../../support/statistics.js'
import { Twins } from '../../support/twins.js'

const times = (x: number[], y: number[]) => x.map((value, i) => BigInt(value) * BigInt(y[i]))

/** Several deviations of a product's invariant noise. */
function noiseBound(twins: Twins, x: Ciphertext, y: Ciphertext): number {
  const { shape, plainModulus: t } = twins
  const primes = twins.primesOf(x)
  const unit = t / Number(product(primes))
  const operands = twins.decrypt(x).noise + twins.decrypt(y).noise + unit * Math.sqrt(shape.degree)
  return t * shape.degree * operands + unit * switchingNoiseBound(shape, primes.length)
}

function expectProduct(twins: Twins, x: Ciphertext, y: Ciphertext, values: bigint[]): Ciphertext {
  const result = twins.run((bfv) => bfv.multiply(x, y))
  const decrypted = twins.decrypt(result)
  expect(decrypted.values).toEqual(twins.wrap(values))
  expect(decrypted.noise).toBeLessThan(noiseBound(twins, x, y))
  expect(twins.run((bfv) => bfv.decrypt(result))).toMatchObject({
    values: decrypted.values,
    accepted: true,
  })
  return result
}

describe.each(SMALL_SHAPES)('$name', (shape) => {
  const twins = new Twins(shape, 257)
  const [u, v] = [twins.values('u'), twins.values('v')]

  test.each(levelsOf(shape))('products and squares at level %i', (level) => {
    const x = twins.run((bfv) => bfv.encrypt(u, level, 'x'))
    const y = twins.run((bfv) => bfv[level > 1 ? 'encryptPublicly' : 'encrypt'](v, level, 'y'))
    if (noiseBound(twins, x, y) < 0.25) {
      expectProduct(twins, x, y, times(u, v))
      expectProduct(twins, x, x, times(u, u))
    } else {
      // Digits as large as Q leave no room for a message, but the builds must still agree.
      expect(level).toBeLessThanOrEqual(shape.primesPerGroup)
      expect(shape.specialPrimes.length).toBeLessThan(shape.primesPerGroup)
      twins.run((bfv) => bfv.multiply(x, y))
    }
  })
})

test.each([2, 7, 256, 2 ** 30 - 2, 2 ** 30, 2 ** 53 - 1])(
  'polynomials modulo %i multiply negacyclically',
  (modulus) => {
    const twins = new Twins(
      shapeOf(32, [30, 28, 30, 27, 30], { special: 1 }),
      modulus,
      'coefficients',
    )
    const lowest = new Array(32).fill(-Math.floor(modulus / 2))
    for (const [u, v] of [
      [twins.values('u'), twins.values('v')],
      [lowest, lowest],
    ]) {
      const [x, y] = twins.run((bfv) => [bfv.encrypt(u, 5, 'x'), bfv.encrypt(v, 5, 'y')])
      expectProduct(twins, x, y, multiply(big(u), big(v)))
    }
  },
)

test('squaring can be repeated down a chain of 29 primes', () => {
  const shape = shapeOf(32, new Array(29).fill(30), { special: 3, primesPerGroup: 3 })
  const twins = new Twins(shape, 786433)
  let values = twins.values('x')
  let x = twins.run((bfv) => bfv.encryptPublicly(values, 29, 'x'))
  for (const nextLevel of [22, 16, 15, 8, 7, 4, 1]) {
    const square = expectProduct(twins, x, x, times(values, values))
    values = twins.wrap(times(values, values))
    x = twins.run((bfv) => bfv.switchModulus(square, nextLevel))
  }
  expect(twins.decrypt(x).values).toEqual(values)
})

test('the switch to the auxiliary modulus adds the noise of one rounding', () => {
  // With B far below Q, that rounding drowns all other noise.
  const [degree, level, t] = [32, 6, 257]
  const auxiliaryPrimes = largestPrimes(27, degree, level)
  const shape = { ...shapeOf(degree, new Array(level).fill(30), { special: 1 }), auxiliaryPrimes }
  const twins = new Twins(shape, t)
  const modulus = product(shape.primes)
  const noise = range(60).flatMap((i) => {
    const result = twins.run((bfv) => {
      const [x, y] = [`x${i}`, `y${i}`].map((name) => bfv.encrypt(twins.values(name), level, name))
      return bfv.multiply(x, y)
    })
    return centred(scale(twins.phase(result), BigInt(t)), modulus)
  })
  // The phase gains t Q / B times (x0 + x1 s)(r0 + r1 s) / Q, for roundings r within a half.
  const squaredNorm = (f: readonly bigint[]) => degree * deviation(f) ** 2
  const weight =
    1 + 2 * squaredNorm(twins.secret) + squaredNorm(multiply(twins.secret, twins.secret))
  const expected = (t * ratio(modulus, product(auxiliaryPrimes)) * Math.sqrt(degree * weight)) / 12
  expect(Math.abs(deviation(noise) / t / expected - 1)).toBeLessThan(0.15)
})
