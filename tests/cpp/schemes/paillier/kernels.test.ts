import { checkPrimeSync } from 'node:crypto'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fromLittleEndian, toLittleEndian } from '../../../../ts/schemes/paillier/integers.js'
import { exactly, forAll } from '../../support/arbitraries.js'
import { inBothBuilds, simd, type TestCore } from '../../support/core.js'
import { seedOf } from '../../support/key-stream.js'

function power(base: bigint, exponent: bigint, modulus: bigint): bigint {
  let result = 1n
  for (let [x, rest] = [base, exponent]; rest > 0n; [x, rest] = [(x * x) % modulus, rest >> 1n]) {
    if (rest & 1n) result = (result * x) % modulus
  }
  return result
}

const gcd = (x: bigint, y: bigint): bigint => (y === 0n ? x : gcd(y, x % y))

const factorOf = (core: TestCore, bits: number, label: string) =>
  core.fill('paillier_random_factor', new Uint8Array(bits / 16 + 1), bits, seedOf(label))

/** Calls an export that changes its first argument, in both builds. */
function change(
  name: string,
  bits: number,
  n: bigint,
  x: bigint,
  ...rest: (Uint8Array | number)[]
) {
  return inBothBuilds((core) => {
    const key = core.call('paillier_public_create', bits, toLittleEndian(n, bits / 8), null)
    const bytes = toLittleEndian(x, bits / 4)
    const flag = core.call(name, bytes, key, ...rest)
    core.call('destroy', key)
    return { value: fromLittleEndian(bytes), flag }
  })
}

describe.each([1024, 2048, 3072])('modulo the square of %i bits', (bits) => {
  const top = 1n << BigInt(bits)
  const uniform = (length: number) =>
    fc.noBias(fc.uint8Array({ minLength: length, maxLength: length })).map(fromLittleEndian)
  // All ones gives the largest sums of limbs, and the least modulus the largest quotients.
  const moduli = fc.oneof(
    fc.constantFrom(top - 1n, top / 2n + 1n),
    uniform(bits / 8).map((n) => n | (top / 2n) | 1n),
  )
  const cases = moduli.chain((n) => {
    const edges = fc.constantFrom(0n, 1n, n - 1n, n, n + 1n, n * n - 1n, top * top - 1n)
    return fc.tuple(fc.constant(n), exactly(2, fc.oneof(edges, uniform(bits / 4))))
  })

  test('products agree with BigInt', () => {
    forAll(cases, 40, ([n, [x, y]]) => {
      const { value } = change('paillier_add', bits, n, x, toLittleEndian(y, bits / 4))
      expect(value).toBe((x * y) % (n * n))
    })
  })

  test('powers agree with BigInt, with both widths of window', () => {
    forAll(fc.tuple(cases, fc.constantFrom(8, 40)), 12, ([[n, [x, y]], length]) => {
      const exponent = BigInt.asUintN(8 * length, y)
      const bytes = toLittleEndian(exponent, length)
      const { value } = change('paillier_multiply', bits, n, x, bytes, length)
      expect(value).toBe(power(x, exponent, n * n))
    })
  })

  test('exactly the units have inverses', () => {
    const outcomes = new Set<number>()
    forAll(cases, 14, ([n, [x]]) => {
      const { value, flag } = change('paillier_negate', bits, n, x)
      expect(flag).toBe(Number(gcd(x, n) === 1n))
      if (flag) expect((value * x) % (n * n)).toBe(1n)
      outcomes.add(flag)
    })
    expect(outcomes.size).toBe(2)
  })
})

test('factors are different primes that are 3 mod 4 and start with two ones', () => {
  const primes = ['a', 'b', 'c', 'd'].map((label) =>
    fromLittleEndian(inBothBuilds((core) => factorOf(core, 1024, label))),
  )
  expect(new Set(primes).size).toBe(4)
  for (const p of primes) expect([checkPrimeSync(p), p % 4n, p >> 510n]).toEqual([true, 3n, 3n])
})

test("decryption gives the m of the paper's g^m r^n, and refuses a multiple of a factor", () => {
  const [p, q] = ['p', 'q'].map((label) => factorOf(simd, 1024, label))
  const n = fromLittleEndian(p) * fromLittleEndian(q)
  const decrypt = (g: bigint, x: bigint) =>
    inBothBuilds((core) => {
      const key = core.call('paillier_secret_create', 1024, p, q, toLittleEndian(g, 256))
      const out = new Uint8Array(128)
      const isValid = core.call('paillier_decrypt', out, key, toLittleEndian(x, 256))
      return isValid ? fromLittleEndian(out) : undefined
    })
  const values = fc.oneof(
    fc.constantFrom(0n, 1n, fromLittleEndian(p), n - 1n),
    fc.bigInt(0n, n - 1n),
  )
  const bases = fc.oneof(fc.constant(n + 1n), fc.bigInt(2n * n + 2n, n * n - n - 2n))
  forAll(fc.tuple(values, bases, fc.bigInt(1n, n - 1n)), 15, ([m, g, r]) => {
    expect(decrypt(g, (power(g, m, n * n) * power(r, n, n * n)) % (n * n))).toBe(m)
  })
  for (const x of [0n, fromLittleEndian(p), 5n * fromLittleEndian(q)]) {
    expect(decrypt(n + 1n, x)).toBeUndefined()
  }
})

// These counts take windows of 3, 5 and 7 bits.
test.each([3, 40, 400])("matching %i hashes gives algorithm 6's ciphertexts", (count) => {
  const n =
    fromLittleEndian(factorOf(simd, 1024, 'p')) * fromLittleEndian(factorOf(simd, 1024, 'q'))
  const square = n * n
  const ones = 1n + (1n << 13n)
  // Any unit is a ciphertext. An encryption of 1 - x is then g^ones over it.
  const query = Array.from({ length: 61 }, (_, at) => power(BigInt(at + 2), 1500n, square))
  const negated = query.map((x) => change('paillier_negate', 1024, n, x).value)
  const complements = negated.map((x) => (x * (1n + ones * n)) % square)
  const all = 2n ** 61n - 1n
  const hashes = BigInt64Array.from({ length: count }, (_, at) =>
    at < 2 ? BigInt(at) * all : fromLittleEndian(seedOf(`hash ${at}`)) & all,
  )
  const weights = Int32Array.from(hashes, (_, at) => ((at * 37) % 129) + 1).map((weight, at) =>
    at % 3 === 1 ? -weight : weight,
  )
  const out = inBothBuilds((core) => {
    const key = core.call('paillier_public_create', 1024, toLittleEndian(n, 128), null)
    const bytes = Buffer.concat(query.map((x) => toLittleEndian(x, 256)))
    const operands = [bytes, toLittleEndian(ones, 128), hashes, weights]
    return core.fill('paillier_match', new Uint8Array(256 * count), key, ...operands, count)
  })
  for (const [at, hash] of hashes.entries()) {
    const picked = query.map((x, bit) => ((hash >> BigInt(bit)) & 1n ? x : complements[bit]))
    const equalBits = picked.reduce((x, y) => (x * y) % square)
    const raised = power(equalBits, BigInt(Math.abs(weights[at])), square)
    const entry = fromLittleEndian(out.subarray(256 * at, 256 * (at + 1)))
    if (weights[at] > 0) expect(entry).toBe(raised)
    else expect((entry * raised) % square).toBe(1n)
  }
})
