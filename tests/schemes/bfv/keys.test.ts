import { inspect } from 'node:util'
import * as bfv from 'cipherloom/bfv'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { bodyOffset, resealed } from '../../support/tamper.js'
import { setUp } from './support.js'

const options = { degree: 4096, plainModulus: 65537 }

test('a client and a server that share only bytes compute together', async () => {
  const client = await setUp(options, { rotations: [1] })
  const server = await bfv.createContext(options)
  const keyBytes = Buffer.from(client.evaluationKeys.toBytes())
  const evaluator = server.evaluator(server.load(keyBytes, 'evaluationKeys'))
  keyBytes.fill(0)
  const x = server.load(client.secretKey.encrypt([1, -2, 3]).toBytes())
  const y = server.load(client.publicKey.toBytes(), 'publicKey').encrypt([4, 5, 6])
  const reply = evaluator.rotate(evaluator.multiply(x, y), 1).toBytes()

  const later = await bfv.createContext(options)
  const secretKey = later.load(client.secretKey.toBytes(), 'secretKey')
  expect(secretKey.decrypt(later.load(reply)).slice(0, 3)).toEqual([-10, 18, 0])
  expect(() => later.load(reply, 'secretKey')).toThrow(
    failure('INVALID_ARGUMENT', /secret key.*ciphertext/),
  )
})

test('one key set serves several plaintext moduli', async () => {
  const { secretKey, evaluationKeys } = await setUp(options)
  const other = await bfv.createContext({ ...options, plainModulus: 114689 })
  const sameKey = other.load(secretKey.toBytes(), 'secretKey')
  const x = sameKey.encrypt([230])
  expect(sameKey.decrypt(other.evaluator(evaluationKeys).multiply(x, x))[0]).toBe(52900)
})

test('ciphertexts are bit-packed, seeded where they can be, and never alike', async () => {
  const { secretKey, publicKey } = await setUp(options)
  const polynomialBytes = (4096 * 4 * 27) / 8
  for (const [key, polynomials] of [
    [secretKey, 1],
    [publicKey, 2],
  ] as const) {
    const [first, second] = [key.encrypt([]).toBytes(), key.encrypt([]).toBytes()]
    expect(first.length - polynomials * polynomialBytes).toBeLessThan(150)
    expect(first.filter((byte, i) => byte === second[i]).length).toBeLessThan(first.length / 100)
  }
})

test('a forged ciphertext fails to decrypt and retires every copy of the key, until it is reinstated', async () => {
  const { context, secretKey } = await setUp(options)
  const honest = secretKey.encrypt([1])
  const savedBefore = secretKey.toBytes()
  const forged = context.load(resealed(honest.toBytes(), (bytes) => bytes.fill(0, 1000, 1010)))
  expect(() => secretKey.decrypt(forged)).toThrow(failure('DECRYPTION_FAILED', /retired/))
  expect(() => secretKey.decrypt(honest)).toThrow(failure('KEY_RETIRED', /failed decryption/))
  expect(() => secretKey.encrypt([1])).toThrow(failure('KEY_RETIRED', /failed decryption/))
  expect(() => context.load(savedBefore, 'secretKey').decrypt(honest)).toThrow(
    failure('KEY_RETIRED', /failed/),
  )
  const savedAfter = secretKey.toBytes()
  secretKey.reinstate()
  expect(secretKey.decrypt(honest)[0]).toBe(1)
  expect(() => context.load(savedAfter, 'secretKey').decrypt(honest)).toThrow(
    failure('KEY_RETIRED', /failed/),
  )
})

test('a wiped key is gone, and printing a key shows nothing', async () => {
  const { secretKey } = await setUp(options)
  const x = secretKey.encrypt([1])
  expect([JSON.stringify(secretKey), inspect(secretKey)]).toEqual(['{}', 'SecretKey {}'])
  secretKey.wipe()
  for (const use of [() => secretKey.decrypt(x), () => secretKey.toBytes()]) {
    expect(use).toThrow(failure('KEY_RETIRED', /wiped/))
  }
})

test('residues out of range and later formats are refused at load', async () => {
  const { context, publicKey, evaluationKeys } = await setUp(options)
  for (const object of [publicKey, evaluationKeys, publicKey.encrypt([1])]) {
    const tooLarge = resealed(object.toBytes(), (bytes) => bytes.fill(255, 1000, 1010))
    expect(() => context.load(tooLarge)).toThrow(failure('DAMAGED_DATA', /out of range/))
    const later = resealed(object.toBytes(), (bytes) => bytes.writeUInt16LE(2, 4))
    expect(() => context.load(later)).toThrow(failure('UNSUPPORTED_VERSION', /Update/))
  }
  const transferred = publicKey.toBytes()
  structuredClone(transferred, { transfer: [transferred.buffer] })
  expect(() => context.load(transferred)).toThrow(failure('DAMAGED_DATA', /too short/))
  expect(() => context.load('abc' as never)).toThrow(failure('INVALID_ARGUMENT', /Uint8Array/))
})

test('any header with a right checksum is refused clearly, or gives a usable object', async () => {
  const { context, publicKey, evaluationKeys, evaluator } = await setUp(options)
  const x = publicKey.encrypt([1])
  const random = new Random(5)
  const outcomes = new Set<string>()
  for (const original of [evaluator.multiply(x, x).toBytes(), evaluationKeys.toBytes()]) {
    for (let round = 0; round < 600; round++) {
      const bytes = resealed(original, (copy) => {
        copy[random.int(0, bodyOffset(original) + 80)] = random.pick([
          0,
          1,
          127,
          255,
          random.int(0, 255),
        ])
      })
      try {
        const loaded = context.load(bytes)
        if ('noiseBudget' in loaded)
          expect(evaluator.add(loaded, x).noiseBudget).toBeGreaterThanOrEqual(0)
        outcomes.add('loaded')
      } catch (error) {
        expect((error as Error).name).toBe('CipherloomError')
        outcomes.add((error as { code: string }).code)
      }
    }
  }
  expect([...outcomes]).toEqual(
    expect.arrayContaining(['loaded', 'DAMAGED_DATA', 'PARAMETER_MISMATCH']),
  )
})

test("a ciphertext's header shows no more of a plaintext factor than its length", async () => {
  const { publicKey, evaluator } = await setUp(options)
  const x = publicKey.encrypt([1])
  const budgets = [8193, 12345, -16384].map((factor) => evaluator.multiply(x, factor).noiseBudget)
  for (const budget of budgets) expect(budget).toBeCloseTo(x.noiseBudget - 14, 9)
})
