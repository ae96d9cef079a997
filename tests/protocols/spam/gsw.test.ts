import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { bitsOf, findSalt } from '../../../ts/protocols/spam/methods/gsw/hashes.js'
import { readSenderKey } from '../../../ts/protocols/spam/methods/gsw/keys.js'
import { gswMethod } from '../../../ts/protocols/spam/methods/gsw/method.js'
import { readShape, writeShape } from '../../../ts/protocols/spam/methods/gsw/shape.js'
import { selectionsIn, trieOf } from '../../../ts/protocols/spam/methods/gsw/trie.js'
import { ByteReader, ByteWriter } from '../../../ts/runtime/bytes.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { unseal } from '../../../ts/runtime/wire.js'
import { SelectorScheme } from '../../../ts/schemes/gsw/selector-scheme.js'
import { Secret } from '../../../ts/schemes/rlwe/secret.js'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { wordAt } from './support.js'

const core = await loadCore()
const seed = new Uint8Array(32).fill(1)

/** As docs/shield-filter.md defines it, with Node's SHAKE256. */
function hash24(salt: number, word: string): number {
  const shake = createHash('shake256')
  for (const part of ['SHIELD word', String(salt), word])
    shake.update(Uint32Array.of(Buffer.byteLength(part))).update(part)
  return shake.digest().readUIntLE(0, 3)
}

const tablesOf = (
  rows: number[][],
  biases: number[],
  words = rows[0].map((_, at) => wordAt(at)),
) => ({
  words,
  weights: rows.map((row) => Int32Array.from(row)),
  biases,
})
const describe = (filter, options = {}) =>
  gswMethod.describe(filter, options, { core, labels: ['ham', 'spam'] })

async function setUp(filter, options = {}) {
  const description = describe(filter, { hashBits: 24, ...options })
  const method = gswMethod.read(core, description, false)
  const { shape, plan } = readShape(description)
  const scheme = new SelectorScheme(core, plan)
  const { publicKey, secretKey } = await method.generateKeys(shape.isEncrypted ? filter : undefined)
  const scorer = method.encryptedScorer ?? gswMethod.scorer(core, description, filter)
  const { pair, hashing } = readSenderKey(scheme, shape, publicKey)
  const score = (words: string[]) =>
    method.decrypt(secretKey, scorer(publicKey, method.encrypt(publicKey, words, seed)), words)
  /** All coefficients of the reply to hashes that no word need have. */
  const answer = (hashes: number[]) => {
    const query = new ByteWriter()
    for (let at = 0; at < hashes.length; at += 4) {
      const bits = bitsOf(hashes.slice(at, at + 4), 0, 24)
      query.bytes(scheme.encryptBits(bits, { publicKey: pair, seed: seed.with(0, at) }))
    }
    const reply = scheme.readReply(new ByteReader(scorer(publicKey, query.finish()), 'reply'))
    const secret = Secret.read(scheme.ring, unseal(core, secretKey, 'secret key'))
    return scheme.bfv.decrypt(reply, secret)
  }
  return { method, shape, salt: hashing.salt, publicKey, scorer, score, answer }
}

test.each([
  [16, 1, { hashBits: 32 }],
  [5, 16, {}],
  [3, 3, { encryptFilter: true }],
  [2, 1, { encryptFilter: true, hashBits: 40 }],
])('%i random words with %i scores and %o add up exactly', async (count, scores, options) => {
  const random = new Random(count)
  const rows = Array.from({ length: scores }, () => random.ints(count, -127, 127))
  const biases = random.ints(scores, -600, 600)
  const places = [...new Set([count - 1, ...random.ints(7, 0, 2 * count)])]
  expect((await setUp(tablesOf(rows, biases), options)).score(places.map(wordAt))).toEqual(
    rows.map((row, at) => places.reduce((sum, place) => sum + (row[place] ?? 0), biases[at])),
  )
})

test.each([
  [[127, 1], 0, 128],
  [[-127, -127], -32767, -33021],
  [[0, 0], 0, 0],
])('weights %o and bias %i reach the end of the range', async (weights, bias, score) => {
  expect((await setUp(tablesOf([weights], [bias]))).score([0, 1].map(wordAt))).toEqual([score])
})

test.each([false, true])(
  'one wrong bit is no match, and its weight is masked (encrypted: %s)',
  async (encryptFilter) => {
    const { salt, answer } = await setUp(tablesOf([[-100]], [7]), { encryptFilter })
    const hash = hash24(salt, wordAt(0))
    const near = Array.from({ length: 24 }, (_, place) => hash ^ (1 << place))
    const [first, second] = [answer(near), answer([hash, ...near.slice(0, 7)])]
    expect([first[0], second[0]]).toEqual([7, -93])
    // Unmasked, nearly all would be 0, and the rest ±100.
    expect(new Set(first).size).toBeGreaterThan(200)
    expect(first.filter((value, at) => value === second[at]).length).toBeLessThan(64)
  },
)

test('words with one hash: a filter takes another salt, and a mail counts them once', async () => {
  const seen = new Map<number, string>()
  let twins: string[] | undefined
  for (let at = 0; !twins; at++) {
    const [word, hash] = [wordAt(at), hash24(0, wordAt(at))]
    if (seen.has(hash)) twins = [seen.get(hash), word]
    seen.set(hash, word)
  }
  expect(findSalt(core, twins, 24, 0)).toBe(1)
  expect((await setUp(tablesOf([[5, 30]], [0], twins))).score([twins[0]])).toEqual([5])
  const { method, score } = await setUp(tablesOf([[5]], [0], [twins[0]]))
  expect([score([twins[1]]), score(twins)]).toEqual([[5], [5]])
  expect(method.plan.falseMatchRate).toBe(2 ** -24)
})

test('the trie beats one that takes the bits in order', () => {
  const filter = tablesOf([new Array(200).fill(1)], [0])
  const prefixes = filter.words.flatMap((word) =>
    Array.from({ length: 12 }, (_, depth) => `${depth} ${hash24(0, word) >> (24 - depth)}`),
  )
  const selections = selectionsIn(trieOf(core, { hashBits: 24, salt: 0, scores: 1 }, filter))
  expect(selections).toBeLessThan(0.9 * new Set(prefixes).size)
})

test('a query shows only its blocks of words, repeats with its seed, and has a limit', async () => {
  const { method, publicKey, scorer } = await setUp(tablesOf([new Array(2000).fill(1)], [0]))
  const { mailWords, uploadBytes } = method.plan
  const query = (count: number, own = seed) =>
    Buffer.from(
      method.encrypt(
        publicKey,
        Array.from({ length: count }, (_, at) => wordAt(at)),
        own,
      ),
    )
  expect([0, 1, 8, 9].map((count) => query(count).length / uploadBytes)).toEqual([1, 1, 1, 2])
  expect([query(3).equals(query(3)), query(3).equals(query(3, seed.with(0, 2)))]).toEqual([
    true,
    false,
  ])
  // Groups of padding don't look alike.
  expect(query(0).indexOf(query(0).subarray(0, 64), 1)).toBe(-1)

  expect(mailWords).toBeLessThan(100)
  const longest = query(mailWords)
  expect(longest.length).toBe(method.limits.queryBytes)
  expect(() => query(mailWords + 1)).toThrow(failure('LIMIT_EXCEEDED', /distinct words/))
  for (const bad of [Buffer.concat([longest, query(1)]), query(1).subarray(1), new Uint8Array()])
    expect(() => scorer(publicKey, bad)).toThrow(failure('DAMAGED_DATA', /that size/))
  expect(() => scorer(publicKey, query(1).fill(255))).toThrow(failure('DAMAGED_DATA', /range/))
  expect(() => method.checkServerKeys(gswMethod.publish(core, publicKey))).toThrow(
    failure('DAMAGED_DATA', /server's part/),
  )
})

test('filters, options and descriptions past the limits are refused', () => {
  const ofSize = (count: number, bias = 0) => tablesOf([new Array(count).fill(1)], [bias])
  for (const [filter, options, code, message] of [
    [ofSize(2001), {}, 'LIMIT_EXCEEDED', /takes 2000/],
    [ofSize(65), { encryptFilter: true }, 'LIMIT_EXCEEDED', /takes 64/],
    [ofSize(2000), { hashBits: 40 }, 'LIMIT_EXCEEDED', /even 8 words/],
    [ofSize(1, 1023), { encryptFilter: true }, 'LIMIT_EXCEEDED', /smaller biases/],
    [ofSize(1), { hashBits: 23 }, 'INVALID_ARGUMENT', /hashBits/],
    [ofSize(1), { encryptFilter: 'yes' }, 'INVALID_ARGUMENT', /encryptFilter/],
  ] as const)
    expect(() => describe(filter, options)).toThrow(failure(code, message))
  const { shape } = readShape(describe(ofSize(1)))
  for (const change of [{ mailWords: 520 }, { mailWords: 9 }, { scores: 0 }, { plainBits: 24 }])
    expect(() => gswMethod.read(core, writeShape({ ...shape, ...change }), false)).toThrow(
      failure('DAMAGED_DATA', /impossible|not decrypt/),
    )
})
