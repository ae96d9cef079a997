import { describe, expect, test } from 'vitest'
import { inBothBuilds, type TestCore, unsignedRow } from '../../support/core.js'
import {
  abs,
  centre,
  largestMagnitude,
  largestPrimes,
  product,
  range,
} from '../../support/integers.js'
import { KeyStream, seedOf } from '../../support/key-stream.js'
import { toLimbs } from '../../support/limbs.js'
import {
  add,
  centred,
  fromRows,
  join,
  multiply,
  type Polynomial,
  scale,
  split,
  subtract,
  toRows,
} from '../../support/polynomials.js'

const DEGREE = 32
const SHIELD_PRIMES = [114689, 18433]
const WIDE_PRIMES = [...largestPrimes(27, DEGREE), ...largestPrimes(26, DEGREE)]
const TERNARY = Float64Array.of(0)
const SECRET_SEED = seedOf('secret')
const SECRET = new KeyStream(SECRET_SEED).ternary(DEGREE)
const constant = (value: bigint) => range(DEGREE).map((i) => (i === 0 ? value : 0n))

/** Base, digits, and skipped bits that are rounded away. */
type Gadget = readonly [baseBits: number, digits: number, skippedBits: number]
type Pair = readonly Polynomial[]

/** By long division: the magnitude's digits in (-base / 2, base / 2], times the sign. */
function digitsOf(x: bigint, [baseBits, digits, skippedBits]: Gadget): bigint[] {
  const [base, unit] = [2n ** BigInt(baseBits), 2n ** BigInt(skippedBits)]
  let rest = (abs(x) + unit / 2n) / unit
  return range(digits).map((at) => {
    const remainder = rest % base
    const digit = at === digits - 1 ? rest : remainder > base / 2n ? remainder - base : remainder
    rest = (rest - digit) / base
    return x < 0n ? -digit : digit
  })
}

function oracle(primes: number[], gadget: Gadget) {
  const modulus = product(primes)
  const [baseBits, digits, skippedBits] = gadget
  const ring = (core: TestCore) => core.ring({ degree: DEGREE, primes })
  return {
    modulus,
    places: range(digits).map((at) => 2n ** BigInt(skippedBits + at * baseBits)),
    operands: (core: TestCore) => [ring(core), Uint32Array.from(gadget)] as const,
    secret: (core: TestCore) =>
      core.call('ring_gsw_secret_create', ring(core), TERNARY, SECRET_SEED),
    write: (pairs: readonly Pair[]) => join(pairs.flat().map((part) => toRows(part, primes))),
    read: (words: Uint32Array): Pair[] =>
      split(words, words.length / (4 * DEGREE)).map((row) =>
        split(row, 2).map((part) => fromRows(part, primes)),
      ),
    uniform: (label: string) => centred(new KeyStream(seedOf(label)).doubleWords(DEGREE), modulus),
    phase: ([c0, c1]: Pair) => centred(add(c0, multiply(c1, SECRET)), modulus),
  }
}

describe.each<[string, number[], Gadget]>([
  ["SHIELD's modulus in base 2", SHIELD_PRIMES, [1, 31, 0]],
  ["SHIELD's modulus in base 2^15", SHIELD_PRIMES, [15, 3, 0]],
  ['53 bits in base 16', WIDE_PRIMES, [4, 14, 0]],
  ['60 bits in base 2^30', largestPrimes(30, DEGREE, 2), [30, 2, 0]],
  ['60 bits with 25 skipped', largestPrimes(30, DEGREE, 2), [7, 5, 25]],
])('%s', (_, primes, gadget) => {
  const { modulus, places, operands, write, read, uniform } = oracle(primes, gadget)
  const halfBase = 2n ** BigInt(gadget[0] - 1)
  const edges = [0n, 1n, halfBase, halfBase + 1n, modulus / 2n, modulus / 2n - 1n]
  const x = [[...edges, ...scale(edges, -1n), ...uniform('c0')].slice(0, DEGREE), uniform('c1')]
  const digits = x.flatMap((part) =>
    places.map((_, at) => part.map((value) => digitsOf(value, gadget)[at])),
  )
  const matrix = digits.map((_, row) => [uniform(`body ${row}`), uniform(`mask ${row}`)])
  const times = (rows: readonly Pair[]) => {
    const [words, operand] = [write(rows), write([x])]
    return inBothBuilds((core) =>
      core.fill(
        'ring_gsw_external_product',
        unsignedRow(4 * DEGREE),
        ...operands(core),
        operand,
        words,
      ),
    )
  }

  test('the digits are small, and add up to the coefficients', () => {
    // A matrix with one 1 in each column picks out one digit of c0 and one of c1.
    for (const at of new Set([0, 1, places.length - 2, places.length - 1])) {
      const picks = digits.map((_, row) =>
        [at, places.length + at].map((picked) => constant(BigInt(row === picked))),
      )
      const [found] = read(times(picks))
      expect(found).toEqual([digits[at], digits[places.length + at]])
      expect(largestMagnitude(found.flat())).toBeLessThanOrEqual(halfBase)
    }
    const identity = [0, 1].flatMap((half) =>
      places.map((place) => [0, 1].map((part) => constant(part === half ? place : 0n))),
    )
    const lost = centred(subtract(read(times(identity))[0].flat(), x.flat()), modulus)
    expect(largestMagnitude(lost)).toBeLessThanOrEqual(places[0] / 2n)
  })

  test('an external product is the schoolbook sum of digits times rows', () => {
    const expected = [0, 1].map((part) =>
      centred(digits.map((digit, row) => multiply(digit, matrix[row][part])).reduce(add), modulus),
    )
    expect(read(times(matrix))).toEqual([expected])
  })
})

describe.each<[string, number[], Gadget]>([
  ["SHIELD's modulus in base 2", SHIELD_PRIMES, [1, 31, 0]],
  ['53 bits in base 16', WIDE_PRIMES, [4, 14, 0]],
  ['53 bits in base 2^13', WIDE_PRIMES, [13, 5, 0]],
])('%s', (_, primes, gadget) => {
  const { modulus, places, operands, secret, write, read, uniform, phase } = oracle(primes, gadget)
  const message = [modulus / 2n, -(modulus / 2n), 0n, -1n, ...uniform('message').slice(4)]
  const decrypt = (words: Uint32Array) =>
    inBothBuilds((core) => [
      ...core.fill(
        'ring_gsw_decrypt',
        new Float64Array(DEGREE + 2),
        ...operands(core),
        words,
        secret(core),
      ),
    ])

  test('any residue decrypts, with every error as large as the limit allows', () => {
    const limit = modulus / (2n * 2n ** BigInt(gadget[0]) + 2n)
    const signs = new KeyStream(seedOf('signs'))
    const rows = places.map((place, at) => {
      const errors = [...signs.bytes(DEGREE)].map((byte) => (byte % 2 ? limit : -limit))
      const mask = uniform(`mask ${at}`)
      return [subtract(add(scale(message, place), errors), multiply(mask, SECRET)), mask]
    })
    const found = decrypt(write(rows))
    expect(found.slice(0, -1)).toEqual([...message, limit].map(Number))
    expect(found[DEGREE + 1] / Number(limit)).toBeCloseTo(1, 9)
  })

  test.each(['secret', 'public'])('the %s key gives the phases m·g and m·g·s', (key) => {
    const count = 2 * places.length
    const limbs = toLimbs(message.map(Number), 2)
    const seeds = new KeyStream(seedOf('masks')).bytes(32 * count)
    const mask = uniform('public mask')
    const error = new KeyStream(seedOf('public error')).errors(DEGREE)
    const publicKey = write([[subtract(error, multiply(mask, SECRET)), mask]])
    const words = inBothBuilds((core) =>
      core.fill(
        `ring_gsw_encrypt_${key}`,
        unsignedRow(count * 4 * DEGREE),
        ...operands(core),
        count,
        limbs,
        TERNARY,
        ...(key === 'secret' ? [secret(core), seeds] : [publicKey]),
        seedOf('noise'),
      ),
    )
    const messages = [message, multiply(message, SECRET)]
    const expected = messages.flatMap((half) => places.map((place) => scale(half, place)))
    const errors = read(words).map((row, at) =>
      centred(subtract(phase(row), expected[at]), modulus),
    )
    expect(largestMagnitude(errors.flat())).toBeLessThan(key === 'secret' ? 22n : 150n)
    expect(new Set(errors.map(String)).size).toBe(count)
    expect(decrypt(words).slice(0, DEGREE)).toEqual(message.map(Number))
  })
})

test('a vector rounds to the nearest multiple of its scale, up to the ends of the modulus', () => {
  const { modulus, places, operands, secret, write } = oracle(SHIELD_PRIMES, [0, 1, 29])
  const phases = range(DEGREE).map((i) => (BigInt(2 * i - 31) * (modulus / 2n)) / 31n)
  const words = write([[phases, constant(0n)]])
  const found = inBothBuilds((core) =>
    core.fill('ring_gsw_decrypt', new Float64Array(34), ...operands(core), words, secret(core)),
  )
  const nearest = phases.map((value) => (value - centre(value, places[0])) / places[0])
  expect([...found.subarray(0, DEGREE)]).toEqual(nearest.map(Number))
})
