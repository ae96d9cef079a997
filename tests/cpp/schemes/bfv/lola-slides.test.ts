// The worked examples of the slides on Brutzkus, Elisha and Gilad-Bachrach, "Low Latency Privacy
// Preserving Inference". Polynomials are modulo x^4 + 1, with the constant coefficient first. Only
// the portable kernels go down to that degree.
import { describe, expect, test } from 'vitest'
import { portable as core, signedRow, unsignedRow } from '../../support/core.js'

const degree = 4
const ringOf = (prime: number) => core.ring({ degree, primes: [prime] })
const spaceOf = (t: number, slots: boolean) => core.call('bfv_space_create', t, degree, slots)

function combine(modulus: number, ...terms: [Iterable<number>, number][]): number[] {
  const rows = terms.map(([row]) => Int32Array.from(row))
  const factors = Uint32Array.from(terms, ([, factor]) => factor)
  const operands = [rows, factors, terms.length, degree, modulus]
  return [...core.fill('test_sum_scaled_rows', unsignedRow(degree), ...operands)]
}

const reduce = (values: Iterable<number>, modulus: number) => combine(modulus, [values, 1])

const forward = (f: number[], prime: number) =>
  core.fill('test_forward', Uint32Array.from(f), ringOf(prime))

const inverse = (row: Uint32Array, prime: number, factor = 1) =>
  core.fill('test_inverse', signedRow(degree), row, factor, ringOf(prime))

function centredProduct(f: number[], g: number[], prime: number): Int32Array {
  const operands = [forward(f, prime), forward(g, prime), null, degree, prime]
  const row = core.fill('test_multiply_rows', unsignedRow(degree), ...operands)
  return inverse(row, prime, 2 ** 32 % prime)
}

const multiply = (f: number[], g: number[], prime: number) =>
  reduce(centredProduct(f, g, prime), prime)

function substituteCube(f: number[]): number[] {
  const row = core.fill('test_automorphism', unsignedRow(degree), forward(f, 17), 3, degree)
  return reduce(inverse(row, 17), 17)
}

const encode = (slots: number[]) =>
  reduce(core.fill('bfv_encode', Int32Array.from(slots), spaceOf(17, true)), 17)

const decode = (f: number[]) =>
  reduce(core.fill('test_decode', signedRow(degree), Uint32Array.from(f), spaceOf(17, true)), 17)

function decrypt(pair: number[][], secret: number[], q: number, t: number, slots: boolean) {
  const key = core.call('test_secret_key', ringOf(q), Int32Array.from(secret))
  const x = Uint32Array.from(pair.flatMap((component) => [...forward(component, q)]))
  const out = signedRow(degree)
  const accepted = core.call('bfv_decrypt', out, ringOf(q), 1, spaceOf(t, slots), x, key) === 1
  return { values: reduce(out, t), accepted }
}

test('a product modulo 7', () => {
  // 7 has no eighth root of unity, but modulo 1153 this product doesn't wrap around.
  expect(reduce(centredProduct([2, 1, 4, 6], [1, 0, 1, 1], 1153), 7)).toEqual([4, 5, 0, 2])
})

describe('with q = 1153 and t = 7', () => {
  const q = 1153
  const a = [12, 789, 456, 123]
  const s = [1, 0, 1, 0]
  const e = [0, 1, 0, 1]
  const m = [3, 1, 5, 6]

  test('the mask times the secret', () => {
    expect(multiply(a, s, q)).toEqual([709, 666, 468, 912])
  })

  // The slides drop the error's x term, and so print 651 and 164.
  test('a ciphertext, its phase and its decryption', () => {
    const c0 = combine(q, [m, 164], [e, 1], [multiply(a, s, q), q - 1])
    expect(c0).toEqual([936, 652, 352, 73])
    expect(combine(q, [c0, 1], [multiply(a, s, q), 1])).toEqual([492, 165, 820, 985])
    expect(decrypt([c0, a], s, q, 7, false)).toEqual({ values: m, accepted: true })
  })
})

describe('with t = 17, whose root is 9', () => {
  test('a product', () => {
    expect(multiply([3, 1, 5, 6], [2, 1, 5, 4], 17)).toEqual([5, 6, 2, 0])
  })

  test('encoding', () => {
    expect(encode([0, 1, 2, 3])).toEqual([10, 5, 0, 2])
  })

  test('decoding', () => {
    expect(decode([4, 10, 0, 4])).toEqual([1, 3, 5, 7])
  })

  test('x -> x^3 cycles both halves of the slots', () => {
    const rotated = substituteCube([10, 5, 0, 2])
    expect(rotated).toEqual([10, 2, 0, 5])
    expect(decode(rotated)).toEqual([1, 0, 3, 2])
  })

  // The slides print 17 for -3.
  test('x -> x^3 on another polynomial', () => {
    expect(substituteCube([2, 1, 3, 2])).toEqual([2, 2, 14, 1])
  })
})

// The slides don't give this secret; it is the binary one that fits their fresh ciphertexts.
describe('with q = 1033, t = 17 and the secret 1 + x + x^2', () => {
  const open = (c0: number[], c1: number[]) => decrypt([c0, c1], [1, 1, 1, 0], 1033, 17, true)

  test('both fresh ciphertexts decrypt', () => {
    expect(open([456, 439, 1022, 948], [297, 55, 696, 489]).values).toEqual([0, 1, 2, 3])
    expect(open([311, 583, 883, 960], [786, 792, 641, 828]).values).toEqual([1, 2, 3, 4])
  })

  test('the rotated one does not give the slots that the slides print, and is refused', () => {
    const { values, accepted } = open([157, 1014, 88, 516], [105, 86, 707, 13])
    expect(values).not.toEqual([1, 0, 3, 2])
    expect(accepted).toBe(false)
  })
})
