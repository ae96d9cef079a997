// Fits a filter to the method: its salt, its plaintext modulus, and the longest mail it can score.
import { checkFlag, checkInteger } from '../../../../runtime/arguments.js'
import type { Core } from '../../../../runtime/core.js'
import { CipherloomError } from '../../../../runtime/errors.js'
import { hashOf } from '../../../../runtime/hash.js'
import { type MethodKind, MOST_WEIGHT, type Weights } from '../method.js'
import { findSalt } from './hashes.js'
import {
  HASH_BITS,
  MOST_FILTER_WORDS,
  MOST_MAIL_WORDS,
  WORDS_PER_BLOCK,
  WORDS_PER_GROUP,
} from './limits.js'
import { type FilterShape, noisyProducts, planOf, slotBits, writeShape } from './shape.js'
import { selectionsIn, trieOf } from './trie.js'

/** Work is counted in digits: a product takes one more than the gadget has. About a minute's worth. */
const MOST_WORK = 900_000
/** Expanding a bit takes two key switches for each digit. */
const EXPANSION_WORK = 5
/** Leaves a small encrypted filter room for its biases. */
const LEAST_ENCRYPTED_RANGE = 1023

export const describe: MethodKind['describe'] = (filter, options, { core, labels }) => {
  const isEncrypted = checkFlag(options.encryptFilter, 'encryptFilter')
  const { least, usual, most } = HASH_BITS
  const hashBits = checkInteger(options.hashBits ?? usual, 'hashBits', least, most)
  const filterWords = filter.words.length
  const kind = isEncrypted ? 'encrypted' : 'clear'
  if (filterWords > MOST_FILTER_WORDS[kind])
    throw new CipherloomError(
      'LIMIT_EXCEEDED',
      `The filter has ${filterWords} words, and the gsw method takes ${MOST_FILTER_WORDS[kind]} if it is ${kind}. Train it with fewer, or use method: 'lattice'.`,
    )
  // Nothing of an encrypted filter but its size may go into the description.
  const range = isEncrypted
    ? Math.max(LEAST_ENCRYPTED_RANGE, MOST_WEIGHT * filterWords)
    : largestScore(filter)
  const shape = {
    isEncrypted,
    scores: filter.weights.length,
    hashBits,
    plainBits: Math.ceil(Math.log2(2 * range + 2)),
    filterWords,
    salt: isEncrypted ? 0 : findSalt(core, filter.words, hashBits, 0),
    labelDigest: isEncrypted ? hashOf(core, 'labels', ...labels) : new Uint8Array(),
  }
  checkFits(shape, filter)
  return writeShape({ ...shape, mailWords: longestMail(core, shape, filter) })
}

/** A recipient may encrypt another filter than the one that the service was compiled from. */
export function checkFits({ filterWords, plainBits }: FilterShape, filter: Weights): void {
  if (filter.words.length > filterWords)
    throw new CipherloomError(
      'LIMIT_EXCEEDED',
      `The filter has ${filter.words.length} words, and the service takes ${filterWords}. Train it with { words: ${filterWords} }.`,
    )
  const [largest, most] = [largestScore(filter), 2 ** (plainBits - 1) - 1]
  if (largest > most)
    throw new CipherloomError(
      'LIMIT_EXCEEDED',
      `The filter's scores reach ±${largest}, and an encrypted one of this size holds ±${most}. Give it smaller biases.`,
    )
}

/** A mail's hashes are distinct, so each weight counts at most once. */
function largestScore({ weights, biases }: Weights): number {
  const extremes = weights.flatMap((row, score) =>
    [1, -1].map((sign) =>
      row.reduce((sum, weight) => sum + Math.max(0, sign * weight), sign * biases[score]),
    ),
  )
  return Math.max(0, ...extremes)
}

function longestMail(core: Core, shape: FilterShape, filter: Weights): number {
  const { isEncrypted, hashBits, filterWords } = shape
  const products = isEncrypted
    ? noisyProducts(shape)
    : slotBits(shape) + selectionsIn(trieOf(core, shape, filter))
  // An encrypted filter is too large to keep expanded, so each group of words expands it again.
  const filterBits = isEncrypted ? filterWords * (hashBits - slotBits(shape)) : 0
  const expansions = hashBits + filterBits / WORDS_PER_GROUP
  for (let mailWords = MOST_MAIL_WORDS; mailWords > 0; mailWords -= WORDS_PER_BLOCK) {
    const digits = planOf({ ...shape, mailWords })?.gadget.digits ?? Number.POSITIVE_INFINITY
    const work = products * (digits + 1) + expansions * digits * EXPANSION_WORK
    if (mailWords * work <= MOST_WORK) return mailWords
  }
  throw new CipherloomError(
    'LIMIT_EXCEEDED',
    `With this filter, the gsw method can't score even ${WORDS_PER_BLOCK} words of a mail within its limits on time and noise. Train with fewer words, lower hashBits, or use method: 'lattice'.`,
  )
}
