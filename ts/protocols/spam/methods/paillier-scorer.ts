// The server's half of SNBF.
import { invalidArgument } from '../../../runtime/arguments.js'
import { damaged, equalArrays } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { CipherloomError } from '../../../runtime/errors.js'
import { seal, unseal } from '../../../runtime/wire.js'
import { checkSameKey, readKeyId } from '../../../schemes/keys/key-id.js'
import { type Group, notACiphertext } from '../../../schemes/paillier/group.js'
import { packSlots, toLittleEndian } from '../../../schemes/paillier/integers.js'
import type { KeyBits } from '../../../schemes/paillier/key-size.js'
import { anotherFilter, MOST_BIAS, MOST_WEIGHT, type Scorer, type Weights } from './method.js'
import { codeOf, HASH_BITS, hashWord, slotBitsFor } from './paillier-coding.js'
import { MOST_ENTRIES, MOST_MAIL_WORDS, Shape } from './paillier-shape.js'

/** Throws if the filter doesn't suit the method. */
export function shapeOf({ words, weights, biases }: Weights, keyBits: KeyBits): Shape {
  if (weights.length !== 1 || biases.length !== 1) {
    throw invalidArgument(
      `The Paillier method gives one score, and this filter has ${weights.length}. Train it on two labels, or use method: 'lattice'.`,
    )
  }
  const largest = weights[0].reduce((most, weight) => Math.max(most, Math.abs(weight)), 0)
  const isBiasValid = Number.isInteger(biases[0]) && Math.abs(biases[0]) <= MOST_BIAS
  if (weights[0].length !== words.length || largest > MOST_WEIGHT || !isBiasValid) {
    throw invalidArgument(
      `A filter needs a weight within ±${MOST_WEIGHT} for each word, and an integer bias within ±${MOST_BIAS}.`,
    )
  }
  const entries = weights[0].filter((weight) => weight !== 0).length
  if (entries > MOST_ENTRIES) {
    throw new CipherloomError(
      'LIMIT_EXCEEDED',
      `The filter weighs ${entries} words, and the Paillier method takes ${MOST_ENTRIES}. Train it with fewer, or use method: 'lattice'.`,
    )
  }
  return new Shape(keyBits, slotBitsFor(largest), entries)
}

export function createScorer(core: Core, description: Uint8Array, filter: Weights): Scorer {
  // The key size was accepted when the filter was described.
  const shape = shapeOf(filter, Shape.read(description, true).keyBits)
  if (!equalArrays(shape.toBytes(), description)) {
    throw anotherFilter()
  }
  // A word of weight 0 changes no score.
  const [weights] = filter.weights
  const weighted = filter.words.filter((_, at) => weights[at] !== 0)
  const hashes = BigUint64Array.from(weighted, (word) => hashWord(core, word))
  const codes = weights.filter((weight) => weight !== 0).map(codeOf)
  const ones = packSlots(new Array(shape.wordsPerBatch).fill(1n), shape.slotBits)

  const match = (group: Group, batch: readonly Uint8Array[]): Uint8Array =>
    core.call((frame) => {
      const size = group.ciphertextBytes
      const query = frame.allocate(HASH_BITS * size)
      for (const [bit, x] of batch.entries()) frame.bytes(query + bit * size, size).set(x)
      const out = frame.allocate(shape.entries * size)
      const isValid = frame.wasm.paillier_match(
        out,
        group.handle(frame),
        query,
        frame.copyIn(toLittleEndian(ones, group.bits / 8)),
        frame.copyIn(hashes),
        frame.copyIn(codes),
        shape.entries,
      )
      if (!isValid) throw notACiphertext()
      return frame.bytes(out, shape.entries * size).slice()
    })

  return (publicKey, query) => {
    const group = shape.loadPublicKey(core, publicKey)
    const batches = readQuery(shape, group, query)
    return seal(core, 'reply', description, (body) => {
      // The recipient learns the filter anyway, so the bias goes in the clear.
      body
        .bytes(group.id)
        .u8(batches.length)
        .u16(filter.biases[0] + MOST_BIAS)
      for (const batch of batches) body.bytes(match(group, batch))
    })
  }
}

function readQuery(shape: Shape, group: Group, query: Uint8Array): Uint8Array[][] {
  const { identity, body } = unseal(group.core, query, 'request', 'query')
  if (!equalArrays(identity, shape.toBytes())) {
    throw new CipherloomError(
      'PARAMETER_MISMATCH',
      'The mail was encrypted for another filter. Connect to the service again and resend it.',
    )
  }
  checkSameKey("the mail and the recipient's key", readKeyId(body), group.id)
  const count = body.u8()
  const isPossible = count >= 1 && count <= shape.batchCount(MOST_MAIL_WORDS)
  if (!isPossible) throw damaged('query', 'no mail has so many batches')
  const batches = Array.from({ length: count }, () =>
    Array.from({ length: HASH_BITS }, () => group.readCiphertext(body)),
  )
  body.end()
  return batches
}
