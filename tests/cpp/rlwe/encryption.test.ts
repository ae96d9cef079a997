import { describe, expect, test } from 'vitest'
import { big, divideRounding, product, range } from '../support/integers.js'
import { expandMask, KeyStream } from '../support/key-stream.js'
import { add, centred, multiply, split, subtract } from '../support/polynomials.js'
import { maskSeed, noiseSeed } from '../support/scheme.js'
import { levelsOf, shapeOf } from '../support/shapes.js'
import { deviation } from '../support/statistics.js'
import { Twins } from '../support/twins.js'

const degree = 64
const shape = shapeOf(degree, [30, 27, 29], { special: 1 })
const keyPair = new Twins(shape, 65537, 'coefficients')
const publicKey = keyPair.run((bfv) => bfv.publicKey())

test('a public key is a seeded mask and the error that hides the secret', () => {
  const mask = expandMask(maskSeed('public key'), 0, [...shape.primes], degree)
  expect(split(publicKey, 2)[1]).toEqual(mask)
  expect(keyPair.phase(publicKey)).toEqual(new KeyStream(noiseSeed('public key')).errors(degree))
})

describe.each([...levelsOf(shape).map((level) => [level, 65537]), [3, 2 ** 30], [3, 2 ** 53 - 1]])(
  'at level %i, modulo %i',
  (level, plainModulus) => {
    const twins = new Twins(shape, plainModulus, 'coefficients')
    const message = twins.values('message')
    const primes = shape.primes.slice(0, level)
    const modulus = product(primes)
    const scaled = big(message).map((m) => divideRounding(modulus * m, BigInt(twins.plainModulus)))

    test('a secret-key encryption has a seeded mask, and phase round(Qm/t) + e', () => {
      const x = twins.run((bfv) => bfv.encrypt(message, level, 'x'))
      const error = new KeyStream(noiseSeed('x')).errors(degree)
      expect(split(x, 2)[1]).toEqual(expandMask(maskSeed('x'), 0, primes, degree))
      expect(twins.phase(x)).toEqual(centred(add(scaled, error), modulus))
    })

    test('a public-key encryption is (pk0 u + e0 + round(Qm/t), pk1 u + e1)', () => {
      const x = twins.run((bfv) => bfv.encryptPublicly(message, level, 'x'))
      const stream = new KeyStream(noiseSeed('x'))
      const ephemeral = stream.ternary(degree)
      const addends = [add(stream.errors(degree), scaled), stream.errors(degree)]
      const expected = twins
        .components(publicKey)
        .map((component, k) => centred(add(multiply(component, ephemeral), addends[k]), modulus))
      expect(twins.components(x)).toEqual(expected)
    })

    test('adding a plaintext adds round(Qm/t) to c0 and no noise', () => {
      const x = twins.run((bfv) => bfv.encrypt(twins.values('x'), level, 'x'))
      const [c0, c1] = twins.components(twins.run((bfv) => bfv.addPlain(x, message)))
      expect([centred(subtract(c0, scaled), modulus), c1]).toEqual(twins.components(x))
    })
  },
)

describe('the noise of many encryptions of zero', () => {
  const zero = new Array(degree).fill(0)
  const measure = (method: 'encrypt' | 'encryptPublicly') =>
    deviation(
      range(200).flatMap((i) => keyPair.phase(keyPair.run((bfv) => bfv[method](zero, 1, `${i}`)))),
    )

  test('has deviation sqrt(10.5) under the secret key', () => {
    expect(measure('encrypt') / Math.sqrt(10.5)).toBeCloseTo(1, 1)
  })

  test('has the deviation of e u + e0 + e1 s under the public key', () => {
    const squaredNorm = (f: readonly bigint[]) => degree * deviation(f) ** 2
    const variance =
      (2 / 3) * squaredNorm(keyPair.phase(publicKey)) + 10.5 * (1 + squaredNorm(keyPair.secret))
    expect(measure('encryptPublicly') / Math.sqrt(variance)).toBeCloseTo(1, 1)
  })
})
