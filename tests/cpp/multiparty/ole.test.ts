import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { centredResidues, edgy, exactly, forAll, rowOf } from '../support/arbitraries.js'
import { inBothBuilds, signedRow } from '../support/core.js'
import {
  big,
  bitLength,
  centre,
  divideRounding,
  largestPrimes,
  mod,
  product,
  range,
} from '../support/integers.js'
import { KeyStream, seedOf } from '../support/key-stream.js'
import { add, centred, join, multiply, type Polynomial, toRows } from '../support/polynomials.js'

const degree = 32
const allPrimes = largestPrimes(30, degree, 6)
const zeros = range(degree).map(() => 0n)
const moduli = fc.oneof(fc.constantFrom(2, 256, 2 ** 30 - 1, 2 ** 30, 2 ** 40), edgy(2, 2 ** 40))

function reply(
  primes: number[],
  t: number,
  [x, zero]: Polynomial[][],
  line: number[][],
  bits: number[],
): bigint[][] {
  const toWords = (pair: Polynomial[]) => join(pair.map((part) => toRows(part, primes)))
  const bytes = inBothBuilds((core) => {
    const space = core.call('bfv_space_create', t, degree, false)
    const [alpha, beta] = line.map((values) =>
      core.fill(
        'ole_encode',
        signedRow(2 * degree),
        space,
        Float64Array.from(values),
        degree,
        t,
        null,
        0,
      ),
    )
    const out = new Uint8Array((degree / 8) * (bits[0] + bits[1]))
    const [ring, level] = [core.ring({ degree, primes }), primes.length]
    core.call(
      'ole_reply',
      out,
      ring,
      level,
      space,
      toWords(x),
      alpha,
      beta,
      toWords(zero),
      level,
      ...bits,
    )
    core.call('destroy', space)
    return out
  })
  const all = BigInt(`0x${Buffer.from(bytes).reverse().toString('hex')}`)
  return bits.map((width, k) =>
    range(degree).map((j) =>
      BigInt.asUintN(width, all >> BigInt(k * degree * bits[0] + j * width)),
    ),
  )
}

describe.each([2, 5, 6])('a reply at level %i', (level) => {
  const primes = allPrimes.slice(0, level)
  const modulus = product(primes)
  const cut = (part: Polynomial, bits: number) =>
    part.map((c) => BigInt.asUintN(bits, divideRounding(c << BigInt(bits), modulus)))
  const pairs = exactly(2, exactly(degree, centredResidues(modulus)))
  const widths = exactly(2, edgy(1, 56))

  test('is the leading bits of x * alpha + beta + zero', () => {
    const lines = moduli.chain((t) => fc.tuple(fc.constant(t), exactly(2, rowOf(degree, 0, t - 1))))
    forAll(fc.tuple(pairs, pairs, lines, widths), 15, ([x, zero, [t, line], bits]) => {
      fc.pre(primes.every((prime) => t % prime !== 0))
      const [alpha, beta] = line.map((values) => centred(big(values), t))
      const sums = x.map((part, k) => add(multiply(part, alpha), zero[k]))
      const body = add(
        sums[0],
        beta.map((value) => divideRounding(modulus * value, BigInt(t))),
      )
      const expected = [cut(body, bits[0]), cut(sums[1], bits[1])]
      expect(reply(primes, t, [x, zero], line, bits)).toEqual(expected)
    })
  })

  test('rounds the two neighbours of a tie apart', () => {
    forAll(
      fc.tuple(exactly(degree / 2, fc.bigInt(0n, 2n ** 56n)), edgy(1, 56)),
      10,
      ([ties, bits]) => {
        const below = ties.map((tie) => ((2n * tie + 1n) * modulus) >> BigInt(bits + 1))
        const part = below.flatMap((c) => [c, c + 1n])
        const expected = ties.flatMap((tie) => [tie, tie + 1n].map((c) => BigInt.asUintN(bits, c)))
        const nothing = zeros.map(Number)
        const sums = [
          [zeros, zeros],
          [part, part],
        ]
        expect(reply(primes, 256, sums, [nothing, nothing], [bits, bits])).toEqual([
          expected,
          expected,
        ])
      },
    )
  })
})

test('residues join to the integer that they stand for, modulo any t', () => {
  const cases = edgy(1, 5).chain((count) =>
    fc.tuple(
      fc.constant(count),
      exactly(degree, centredResidues(product(allPrimes.slice(0, count)))),
      moduli,
    ),
  )
  forAll(cases, 60, ([count, integers, t]) => {
    const primes = Uint32Array.from(allPrimes.slice(0, count))
    const joined = inBothBuilds((core) => {
      const residues = [...primes].flatMap((prime) => integers.map((x) => Number(centre(x, prime))))
      const rows = core.fill('ole_mixed_radix', Int32Array.from(residues), degree, primes, count)
      return core.fill('ole_join', new Float64Array(degree), rows, degree, primes, count, t)
    })
    expect(big(joined)).toEqual(integers.map((x) => mod(x, t)))
  })
})

test('a lane holds the value plus t times a mask of the full width', () => {
  const seed = seedOf('mask')
  const [prime] = allPrimes
  const lines = moduli.chain((t) => fc.tuple(fc.constant(t), rowOf(degree, 0, t - 1)))
  forAll(fc.tuple(lines, edgy(65, 104)), 20, ([[t, values], bits]) => {
    const limbs = Math.floor(bits / 30) + 1
    const encoded = inBothBuilds((core) => {
      const space = core.call('bfv_space_create', prime, degree, false)
      const mask = core.fill('ole_sample_mask', signedRow(limbs * degree), degree, bits, seed)
      const given = Float64Array.from(values)
      return core.fill('ole_encode', signedRow(degree), space, given, degree, t, mask, limbs)
    })
    const masks = new KeyStream(seed).wide(degree, bits)
    expect(big(encoded)).toEqual(big(values).map((x, i) => centre(x + BigInt(t) * masks[i], prime)))
  })
})

test('uniform values are the words of the key stream that are below t', () => {
  const seed = seedOf('values')
  forAll(fc.tuple(moduli, edgy(1, 100)), 30, ([t, count]) => {
    const words = new KeyStream(seed)
      .doubleWords(400)
      .map((x) => BigInt.asUintN(bitLength(t - 1), x))
    const values = inBothBuilds((core) =>
      core.fill('ole_sample_values', new Float64Array(count), count, t, seed),
    )
    expect(big(values)).toEqual(words.filter((x) => x < t).slice(0, count))
  })
})
