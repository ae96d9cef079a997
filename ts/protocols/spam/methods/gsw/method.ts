// The spam filter of Khedr, Gulak and Vaikuntanathan's SHIELD. docs/shield-filter.md explains it.
import { modulusBitsOf } from '../../../../analysis/ring-parameters.js'
import { securityBitsOf } from '../../../../analysis/security.js'
import { ByteReader, ByteWriter } from '../../../../runtime/bytes.js'
import type { Core } from '../../../../runtime/core.js'
import { CipherloomError } from '../../../../runtime/errors.js'
import { hashOf } from '../../../../runtime/hash.js'
import { unseal } from '../../../../runtime/wire.js'
import { SelectorScheme } from '../../../../schemes/gsw/selector-scheme.js'
import { Secret } from '../../../../schemes/rlwe/secret.js'
import type { Method, MethodKind, MethodPlan } from '../method.js'
import { describe } from './describe.js'
import { bitsOf, type Hashing, hashWord, NO_WORD } from './hashes.js'
import {
  encryptedFilterBytes,
  generateKeys,
  publish,
  readSenderKey,
  withServerKeys,
} from './keys.js'
import { WORDS_PER_BLOCK, WORDS_PER_GROUP } from './limits.js'
import { createScorer, queryBytes } from './scorer.js'
import { readShape, type Shape } from './shape.js'

/** Covers the keys that expand a query. */
const EXPANSION_KEY_BYTES = 2 ** 20

export const gswMethod: MethodKind = {
  describe,
  publish,
  read: (core, description) => createMethod(...setUp(core, description)),
  scorer: (core, description, filter) => createScorer(...setUp(core, description), filter),
}

function setUp(core: Core, description: Uint8Array): [SelectorScheme, Shape] {
  const { shape, plan } = readShape(description)
  return [new SelectorScheme(core, plan), shape]
}

function createMethod(scheme: SelectorScheme, shape: Shape): Method {
  const { ring } = scheme
  return {
    plan: planOf(scheme, shape),
    limits: {
      queryBytes: queryBytes(scheme, shape, shape.mailWords),
      replyBytes: scheme.replyBytes,
      serverKeyBytes: EXPANSION_KEY_BYTES + encryptedFilterBytes(scheme, shape),
    },
    encryptedScorer: shape.isEncrypted ? createScorer(scheme, shape) : undefined,

    generateKeys: async (filter) => generateKeys(scheme, shape, filter),

    checkPublicKey(publicKey) {
      readSenderKey(scheme, shape, publicKey)
    },

    checkServerKeys(publicKey) {
      withServerKeys(scheme, shape, publicKey, () => {})
    },

    encrypt(publicKey, words, seed) {
      const { pair, hashing } = readSenderKey(scheme, shape, publicKey)
      const hashes = paddedHashes(ring.core, shape, hashing, words)
      const writer = new ByteWriter()
      for (let first = 0; first < hashes.length; first += WORDS_PER_GROUP) {
        const bits = bitsOf(hashes.slice(first, first + WORDS_PER_GROUP), 0, shape.hashBits)
        // With the bits hashed in, a seed that is used twice shows only what is equal.
        const own = hashOf(ring.core, 'SHIELD seed', seed, first, bits)
        writer.bytes(scheme.encryptBits(bits, { publicKey: pair, seed: own }))
        for (const secret of [bits, own]) secret.fill(0)
      }
      return writer.finish()
    },

    decrypt(secretKey, reply) {
      const body = new ByteReader(reply, 'score')
      const pair = scheme.readReply(body)
      body.end()
      const secret = Secret.read(ring, unseal(ring.core, secretKey, 'secret key'))
      try {
        return scheme.bfv.decrypt(pair, secret).slice(0, shape.scores)
      } finally {
        secret.wipe()
      }
    },
  }
}

/** Each hash goes in once, so made-up words that share one can't count a weight twice. */
function paddedHashes(
  core: Core,
  { mailWords }: Shape,
  hashing: Hashing,
  words: readonly string[],
): number[] {
  if (words.length > mailWords)
    throw new CipherloomError(
      'LIMIT_EXCEEDED',
      `The mail has ${words.length} distinct words, and this service scores at most ${mailWords}. Shorten it, or use a service with a smaller filter or with method: 'lattice'.`,
    )
  const hashes = [...new Set(words.map((word) => hashWord(core, hashing, word)))]
  const blocks = Math.max(1, Math.ceil(words.length / WORDS_PER_BLOCK))
  return Array.from({ length: blocks * WORDS_PER_BLOCK }, (_, at) => hashes[at] ?? NO_WORD)
}

function planOf(scheme: SelectorScheme, shape: Shape): MethodPlan {
  const { isEncrypted, filterWords, mailWords, hashBits } = shape
  const { ring } = scheme.plan
  const traffic = `Which mailbox gets a mail, when, its length, and its count of distinct words rounded up to a multiple of ${WORDS_PER_BLOCK}`
  return {
    securityBits: securityBitsOf(ring.degree, modulusBitsOf(ring)),
    modulusBits: modulusBitsOf(ring),
    uploadBytes: queryBytes(scheme, shape, WORDS_PER_BLOCK),
    downloadBytes: scheme.replyBytes,
    encryptFilter: isEncrypted,
    mailWords,
    falseMatchRate: filterWords / 2 ** hashBits,
    ...(isEncrypted
      ? {
          senderLearns: "The filter's labels and size, but no word, weight or verdict.",
          serverLearns: `${traffic}; no word of the mail or the filter, no weight and no verdict.`,
          recipientLearns: 'The mail and its score, by a filter that it chose itself.',
        }
      : {
          senderLearns:
            "The filter's labels and size, and roughly its largest score; no word, weight or verdict.",
          serverLearns: `${traffic}; no word of it and no verdict.`,
          recipientLearns:
            "The mail and its score. Replies are not flooded, so their noise or a crafted query may reveal the filter: its weights and its words' hashes.",
        }),
  }
}
