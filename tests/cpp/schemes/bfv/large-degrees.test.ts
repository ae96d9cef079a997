import { deepStrictEqual } from 'node:assert'
import { expect, test } from 'vitest'
import { cycled, RELINEARIZATION } from '../../support/scheme.js'
import { shapeOf } from '../../support/shapes.js'
import { Twins } from '../../support/twins.js'

test.each([
  shapeOf(2048, [27, 27, 27], { digitsPerGroup: 2 }),
  shapeOf(4096, [28, 27, 27], { special: 1 }),
  shapeOf(8192, [30, 30, 30, 30, 30], { special: 2, primesPerGroup: 2 }),
  shapeOf(16384, [30, 29, 30, 29], { special: 2, primesPerGroup: 3 }),
  shapeOf(32768, [30, 30, 30], { special: 1 }),
])('the builds agree on every step of a right computation: $name', (shape) => {
  const twins = new Twins(shape, 65537)
  const [u, v] = [twins.values('u'), twins.values('v')]
  const { decrypted } = twins.run((bfv) => {
    const level = shape.primes.length
    const keys = [bfv.publicKey(), bfv.switchingKeyBytes(RELINEARIZATION)]
    const fresh = [bfv.encrypt(u, level, 'x'), bfv.encryptPublicly(v, level, 'y')]
    const product = bfv.multiply(fresh[0], fresh[1])
    const rotated = bfv.rotate(product, [3, 27, 2 * shape.degree - 1])
    const switched = rotated.map((x) => bfv.switchModulus(x, 2))
    return {
      keys,
      fresh,
      product,
      rotated,
      switched,
      decrypted: switched.map((x) => bfv.decrypt(x)),
    }
  })

  const product = twins.wrap(u.map((value, i) => BigInt(value * v[i])))
  const swapped = [...product.slice(shape.degree / 2), ...product.slice(0, shape.degree / 2)]
  for (const [k, expected] of [cycled(product, 1), cycled(product, 3), swapped].entries()) {
    expect(decrypted[k].accepted).toBe(true)
    deepStrictEqual(decrypted[k].values, expected)
  }
})
