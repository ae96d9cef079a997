import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { exactly, forAll, moduli, seeds } from '../support/arbitraries.js'
import { inBothBuilds, signedRow, simd, unsignedRow } from '../support/core.js'
import { big, leastPrime, mod, range, sum } from '../support/integers.js'
import { KeyStream, seedOf } from '../support/key-stream.js'
import { fromLimbs } from '../support/limbs.js'
import { deviation, expectDistribution, expectUniform } from '../support/statistics.js'

const MANY = 2 ** 18
const lengths = fc.constantFrom(32, 64, 96, 256)

const sample = (name: string, n: number, seed: Uint8Array, ...rest: (number | Int32Array)[]) => [
  ...inBothBuilds((core) => core.fill(`test_sample_${name}`, signedRow(n), n, seed, ...rest)),
]

describe('ternary samples', () => {
  test('follow from the key stream', () => {
    forAll(fc.tuple(seeds, lengths), 50, ([seed, n]) => {
      expect(big(sample('ternary', n, seed))).toEqual(new KeyStream(seed).ternary(n))
    })
  })

  test('are uniform and independent in threes', () => {
    const digits = sample('ternary', 3 * 2 ** 16, seedOf('ternary')).map((value) => value + 1)
    expectUniform(digits, 3)
    const triple = (i: number) => 9 * digits[3 * i] + 3 * digits[3 * i + 1] + digits[3 * i + 2]
    expectUniform(range(2 ** 16).map(triple), 27)
  })
})

describe('errors', () => {
  test('follow from the key stream', () => {
    forAll(fc.tuple(seeds, lengths), 50, ([seed, n]) => {
      expect(big(sample('error', n, seed))).toEqual(new KeyStream(seed).errors(n))
    })
  })

  test('are centred binomial, with deviation 3.24', () => {
    const errors = sample('error', MANY, seedOf('errors'))
    // The tails are pooled, since the test needs several samples in each bin.
    const bin = (error: number) => Math.min(Math.max(error, -12), 12) + 12
    const probabilities = new Array(25).fill(0)
    for (let heads = 0, ways = 1; heads <= 42; ways = (ways * (42 - heads)) / ++heads) {
      probabilities[bin(heads - 21)] += ways / 2 ** 42
    }
    expectDistribution(errors.map(bin), probabilities)
    expect(Math.abs(deviation(big(errors)) - Math.sqrt(10.5))).toBeLessThan(0.02)
  })
})

describe('uniform samples', () => {
  test('are the words of the key stream that are below the modulus, cut to its length', () => {
    forAll(fc.tuple(seeds, lengths, moduli), 200, ([seed, n, p]) => {
      expect(sample('uniform', n, seed, p)).toEqual([...new KeyStream(seed).uniform(n, p)])
    })
  })

  test.each([2, 3, 17, 256, 257])('take each value modulo %i equally often', (p) => {
    expectUniform(sample('uniform', MANY, seedOf(`uniform ${p}`), p), p)
  })

  // Reducing words instead of rejecting them would show most at three quarters of a power of two.
  test.each([leastPrime(30, 32), 3 * 2 ** 28 + 1, 2 ** 30 - 1])(
    'modulo %i are uniform in their high and their low bits',
    (p) => {
      const samples = sample('uniform', MANY, seedOf(`uniform ${p}`), p)
      for (const bin of [(x: number) => Math.floor((64 * x) / p), (x: number) => x % 64]) {
        expectUniform(samples.map(bin), 64)
      }
    },
  )
})

describe.each([0, 1, 28, 29, 30, 31, 59, 60, 61, 89, 90, 91, 150])(
  'samples of 1 + %i bits',
  (bits) => {
    const wide = (n: number, seed: Uint8Array) => {
      const words = n * (Math.floor(bits / 30) + 1)
      return fromLimbs(
        inBothBuilds((core) => core.fill('test_sample_wide', signedRow(words), n, seed, bits)),
        n,
      )
    }

    test('follow from the key stream', () => {
      forAll(fc.tuple(seeds, lengths), 5, ([seed, n]) => {
        expect(wide(n, seed)).toEqual(new KeyStream(seed).wide(n, bits))
      })
    })

    test('fill their range, with uniform bits also where two limbs meet', () => {
      const shifted = wide(2 ** 12, seedOf(`wide ${bits}`)).map((x) => x + 2n ** BigInt(bits))
      expect(shifted.filter((x) => x < 0n || x >= 2n ** BigInt(bits + 1))).toEqual([])
      const width = Math.min(4, bits + 1)
      for (const low of range(bits + 2 - width)) {
        const window = (x: bigint) => Number(BigInt.asUintN(width, x >> BigInt(low)))
        expectUniform(shifted.map(window), 2 ** width)
      }
    })
  },
)

describe('shares of zero', () => {
  test('sum to zero in each group, and leave other values as they were drawn', () => {
    const groupings = fc
      .tuple(lengths, fc.constantFrom(-1, 0, 3, 300))
      .chain(([n, max]) => exactly(n, fc.integer({ min: -1, max })))
    forAll(fc.tuple(seeds, groupings, moduli), 100, ([seed, groups, p]) => {
      const shares = sample('shares_of_zero', groups.length, seed, p, Int32Array.from(groups))
      const drawn = [...new KeyStream(seed).uniform(groups.length, p)]
      expect(shares.every((share) => share >= 0 && share < p)).toBe(true)
      for (const group of new Set(groups)) {
        const members = (values: number[]) => values.filter((_, i) => groups[i] === group)
        if (group < 0) expect(members(shares)).toEqual(members(drawn))
        else expect(mod(sum(big(members(shares))), p)).toBe(0n)
      }
    })
  })

  test('are jointly uniform in any two of a group of three', () => {
    const [p, count] = [7, 2 ** 14]
    const groups = Int32Array.from(range(3 * count), (i) => i % count)
    const shares = unsignedRow(groups.length)
    simd.call('test_sample_shares_of_zero', shares, shares.length, seedOf('shares'), p, groups)
    for (const first of [0, count, 2 * count]) {
      const pair = (i: number) => p * shares[i] + shares[(i + count) % shares.length]
      expectUniform(range(count, first).map(pair), p * p)
    }
  })
})
