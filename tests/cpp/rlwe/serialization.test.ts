import { describe, expect, test } from 'vitest'
import { pack } from '../support/packing.js'
import { split } from '../support/polynomials.js'
import { maskSeed } from '../support/scheme.js'
import { levelsOf, shapeOf } from '../support/shapes.js'
import { Twins } from '../support/twins.js'

const shape = shapeOf(32, [30, 27, 29], { special: 1 })
const twins = new Twins(shape, 257)

describe.each(levelsOf(shape))('a ciphertext at level %i', (level) => {
  const x = twins.run((bfv) => bfv.encrypt(twins.values('x'), level, 'x'))
  const primes = twins.primesOf(x)

  test('travels as packed c0 and packed c1', () => {
    const bytes = twins.run((bfv) => bfv.pack(x))
    expect(bytes).toEqual(pack(x, [...primes, ...primes]))
    expect(twins.run((bfv) => bfv.unpack(bytes, level, false))).toEqual(x)
  })

  test('travels as packed c0 and the seed of c1', () => {
    const bytes = twins.run((bfv) => bfv.pack(x, 'x'))
    expect([...bytes]).toEqual([...pack(split(x, 2)[0], primes), ...maskSeed('x')])
    expect(twins.run((bfv) => bfv.unpack(bytes, level, true))).toEqual(x)
  })

  test('is refused if a residue of either component is out of range', () => {
    const [badC0, badC1] = [x.length / 2, x.length].map((end) => x.with(end - 1, primes[level - 1]))
    twins.run((bfv) => {
      expect(bfv.unpack(bfv.pack(badC0), level, false)).toBeUndefined()
      expect(bfv.unpack(bfv.pack(badC1), level, false)).toBeUndefined()
      expect(bfv.unpack(bfv.pack(badC0, 'x'), level, true)).toBeUndefined()
    })
  })
})
