import { deepStrictEqual } from 'node:assert'
import * as paillier from 'cipherloom/paillier'
import * as peer from 'paillier-bigint'
import { paillierMethod } from '../../../dist/protocols/spam/methods/paillier.js'
import { hashWord } from '../../../dist/protocols/spam/methods/paillier-coding.js'
import { loadCore } from '../../../dist/runtime/load-core.js'
import { Race } from '../race/race.mjs'
import { printTable } from '../report.mjs'
import { mediansInTurn, time } from '../timing.mjs'

const BITS = 3072
const ROUNDS = 9
/** The search for a prime takes a random time, so keys are compared by their means. */
const KEY_ROUNDS = 25
const KEYS_PER_ROUND = 4
const FILTER_ROUNDS = 3
/** The printed algorithm's time is proportional to this, and ours for each word falls with it. */
const FILTER_WORDS = 300

const VALUE = 123456789n

/** @typedef {{ Operation: string, times: import('../race/race.mjs').Times }} Result */
/** @typedef {{ secretKey: number[], ciphertext: number[], integers: Record<string, string> }} Setting */

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkPaillier(settings) {
  const { publicKey, secretKey } = await paillier.generateKeys(BITS)
  // The peer's best settings: g = n + 1, and the primes for its own CRT.
  const { n, g, p, q, lambda, mu } = secretKey.toIntegers()
  const theirs = new peer.PrivateKey(lambda, mu, new peer.PublicKey(n, g), p, q)
  const x = publicKey.encrypt(VALUE)
  const integers = Object.entries({ n, g, p, q, lambda, mu, value: VALUE, x: x.toInteger() })
  /** @type {Setting} */
  const setting = {
    secretKey: [...secretKey.toBytes()],
    ciphertext: [...x.toBytes()],
    integers: Object.fromEntries(integers.map(([name, value]) => [name, String(value)])),
  }
  const keys = await raceKeys(settings.count(KEY_ROUNDS))
  const filters = await raceFilters(secretKey, theirs, settings.count(FILTER_ROUNDS))
  await Race.against(['paillier-bigint'], settings, async (race) => {
    await race.ask('setUp', 'paillier', setting)
    for (const [who, integer] of await race.ask('result', 'encrypt')) {
      deepStrictEqual(theirs.decrypt(BigInt(integer)), VALUE, `${who} encrypted wrongly`)
    }
    for (const [who, value] of await race.ask('result', 'decrypt')) {
      deepStrictEqual(BigInt(value), VALUE, `${who} decrypted wrongly`)
    }
    const [encrypting, decrypting] = await race.time(['encrypt', 'decrypt'], settings.count(ROUNDS))
    const results = [
      { Operation: 'Encrypt', times: encrypting },
      { Operation: 'Decrypt', times: decrypting },
      keys,
      filters,
    ]
    printTable(
      race.describe(),
      results.map(({ Operation, times }) => ({ Operation, ...race.cells(times) })),
    )
  })
}

/** @type {(Operation: string, ours: number, theirs: number) => Result} */
const inNodeOnly = (Operation, ours, theirs) => ({
  Operation,
  times: new Map(Object.entries({ node: ours, 'paillier-bigint': theirs })),
})

/** @param {number} rounds */
async function raceKeys(rounds) {
  let [ours, theirs] = [0, 0]
  for (let round = 0; round < rounds; round++) {
    const started = performance.now()
    for (let key = 0; key < KEYS_PER_ROUND; key++) await paillier.generateKeys(BITS)
    ours += (performance.now() - started) / (KEYS_PER_ROUND * rounds)
    // Its other generator searches on several threads.
    theirs += time(() => peer.generateRandomKeysSync(BITS, true)) / rounds
  }
  return inNodeOnly(
    `Generate keys, means of ${KEYS_PER_ROUND * rounds} and ${rounds}`,
    ours,
    theirs,
  )
}

/**
 * @param {paillier.SecretKey} secretKey
 * @param {peer.PrivateKey} theirs
 * @param {number} rounds
 */
async function raceFilters(secretKey, theirs, rounds) {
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
  const scoreOurs = () => {
    replies.ours = score(key, query)
  }
  const scoreTheirs = () => {
    replies.theirs = entries.map((entry) => printedFilter(theirs.publicKey, pairs, entry))
  }
  const times = await mediansInTurn([() => time(scoreOurs), () => time(scoreTheirs)], rounds)
  const [ours] = method.decrypt(secretKey.toBytes(), replies.ours, mail)
  deepStrictEqual([ours, theirs.decrypt(replies.theirs[6])], [7, 7n * 61n])
  return inNodeOnly(`SNBF, one batch against ${FILTER_WORDS} words`, times[0], times[1])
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
