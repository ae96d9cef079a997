import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { centredResidues, edgy, exactly, forAll } from '../support/arbitraries.js'
import { unsignedRow } from '../support/core.js'
import { divideRounding, product } from '../support/integers.js'
import { join, type Polynomial, toRows } from '../support/polynomials.js'
import { shapeOf } from '../support/shapes.js'
import { Twins } from '../support/twins.js'

const degree = 32
const shape = shapeOf(degree, [30, 27, 29, 30, 28], { special: 1 })
const twins = new Twins(shape, 65537)

/** The low bits of each coefficient, as one little-endian number. */
function toBytes(pair: Polynomial[], bits: number[]): Uint8Array {
  const fields = pair.flatMap((component, k) =>
    component.map((c) => BigInt.asUintN(bits[k], c).toString(2).padStart(bits[k], '0')),
  )
  const octets = fields.toReversed().join('').match(/.{8}/g) ?? []
  return Uint8Array.from(octets.toReversed(), (octet) => Number.parseInt(octet, 2))
}

describe.each([1, 2, 5])('at level %i', (level) => {
  const primes = shape.primes.slice(0, level)
  const modulus = product(primes)
  const toCiphertext = (pair: Polynomial[]) =>
    join(pair.map((component) => toRows(component, primes)))
  const widths = exactly(2, fc.oneof(edgy(1, 56), edgy(57, 120)))

  test('compressing rounds to the leading bits', () => {
    forAll(
      fc.tuple(exactly(2, exactly(degree, centredResidues(modulus))), widths),
      40,
      ([pair, bits]) => {
        // Within 2^-40 of a half, either neighbour is allowed.
        const isClear = (scaled: bigint) => {
          const twice = 2n * (((scaled % modulus) + modulus) % modulus) - modulus
          return (twice < 0n ? -twice : twice) << 38n > modulus
        }
        const clear = pair.map((component, k) =>
          component.map((c) => (isClear(c << BigInt(bits[k])) ? c : 0n)),
        )
        const kept = clear.map((component, k) =>
          component.map((c) => divideRounding(c << BigInt(bits[k]), modulus)),
        )
        const compressed = twins.run(({ core, ring }) =>
          core.fill(
            'ciphertext_compress',
            new Uint8Array((degree * (bits[0] + bits[1])) / 8),
            ring,
            level,
            toCiphertext(clear),
            ...bits,
          ),
        )
        expect(compressed).toEqual(toBytes(kept, bits))
      },
    )
  })

  test('decompressing rounds back to the modulus', () => {
    forAll(
      fc.tuple(exactly(2, exactly(degree, fc.bigInt(0n, 2n ** 56n))), widths),
      40,
      ([pair, bits]) => {
        const kept = pair.map((component, k) => component.map((c) => BigInt.asUintN(bits[k], c)))
        // Halves round up.
        const expected = kept.map((component, k) =>
          component.map((c) => (2n * c * modulus + (1n << BigInt(bits[k]))) >> BigInt(bits[k] + 1)),
        )
        const expanded = twins.run(({ core, ring }) =>
          core.fill(
            'ciphertext_decompress',
            unsignedRow(2 * level * degree),
            ring,
            level,
            toBytes(kept, bits),
            ...bits,
          ),
        )
        expect(expanded).toEqual(toCiphertext(expected))
      },
    )
  })
})
