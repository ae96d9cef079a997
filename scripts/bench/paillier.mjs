import { deepStrictEqual } from 'node:assert'
import * as paillier from 'cipherloom/paillier'
import * as peer from 'paillier-bigint'
import { paillierMethod } from '../../dist/protocols/spam/methods/paillier.js'
import { hashWord } from '../../dist/protocols/spam/methods/paillier-coding.js'
import { loadCore } from '../../dist/runtime/load-core.js'
import { median, printTable, short, time } from './report.mjs'

const BITS = 3072
const ROUNDS = 15
/** The search for a prime takes a random time, so keys are compared by their means. */
const KEY_ROUNDS = 5
const KEYS_PER_ROUND = 4
const FILTER_ROUNDS = 3
/** The printed algorithm's time is proportional to this, and ours for each word falls with it. */
const FILTER_WORDS = 300

/** @typedef {{ Operation: string, ours: number, theirs: number }} Result */

export async function benchmarkPaillier() {
  const { publicKey, secretKey } = await paillier.generateKeys(BITS)
  // The peer's best settings: g = n + 1, and the primes for its own CRT.
  const { n, g, p, q, lambda, mu } = secretKey.toIntegers()
  const theirs = new peer.PrivateKey(lambda, mu, new peer.PublicKey(n, g), p, q)
  const x = publicKey.encrypt(123456789n)
  const integer = x.toInteger()
  const results = [
    await raceKeys(),
    inTurn(
      'Encrypt',
      ROUNDS,
      () => publicKey.encrypt(5n),
      () => theirs.publicKey.encrypt(5n),
    ),
    inTurn(
      'Decrypt',
      ROUNDS,
      () => secretKey.decrypt(x),
      () => theirs.decrypt(integer),
    ),
    await raceFilters(secretKey, theirs),
  ]
  printTable(
    `Paillier at ${BITS} bits, interleaved (means for keys, medians for the rest):`,
    results.map(({ Operation, ours, theirs }) => ({
      Operation,
      'Cipherloom (ms)': short(ours),
      'paillier-bigint (ms)': short(theirs),
      Ratio: `${(theirs / ours).toFixed(1)}x`,
    })),
  )
}

/**
 * @param {string} Operation
 * @param {number} rounds
 * @param {() => unknown} ours
 * @param {() => unknown} theirs
 * @returns {Result}
 */
function inTurn(Operation, rounds, ours, theirs) {
  const samples = Array.from({ length: rounds }, () => [time(ours), time(theirs)])
  const [mine, peers] = [0, 1].map((side) => median(samples.map((pair) => pair[side])))
  return { Operation, ours: mine, theirs: peers }
}

/** @returns {Promise<Result>} */
async function raceKeys() {
  const result = { Operation: 'Generate keys', ours: 0, theirs: 0 }
  for (let round = 0; round < KEY_ROUNDS; round++) {
    const started = performance.now()
    for (let key = 0; key < KEYS_PER_ROUND; key++) await paillier.generateKeys(BITS)
    result.ours += (performance.now() - started) / (KEYS_PER_ROUND * KEY_ROUNDS)
    // Its other generator searches on several threads.
    result.theirs += time(() => peer.generateRandomKeysSync(BITS, true)) / KEY_ROUNDS
  }
  return result
}

/**
 * @param {paillier.SecretKey} secretKey
 * @param {peer.PrivateKey} theirs
 */
async function raceFilters(secretKey, theirs) {
  const core = await loadCore()
  const words = Array.from({ length: FILTER_WORDS }, (_, at) => `word${at}`)
  // The printed algorithm takes weights from 1 to 16.
  const weights = Int32Array.from(words, (_, at) => 1 + (at % 16))
  const filter = { words, weights: [weights], biases: [0] }
  const description = paillierMethod.describe(filter, { keyBits: BITS }, { core, labels: [] })
  const method = paillierMethod.read(core, description, false)
  const score = paillierMethod.scorer(core, description, filter)
  const { publicKey } = secretKey
  const [key, mail] = [publicKey.toBytes(), [words[6]]]
  const query = method.encrypt(key, mail, new Uint8Array(32))

  /** @param {string} word */
  const bitsOf = (word) =>
    Array.from({ length: 61 }, (_, at) => (hashWord(core, word) >> BigInt(at)) & 1n)
  const entries = words.map((word, at) => ({ bits: bitsOf(word), weight: BigInt(weights[at]) }))
  const pairs = bitsOf(mail[0]).map((bit) =>
    [bit, 1n - bit].map((value) => publicKey.encrypt(value).toInteger()),
  )
  /** @type {{ ours: Uint8Array, theirs: bigint[] }} */
  const replies = { ours: new Uint8Array(), theirs: [] }
  const result = inTurn(
    `SNBF, one batch against ${FILTER_WORDS} words`,
    FILTER_ROUNDS,
    () => {
      replies.ours = score(key, query)
    },
    () => {
      replies.theirs = entries.map((entry) => printedFilter(theirs.publicKey, pairs, entry))
    },
  )
  const [ours] = method.decrypt(secretKey.toBytes(), replies.ours, mail)
  deepStrictEqual([ours, theirs.decrypt(replies.theirs[6])], [7, 7n * 61n])
  return result
}

/**
 * Lines 2 to 6 of algorithm 6 in Bian's thesis.
 * @param {peer.PublicKey} key
 * @param {bigint[][]} pairs the ciphertexts of each bit and of its complement
 * @param {{ bits: bigint[], weight: bigint }} entry
 */
function printedFilter(key, pairs, { bits, weight }) {
  let match = 1n
  for (const [at, [c, complement]] of pairs.entries()) {
    const xnor = key.addition(key.multiply(c, bits[at]), key.multiply(complement, 1n - bits[at]))
    match = key.addition(match, xnor)
  }
  return key.multiply(match, weight)
}
