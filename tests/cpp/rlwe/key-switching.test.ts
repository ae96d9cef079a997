import { describe, expect, test } from 'vitest'
import { largestMagnitude, power, product, range } from '../support/integers.js'
import { expandMask, KeyStream } from '../support/key-stream.js'
import { pack, packedBytes, unpack } from '../support/packing.js'
import {
  add,
  centred,
  fromRows,
  multiply,
  scale,
  split,
  substitute,
  subtract,
  toRows,
} from '../support/polynomials.js'
import { maskSeed, noiseSeed, RELINEARIZATION } from '../support/scheme.js'
import {
  fieldBits,
  groupsAt,
  levelsOf,
  SMALL_SHAPES,
  switchingNoiseBound,
} from '../support/shapes.js'
import { Twins } from '../support/twins.js'

describe.each(SMALL_SHAPES)('$name', (shape) => {
  const { degree, digitsPerGroup } = shape
  const twins = new Twins(shape, 257)
  const s = twins.secret
  const primes = [...shape.primes, ...shape.specialPrimes]
  const groups = groupsAt(shape, shape.primes.length)

  /** Each digit's phase less its message, and its mask. */
  function openKey(element: number) {
    const bytes = twins.run((bfv) => bfv.switchingKeyBytes(element))
    const inverse = Number(power(BigInt(element), degree - 1, 2 * degree))
    const [from, to] =
      element === RELINEARIZATION ? [multiply(s, s), s] : [s, substitute(s, inverse)]
    expect(bytes.slice(0, 32)).toEqual(maskSeed(`key ${element}`))
    return split(bytes.slice(32), groups.length * digitsPerGroup).map((packed, digit) => {
      const group = groups[Math.floor(digit / digitsPerGroup)]
      const placeValue = 2n ** BigInt((digit % digitsPerGroup) * fieldBits(shape))
      const message = toRows(scale(from, placeValue * product(shape.specialPrimes)), primes).map(
        (residue, i) => (group.includes(primes[Math.floor(i / degree)]) ? residue : 0),
      )
      const mask = expandMask(bytes.slice(0, 32), digit, primes, degree)
      const body = fromRows(unpack(packed, primes, degree), primes)
      const phase = add(body, multiply(fromRows(mask, primes), to))
      return { error: centred(subtract(phase, fromRows(message, primes)), product(primes)), mask }
    })
  }

  test('each digit of each key encrypts its gadget with an error and a mask of its own', () => {
    const maskRows = [RELINEARIZATION, 3].flatMap((element) => {
      const stream = new KeyStream(noiseSeed(`key ${element}`))
      const digits = openKey(element)
      expect(digits.map(({ error }) => error)).toEqual(digits.map(() => stream.errors(degree)))
      return digits.flatMap(({ mask }) => split(mask, primes.length))
    })
    // Rows from one stream would agree in their low bits, even modulo different primes.
    const lowBits = maskRows.map((row) =>
      row
        .slice(0, 4)
        .map((word) => word % 2 ** 24)
        .join(),
    )
    expect(new Set(lowBits).size).toBe(maskRows.length)
  })

  test('a key is refused if its very last residue is out of range', () => {
    twins.run((bfv) => {
      const bytes = bfv.switchingKeyBytes(3)
      const last = primes.slice(-1)
      const row = new Uint32Array(degree).fill(last[0], degree - 1)
      bytes.set(pack(row, last), bytes.length - packedBytes(last, degree))
      expect(bfv.core.call('switching_key_create', bfv.ring, 3, bytes, 1)).toBe(0)
    })
  })

  test.each(levelsOf(shape))('rotation at level %i substitutes in the phase', (level) => {
    const elements = [3, 2 * degree - 1, degree + 1, 27]
    const x = twins.run((bfv) => bfv.encrypt(twins.values('x'), level, 'x'))
    const hoisted = twins.run((bfv) => bfv.rotate(x, elements))
    const phase = twins.phase(x)
    for (const k of range(elements.length)) {
      expect(twins.run((bfv) => bfv.rotate(x, [elements[k]]))).toEqual([hoisted[k]])
      const noise = subtract(twins.phase(hoisted[k]), substitute(phase, elements[k]))
      const largest = largestMagnitude(centred(noise, product(twins.primesOf(x))))
      expect(Number(largest)).toBeLessThan(switchingNoiseBound(shape, level))
    }
  })
})
