import * as bfv from 'cipherloom/bfv'
import * as gsw from 'cipherloom/gsw'
import { expect, test } from 'vitest'
import { simd, unsignedRow } from '../../cpp/support/core.js'
import {
  abs,
  big,
  centre,
  invertModuloPrime,
  product,
  range,
  sum,
} from '../../cpp/support/integers.js'
import { packedBytes } from '../../cpp/support/packing.js'
import { split } from '../../cpp/support/polynomials.js'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { seedKeysInEachTest } from '../../support/seeded-keys.js'
import { bodyOffset, resealed } from '../../support/tamper.js'
import { QUICK, SHIELD, setUp } from './support.js'

seedKeysInEachTest()

/** In a ciphertext's body. */
const [FORM, LENGTH, LEAST, MOST, DEVIATION, SEEDED, ROWS] = [16, 17, 19, 27, 35, 44, 45]

test("the default is secure, and SHIELD's set needs the flag", async () => {
  expect(await gsw.createContext()).toMatchObject({
    degree: 2048,
    modulusBits: 53,
    securityBits: 128,
    failureBits: 128,
  })
  expect((await gsw.createContext(SHIELD)).securityBits).toBe(0)
  for (const [options, code, message] of [
    [{ parameters: 'SHIELD' }, 'INSECURE_PARAMETERS', /insecure: true/],
    [{ base: 12 }, 'INVALID_ARGUMENT', /power of two/],
    [{ base: 2 ** 16 }, 'INVALID_ARGUMENT', /from 2 to 32768/],
    [{ ...SHIELD, base: 64 }, 'INVALID_ARGUMENT', /smaller base/],
    [{ failureBits: 39 }, 'INVALID_ARGUMENT', /failureBits/],
    [{ digits: 3 }, 'INVALID_ARGUMENT', /no option "digits"/],
  ] as const) {
    await expect(gsw.createContext(options as never)).rejects.toThrow(failure(code, message))
  }
})

test.each([QUICK, SHIELD])('everything survives as bytes under %o', async (options) => {
  const client = await setUp(options)
  const server = await gsw.createContext(options)
  const publicKey = server.load(client.publicKey.toBytes(), 'publicKey')
  const seeded = client.secretKey.encrypt(1).toBytes()
  const whole = publicKey.encrypt(1)
  expect(seeded.length / whole.toBytes().length).toBeLessThan(0.51)
  expect(Buffer.compare(server.load(seeded).toBytes(), seeded)).toBe(0)
  const vector = server.load(client.secretKey.encryptVector([1, 0, 1]).toBytes())
  const result = server.evaluator().product([server.load(seeded), vector, whole])
  const back = client.context.load(result.toBytes())
  for (const name of ['form', 'range', 'noiseBudget', 'keyId'] as const) {
    expect(back[name]).toEqual(result[name])
  }
  const secretKey = client.context.load(client.secretKey.toBytes(), 'secretKey')
  expect(secretKey.decrypt(back)).toEqual([1, 0, 1])
})

test('other keys, parameters and schemes are refused, but one key serves any base', async () => {
  const [ours, theirs, other] = [await setUp(QUICK), await setUp(QUICK), await setUp()]
  const [x, y] = [ours.publicKey.encrypt(1), theirs.publicKey.encrypt(1)]
  for (const mix of [
    () => ours.secretKey.decrypt(y),
    () => ours.evaluator.add(x, y),
    () => ours.evaluator.xor(x, y),
    () => ours.evaluator.product([x, x, y]),
    () => ours.evaluator.select(x, 1, y),
    () => ours.evaluator.select(x, x, y),
  ]) {
    expect(mix).toThrow(failure('KEY_MISMATCH', /different keys/))
  }
  const mismatch = failure('PARAMETER_MISMATCH', /base: 256 against 16/)
  expect(() => other.context.load(x.toBytes())).toThrow(mismatch)
  expect(() => other.evaluator.not(x)).toThrow(mismatch)
  const shield = await gsw.createContext(SHIELD)
  expect(() => shield.load(ours.secretKey.toBytes())).toThrow(
    failure('PARAMETER_MISMATCH', /degree/),
  )
  const foreign = await (
    await bfv.createContext({ degree: 2048, plainModulus: 12289 })
  ).generateKeys()
  expect(() => ours.context.load(foreign.publicKey.toBytes())).toThrow(
    failure('INVALID_ARGUMENT', /can't load the public key/),
  )
  const moved = other.context.load(ours.secretKey.toBytes(), 'secretKey')
  const publicKey = other.context.load(ours.publicKey.toBytes(), 'publicKey')
  expect(moved.decrypt(publicKey.encrypt(1))).toBe(1)
})

test('a header that makes no sense is refused', async () => {
  const { context, secretKey } = await setUp(QUICK)
  const bytes = secretKey.encryptVector([1, 0]).toBytes()
  const edits: [(body: Buffer) => unknown, Parameters<typeof failure>[0]][] = [
    [(body) => body.writeUInt8(3, FORM), 'DAMAGED_DATA'],
    [(body) => body.writeUInt8(1, FORM), 'DAMAGED_DATA'],
    [(body) => body.writeUInt16LE(2049, LENGTH), 'DAMAGED_DATA'],
    [(body) => body.writeDoubleLE(2, LEAST), 'DAMAGED_DATA'],
    [(body) => body.writeDoubleLE(2 ** 15, MOST), 'OVERFLOW'],
    [(body) => body.writeDoubleLE(Number.NaN, DEVIATION), 'DAMAGED_DATA'],
    [(body) => body.writeDoubleLE(2 ** 40, DEVIATION), 'NOISE_BUDGET_EXCEEDED'],
    [(body) => body.writeUInt8(2, SEEDED), 'DAMAGED_DATA'],
    [(body) => body.writeUInt32LE(2 ** 32 - 1, ROWS), 'DAMAGED_DATA'],
  ]
  for (const [edit, code] of edits) {
    const edited = resealed(bytes, (copy) => edit(copy.subarray(bodyOffset(bytes))))
    expect(() => context.load(edited)).toThrow(failure(code, /./))
  }
})

test.each([
  ['a changed matrix', 'encrypt', (body: Buffer) => body.fill(0, ROWS, ROWS + 3)],
  ['a changed vector', 'encryptVector', (body: Buffer) => body.fill(0, ROWS, ROWS + 3)],
  ['a false range', 'encrypt', (body: Buffer) => body.writeDoubleLE(0, MOST)],
] as const)('%s fails to decrypt, and retires the key', async (_, method, edit) => {
  const { context, secretKey } = await setUp(QUICK)
  const [good, saved] = [secretKey[method]([1, 1]), secretKey.toBytes()]
  const bytes = good.toBytes()
  const bad = context.load(resealed(bytes, (copy) => edit(copy.subarray(bodyOffset(bytes)))))
  expect(() => secretKey.decrypt(bad)).toThrow(failure('DECRYPTION_FAILED', /retired/))
  const retired = failure('KEY_RETIRED', /failed decryption/)
  expect(() => secretKey.measureNoise(good)).toThrow(retired)
  expect(() => context.load(saved, 'secretKey').decrypt(good)).toThrow(retired)
  secretKey.reinstate()
  expect(secretKey.decrypt(good)).toEqual([1, 1])
  secretKey.wipe()
  expect(() => secretKey.encrypt(1)).toThrow(failure('KEY_RETIRED', /wiped/))
})

test("without the key, bits can be read under SHIELD's equation 3, but not under ours", async () => {
  const [degree, primes, row] = [1024, [114689, 18433], 29]
  const modulus = product(primes)
  const polynomialBytes = packedBytes(primes, degree)
  /** Of c0 and c1. A constant coefficient is the mean of the transformed values. */
  const constants = (bytes: Uint8Array, seeded: boolean) => {
    const words = unsignedRow(4 * degree)
    const packed = bytes.slice(0, 2 * polynomialBytes)
    simd.call('ciphertext_unpack', words, simd.ring({ degree, primes }), 2, packed, seeded)
    return split(words, 2).map((part) => {
      const terms = split(part, 2).map((values, i) => {
        const cofactor = BigInt(primes[1 - i])
        return sum(big(values)) * cofactor * invertModuloPrime(cofactor * 1024n, primes[i])
      })
      return centre(sum(terms), modulus)
    })
  }
  const { publicKey, secretKey } = await setUp(SHIELD)
  const keyBytes = publicKey.toBytes()
  const key = constants(keyBytes.subarray(bodyOffset(keyBytes) + 16), true)
  const isSmall = (x: bigint) => abs(centre(x, modulus)) < 1000n
  /** The bit, if the row is its multiple plus small noise, with or without the public key. */
  const read = ([c0]: bigint[]) =>
    [0, 1].find((bit) => [0n, key[0]].some((mask) => isSmall(c0 - mask - BigInt(bit * 2 ** row))))

  const random = new Random(4)
  const bits = random.ints(12, 0, 1)
  const printed = (bit: number) => [
    BigInt(bit * 2 ** row + random.int(-40, 40)) + BigInt(random.int(0, 1)) * key[0],
  ]
  expect(bits.map((bit) => read(printed(bit)))).toEqual(bits)

  for (const encrypter of [publicKey, secretKey]) {
    const seeded = encrypter === secretKey
    const rowBytes = polynomialBytes + (seeded ? 32 : polynomialBytes)
    const masks = bits.flatMap((bit) => {
      const bytes = encrypter.encrypt(bit).toBytes()
      const rows = range(2, row).map((at) =>
        constants(bytes.subarray(bodyOffset(bytes) + ROWS + at * rowBytes), seeded),
      )
      expect(read(rows[0])).toBeUndefined()
      return rows.map(([, c1]) => c1)
    })
    // Two rows with one mask would give the bit away by their difference.
    expect(masks.filter((a, i) => masks.slice(0, i).some((b) => isSmall(a - b)))).toEqual([])
  }
})
