import { checkPrimeSync, generatePrimeSync } from 'node:crypto'
import * as paillier from 'cipherloom/paillier'
import fc from 'fast-check'
import * as peer from 'paillier-bigint'
import { describe, expect, test } from 'vitest'
import { exactly, forAll } from '../../cpp/support/arbitraries.js'
import { failure } from '../../support/errors.js'
import { bodyOffset, resealed } from '../../support/tamper.js'

const weak = { insecure: true }
const { publicKey, secretKey } = await paillier.generateKeys(1024, weak)

test.each([
  [undefined, 3072],
  [2048, 2048],
] as const)('generateKeys(%s) gives a key that paillier-bigint can use', async (asked, bits) => {
  const keys = await paillier.generateKeys(asked)
  const { n, g, p, q, lambda, mu } = keys.secretKey.toIntegers()
  expect([n.toString(2).length, checkPrimeSync(p), checkPrimeSync(q)]).toEqual([bits, true, true])
  const theirs = new peer.PrivateKey(lambda, mu, new peer.PublicKey(n, g), p, q)
  expect(theirs.decrypt(keys.publicKey.encrypt(-5n).toInteger())).toBe(n - 5n)
  const x = keys.publicKey.fromInteger(theirs.publicKey.encrypt(77n))
  expect(keys.secretKey.decrypt(x)).toBe(77n)
})

describe.each([true, false])('a key of paillier-bigint, with g = n + 1: %s', async (isSimple) => {
  const theirs = await peer.generateRandomKeys(1024, isSimple)
  const { n, g } = theirs.publicKey
  const { lambda, mu } = theirs.privateKey
  const imported = await paillier.secretKeyFromIntegers({ n, g, lambda }, weak)
  const secret = await paillier.loadSecretKey(imported.toBytes(), weak)
  const open = await paillier.publicKeyFromIntegers(theirs.publicKey, weak)

  test('each library computes on and decrypts the ciphertexts of the other', () => {
    forAll(exactly(3, fc.bigInt(-(2n ** 200n), 2n ** 200n)), 6, ([a, b, c]) => {
      const x = open.fromInteger(theirs.publicKey.encrypt((a + n) % n), { bits: 200 })
      const ours = open.add(open.add(open.multiply(x, b), open.encrypt(c)), b)
      expect(theirs.privateKey.decrypt(ours.toInteger())).toBe((a * b + c + b + n) % n)
      const doubled = theirs.publicKey.addition(ours.toInteger(), ours.toInteger())
      expect(secret.decrypt(open.fromInteger(doubled))).toBe(2n * (a * b + c + b))
    })
  })

  test('it can be saved, and exported again', async () => {
    expect((await paillier.loadPublicKey(open.toBytes(), weak)).toIntegers()).toEqual({ n, g })
    const again = secret.toIntegers()
    const rebuilt = new peer.PrivateKey(again.lambda, again.mu, theirs.publicKey)
    expect(rebuilt.decrypt(theirs.publicKey.encrypt(9n))).toBe(9n)
  })

  test.skipIf(isSimple)('leaving out its g is refused', async () => {
    await expect(paillier.secretKeyFromIntegers({ n, lambda, mu }, weak)).rejects.toThrow(
      failure('INVALID_ARGUMENT', /not n \+ 1/),
    )
  })
})

test('1024 bits need the flag wherever a key comes in, and other sizes are refused', async () => {
  const ways = [
    () => paillier.generateKeys(1024),
    () => paillier.loadPublicKey(publicKey.toBytes()),
    () => paillier.loadSecretKey(secretKey.toBytes()),
    () => paillier.publicKeyFromIntegers(publicKey.toIntegers()),
    () => paillier.secretKeyFromIntegers(secretKey.toIntegers()),
  ]
  for (const way of ways) await expect(way()).rejects.toThrow(failure('INSECURE_PARAMETERS', /80/))
  await expect(paillier.generateKeys(512 as never, weak)).rejects.toThrow(/1024, 2048 or 3072/)
  await expect(paillier.generateKeys(2048, { insecure: 'yes' as never })).rejects.toThrow(
    failure('INVALID_ARGUMENT', /insecure must be/),
  )
})

test('integers that are no key are refused', async () => {
  const { n, p, q, lambda } = secretKey.toIntegers()
  const composite = [2n, 4n, 6n].map((step) => q + step).find((x) => !checkPrimeSync(x))
  const [short, long] = [400, 624].map((bits) => generatePrimeSync(bits, { bigint: true }))
  const cases = [
    { p, q: p },
    { p, q: composite },
    { p: -p, q: -q },
    { p: short, q: long },
    { p, q, g: n * n - 1n },
    { p, q, n: n + 2n },
    { n, lambda: lambda + 2n },
    { n },
  ]
  for (const integers of cases) {
    await expect(paillier.secretKeyFromIntegers(integers, weak)).rejects.toThrow(
      failure('INVALID_ARGUMENT', /./),
    )
  }
  await expect(paillier.publicKeyFromIntegers({ n: n + 1n }, weak)).rejects.toThrow(/odd/)
})

test('an imported ciphertext grows only with a stated size, which decryption checks', () => {
  const integer = publicKey.encrypt(1000).toInteger()
  const unknown = publicKey.fromInteger(integer)
  expect(() => publicKey.add(unknown, 1)).toThrow(failure('OVERFLOW', /\{ bits \}/))
  const wrong = failure('DECRYPTION_FAILED', /stated size/)
  expect(() => secretKey.decrypt(publicKey.fromInteger(integer, { bits: 9 }))).toThrow(wrong)
  const { n, p } = secretKey.toIntegers()
  expect(() => secretKey.decrypt(publicKey.fromInteger(p))).toThrow(wrong)
  expect(() => publicKey.multiply(publicKey.fromInteger(n), -1)).toThrow(/no encryption/)
  for (const outside of [0n, n * n]) {
    expect(() => publicKey.fromInteger(outside)).toThrow(failure('OUT_OF_RANGE', /n\^2/))
  }
})

test("another key's ciphertexts are refused", async () => {
  const other = (await paillier.generateKeys(1024, weak)).publicKey.encrypt(1)
  const mismatch = failure('KEY_MISMATCH', /different keys/)
  expect(() => secretKey.decrypt(other)).toThrow(mismatch)
  expect(() => publicKey.add(publicKey.encrypt(1), other)).toThrow(mismatch)
  expect(() => publicKey.load(other.toBytes())).toThrow(mismatch)
})

test('damaged bytes and impossible layouts are refused', () => {
  const bytes = publicKey.encrypt(1).toBytes()
  expect(bytes.length).toBe(40 + 256)
  const damaged = [
    ...Array.from(bytes, (_, at) => bytes.map((byte, i) => (i === at ? byte ^ 4 : byte))),
    bytes.subarray(0, -1),
    resealed(bytes, (copy) => copy.writeUInt16LE(2, bodyOffset(bytes) + 16)),
    resealed(bytes, (copy) => copy.writeUInt16LE(1025, bodyOffset(bytes) + 20)),
    resealed(bytes, (copy) => copy.fill(255, bodyOffset(bytes) + 22)),
  ]
  for (const copy of damaged)
    expect(() => publicKey.load(copy)).toThrow(failure('DAMAGED_DATA', /./))
})

test('a wiped key does nothing, and its saved copy still works', async () => {
  const copy = await paillier.loadSecretKey(secretKey.toBytes(), weak)
  const [x, saved] = [publicKey.encrypt(4), copy.toBytes()]
  copy.wipe()
  for (const use of [() => copy.decrypt(x), () => copy.toBytes(), () => copy.toIntegers()]) {
    expect(use).toThrow(failure('KEY_RETIRED', /wiped/))
  }
  expect((await paillier.loadSecretKey(saved, weak)).decrypt(x)).toBe(4n)
})
