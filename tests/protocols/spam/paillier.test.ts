import { expect, test } from 'vitest'
import type { Weights } from '../../../ts/protocols/spam/methods/method.js'
import { paillierMethod } from '../../../ts/protocols/spam/methods/paillier.js'
import { Batch, codeOf, slotBitsFor } from '../../../ts/protocols/spam/methods/paillier-coding.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { packSlots } from '../../../ts/schemes/paillier/integers.js'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { bodyOffset, resealed } from '../../support/tamper.js'

const core = await loadCore()
const seed = new Uint8Array(32).fill(7)
const wordsFrom = (first: number, count: number) =>
  Array.from({ length: count }, (_, at) => `слово${first + at}`)
const filterOf = (weights: number[], bias = 0): Weights => ({
  words: wordsFrom(0, weights.length),
  weights: [Int32Array.from(weights)],
  biases: [bias],
})

function serve(filter: Weights, keyBits = 1024) {
  const description = paillierMethod.describe(filter, { keyBits, insecure: true })
  const method = paillierMethod.read(core, description, true)
  return { description, method, score: paillierMethod.scorer(core, description, filter) }
}

const small = serve(filterOf([5, -17, 0, 3], -2))
const { publicKey, secretKey } = await small.method.generateKeys()
const mail = wordsFrom(1, 5)
const query = small.method.encrypt(publicKey, mail, seed)
const reply = small.score(publicKey, query)

test.each([
  ['every weight, in three batches', Array.from({ length: 255 }, (_, at) => at - 127), 170, -32767],
  ['a batch that is just full', [16, -16, 0, 1], 102, 32767],
  ['one word more', [16, -16, 0, 1], 103, 1],
  ['multiples of 61', [61, -61, 122, -122, 60, 120, 121], 7, 0],
  ['an empty mail', [1, -1], 0, 9],
  ['a filter of zeros', [0, 0], 2, -4],
])('the score is exact: %s', (_, weights, count, bias) => {
  const filter = filterOf(weights, bias)
  const { method, score } = serve(filter)
  const words = new Random(count)
    .shuffled(wordsFrom(0, Math.max(count, weights.length)))
    .slice(0, count)
  const expected = weights.reduce(
    (sum, w, at) => sum + (words.includes(filter.words[at]) ? w : 0),
    bias,
  )
  const answer = score(publicKey, method.encrypt(publicKey, words, seed))
  expect(method.decrypt(secretKey, answer, words)).toEqual([expected])
})

test('every weight is read from a match, and from no other count of equal bits', () => {
  for (let weight = -127; weight <= 127; weight++) {
    const batch = new Batch([0n], slotBitsFor(weight), 1)
    const read = Array.from(
      { length: 62 },
      (_, count) => batch.matchIn(BigInt(count * codeOf(weight)))?.weight,
    )
    expect(read).toEqual([...new Array(61).fill(0), weight])
  }
})

test('empty slots never match, even a hash of 0', () => {
  expect(new Batch([1n], 10, 3).matchIn(packSlots([60n * 9n, 61n * 9n, 61n * 9n], 10))).toEqual({
    place: -1,
    weight: 0,
  })
})

test('the seed and the set of words fix the query', () => {
  expect(small.method.encrypt(publicKey, mail.toReversed(), seed)).toEqual(query)
  const other = small.method.encrypt(publicKey, mail, seed.with(31, 8))
  // Five words have only 32 plaintexts, so some of the 61 repeat.
  const ciphertexts = [query, other].flatMap((bytes) =>
    Array.from({ length: 61 }, (_, at) =>
      bytes.subarray(-4 - 256 * (at + 1), -4 - 256 * at).join(),
    ),
  )
  expect(new Set(ciphertexts).size).toBe(122)
})

test('the plan has the real sizes, and says that the recipient learns the filter', () => {
  const { plan, limits } = small.method
  expect(plan).toMatchObject({
    securityBits: 80,
    uploadBytes: query.length,
    downloadBytes: reply.length,
  })
  expect(plan.recipientLearns).toMatch(/the filter/)
  // 2048 words take 23 batches of 92.
  expect(limits).toEqual({ queryBytes: 40 + 23 * 61 * 256, replyBytes: 42 + 23 * 3 * 256 })
  const description = paillierMethod.describe(filterOf([1]), {})
  expect(paillierMethod.read(core, description, false).plan).toMatchObject({ securityBits: 128 })
})

test('a stored reply still decrypts after the filter has changed', () => {
  expect(serve(filterOf([100])).method.decrypt(secretKey, reply, mail)).toEqual([-16])
})

test('refuses what the method cannot do', () => {
  const one = filterOf([1])
  const two = { ...one, weights: [...one.weights, ...one.weights], biases: [0, 0] }
  const describe = (filter: Weights, keyBits?: number) => () =>
    paillierMethod.describe(filter, { keyBits })
  expect(describe(two)).toThrow(failure('INVALID_ARGUMENT', /one score/))
  expect(describe(filterOf([-128]))).toThrow(failure('INVALID_ARGUMENT', /127/))
  expect(describe(filterOf(new Array(30_001).fill(1)))).toThrow(failure('LIMIT_EXCEEDED', /30000/))
  const insecure = failure('INSECURE_PARAMETERS', /insecure: true/)
  expect(describe(one, 1024)).toThrow(insecure)
  expect(() => paillierMethod.read(core, small.description, false)).toThrow(insecure)
  expect(() => small.method.encrypt(publicKey, wordsFrom(0, 2049), seed)).toThrow(
    failure('LIMIT_EXCEEDED', /2049 distinct words/),
  )
  expect(() => serve(one, 2048).method.checkPublicKey(publicKey)).toThrow(
    failure('PARAMETER_MISMATCH', /2048 bits/),
  )
})

test('the server refuses malformed queries', async () => {
  const start = bodyOffset(query) + 17
  const edits = [
    (copy: Buffer) => copy.writeUInt8(0, start - 1),
    (copy: Buffer) => copy.writeUInt8(2, start - 1),
    (copy: Buffer) => copy.fill(255, start, start + 256),
    // The public key's n is no ciphertext.
    (copy: Buffer) => copy.fill(0, start, start + 256).set(publicKey.subarray(14, 142), start),
  ]
  for (const edit of edits) {
    expect(() => small.score(publicKey, resealed(query, edit))).toThrow(
      failure('DAMAGED_DATA', /./),
    )
  }
  const other = await small.method.generateKeys()
  expect(() => small.score(other.publicKey, query)).toThrow(failure('KEY_MISMATCH', /./))
  expect(() => serve(filterOf([1])).score(publicKey, query)).toThrow(
    failure('PARAMETER_MISMATCH', /./),
  )
})

test('a reply that is damaged, or is for other words, fails to decrypt', () => {
  const failed = failure('DECRYPTION_FAILED', /score/)
  for (let at = bodyOffset(reply) + 19; at < reply.length - 4; at += 61) {
    const changed = resealed(reply, (copy) => copy.writeUInt8(copy[at] ^ 1, at))
    expect(() => small.method.decrypt(secretKey, changed, mail)).toThrow(failed)
  }
  expect(() => small.method.decrypt(secretKey, reply.subarray(1), mail)).toThrow(failed)
  for (const words of [wordsFrom(50, 5), wordsFrom(1, 100)]) {
    expect(() => small.method.decrypt(secretKey, reply, words)).toThrow(failed)
  }
})

test('a reply that matches one word twice is refused', () => {
  const { method, score } = serve(filterOf([3, 3]))
  const words = wordsFrom(0, 2)
  const honest = score(publicKey, method.encrypt(publicKey, words, seed))
  const first = bodyOffset(honest) + 19
  const repeated = resealed(honest, (copy) => copy.copyWithin(first + 256, first, first + 256))
  expect(method.decrypt(secretKey, honest, words)).toHaveLength(1)
  expect(() => method.decrypt(secretKey, repeated, words)).toThrow(
    failure('DECRYPTION_FAILED', /score/),
  )
})
