import fc from 'fast-check'
import { expect, test } from 'vitest'
import { forAll, rowOf } from '../support/arbitraries.js'
import { inBothBuilds, unsignedRow } from '../support/core.js'
import { bitLength, largestPrimes, leastPrime, range } from '../support/integers.js'
import { pack } from '../support/packing.js'

const PRIMES = range(22, 9).flatMap((bits) => [leastPrime(bits, 64), ...largestPrimes(bits, 64)])

const packable = fc
  .record({
    degree: fc.constantFrom(32, 64),
    primes: fc.shuffledSubarray([...new Set(PRIMES)], { minLength: 1, maxLength: 4 }),
  })
  .chain((shape) =>
    fc
      .tuple(...shape.primes.map((prime) => rowOf(shape.degree, 0, prime - 1)))
      .map((rows) => ({ shape, rows: Uint32Array.from(rows.flat()) })),
  )

test('residues take their prime’s length, least significant bit first', () => {
  forAll(packable, 150, ({ shape, rows }) => {
    const expected = pack(rows, shape.primes)
    inBothBuilds((core) => {
      const ring = core.ring(shape)
      const bytes = new Uint8Array(core.call('test_packed_bytes', ring)).fill(0xff)
      expect(core.call('test_pack_rows', bytes, rows, ring)).toBe(expected.length)
      expect(bytes).toEqual(expected)
      const restored = unsignedRow(rows.length)
      expect(core.call('test_unpack_rows', restored, expected, ring)).toBe(1)
      expect(restored).toEqual(rows)
    })
  })
})

test('one residue that is not below its prime is refused, wherever it is', () => {
  forAll(fc.tuple(packable, fc.nat()), 100, ([{ shape, rows }, random]) => {
    for (const position of [0, random % rows.length, rows.length - 1]) {
      const prime = shape.primes[Math.floor(position / shape.degree)]
      for (const residue of [prime, 2 ** bitLength(prime) - 1]) {
        const bytes = pack(rows.with(position, residue), shape.primes)
        const accepted = inBothBuilds((core) =>
          core.call('test_unpack_rows', unsignedRow(rows.length), bytes, core.ring(shape)),
        )
        expect(accepted).toBe(0)
      }
    }
  })
})
