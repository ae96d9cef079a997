// The secure naive Bayes filter (SNBF) of Song Bian's thesis, chapter 5. docs/snbf.md explains it.
import { damaged } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { CipherloomError } from '../../../runtime/errors.js'
import { hashOf } from '../../../runtime/hash.js'
import { seal, unseal } from '../../../runtime/wire.js'
import { checkSameKey, readKeyId } from '../../../schemes/keys/key-id.js'
import { Factors } from '../../../schemes/paillier/factors.js'
import {
  checkKeyBits,
  DEFAULT_KEY_BITS,
  SECURITY_BITS,
} from '../../../schemes/paillier/key-size.js'
import { type Method, type MethodKind, MOST_BIAS } from './method.js'
import { HASH_BITS } from './paillier-coding.js'
import { createScorer, shapeOf } from './paillier-scorer.js'
import { MOST_MAIL_WORDS, Shape } from './paillier-shape.js'

export const paillierMethod: MethodKind = {
  describe: (filter, { keyBits = DEFAULT_KEY_BITS, insecure }) =>
    shapeOf(filter, checkKeyBits(keyBits, insecure)).toBytes(),
  read: (core, description, insecure) => createMethod(core, Shape.read(description, insecure)),
  scorer: createScorer,
}

function createMethod(core: Core, shape: Shape): Method {
  return {
    plan: {
      securityBits: SECURITY_BITS[shape.keyBits],
      modulusBits: shape.keyBits,
      uploadBytes: shape.queryBytes(0),
      downloadBytes: shape.replyBytes(0),
      senderLearns:
        'How many words the filter weighs, and the length in bits of its largest weight.',
      serverLearns: `How many batches of ${shape.wordsPerBatch} distinct words the mail has, of at most ${MOST_MAIL_WORDS} words. Neither the words nor the score.`,
      recipientLearns:
        "The score, and the filter: one reply can reveal every weight and every word's hash.",
    },
    limits: {
      queryBytes: shape.queryBytes(MOST_MAIL_WORDS),
      replyBytes: shape.replyBytes(MOST_MAIL_WORDS),
    },

    async generateKeys() {
      const factors = await Factors.generate(core, shape.keyBits)
      const keys = { secretKey: factors.toBytes(), publicKey: factors.group.toBytes() }
      factors.wipe()
      return keys
    },

    checkPublicKey(publicKey) {
      shape.loadPublicKey(core, publicKey)
    },

    encrypt(publicKey, words, seed) {
      const batches = shape.batchesOf(core, words)
      const group = shape.loadPublicKey(core, publicKey)
      return seal(core, 'request', shape.toBytes(), (body) => {
        body.bytes(group.id).u8(batches.length)
        for (const [at, batch] of batches.entries()) {
          for (let bit = 0; bit < HASH_BITS; bit++) {
            const plaintext = batch.plaintext(bit)
            // With the plaintext hashed in, a seed that is used twice shows only what is equal.
            const own = hashOf(core, 'SNBF seed', seed, group.id, at, bit, plaintext.toString(16))
            body.bytes(group.encrypt(plaintext, own))
            own.fill(0)
          }
        }
      })
    },

    decrypt(secretKey, reply, words) {
      const factors = Factors.load(core, secretKey, true)
      try {
        return [readScore(factors, reply, words)]
      } catch (cause) {
        if (!(cause instanceof CipherloomError) || cause.code === 'OUT_OF_MEMORY') throw cause
        throw new CipherloomError(
          'DECRYPTION_FAILED',
          "The reply is not a filter's answer to these words under this key. Don't trust the mail's score, and don't tell the sender or the server.",
          { cause },
        )
      } finally {
        factors.wipe()
      }
    },
  }
}

/** A reply carries its own shape, because the filter may have changed since the mail was stored. */
function readScore(factors: Factors, reply: Uint8Array, words: readonly string[]): number {
  const { group } = factors
  const { identity, body } = unseal(group.core, reply, 'reply')
  checkSameKey('the reply and the secret key', readKeyId(body), group.id)
  const shape = Shape.read(identity, true)
  const batches = shape.batchesOf(group.core, words)
  let isValid = body.u8() === batches.length && shape.keyBits === group.bits
  let score = body.u16() - MOST_BIAS
  // Every entry is decrypted, so that the time doesn't show which one was wrong.
  for (const batch of isValid ? batches : []) {
    const matched = new Uint8Array(batch.capacity + 1)
    for (let entry = 0; entry < shape.entries; entry++) {
      const plaintext = factors.decrypt(body.view(group.ciphertextBytes))
      const match = plaintext === undefined ? undefined : batch.matchIn(plaintext)
      const { place, weight } = match ?? { place: -1, weight: 0 }
      // A filter has each word once.
      if (!match || (place >= 0 && matched[place + 1] === 1)) isValid = false
      matched[place + 1] = 1
      score += weight
    }
  }
  if (!isValid) throw damaged('reply', "it doesn't fit the mail's words")
  body.end()
  return score
}
