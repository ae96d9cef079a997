// A recipient's keys. The public one has a part for senders, and a far larger one for the server.
import { MOST_LEVELS, SELECTOR_RING } from '../../../../analysis/selector-plan.js'
import { ByteReader, ByteWriter, equalArrays } from '../../../../runtime/bytes.js'
import type { Core } from '../../../../runtime/core.js'
import { CipherloomError } from '../../../../runtime/errors.js'
import { hashOf } from '../../../../runtime/hash.js'
import { randomBytes } from '../../../../runtime/random.js'
import { unseal } from '../../../../runtime/wire.js'
import { keyElementsOf, type SelectorScheme } from '../../../../schemes/gsw/selector-scheme.js'
import type { Pair } from '../../../../schemes/rlwe/ring.js'
import { Secret } from '../../../../schemes/rlwe/secret.js'
import { SwitchingKeys } from '../../../../schemes/rlwe/switching-keys.js'
import type { Weights } from '../method.js'
import { checkFits } from './describe.js'
import { bitsOf, findSalt, type Hashing, NO_WORD } from './hashes.js'
import { type Shape, slotBits, slotStart, writeShape } from './shape.js'
import { entriesOf } from './trie.js'

/** Enough for any plan, so that keys outlive a clear filter. */
const KEY_ELEMENTS = keyElementsOf({ ring: SELECTOR_RING, levels: MOST_LEVELS })
const SUBJECT = "recipient's public key"

interface ServerKeys {
  readonly keys: SwitchingKeys
  /** The biases, and then each word's hash bits and weights. Empty with a clear filter. */
  readonly filter: Uint8Array
}

export function encryptedFilterBytes(scheme: SelectorScheme, shape: Shape): number {
  if (!shape.isEncrypted) return 0
  const polynomial = scheme.ciphertextBytes('secret')
  const bits = scheme.queryBytes(shape.hashBits - slotBits(shape), 'secret')
  return polynomial + shape.filterWords * (bits + polynomial)
}

/** `filter` is given if the shape is an encrypted one's. */
export function generateKeys(scheme: SelectorScheme, shape: Shape, filter?: Weights) {
  const { ring } = scheme
  if (filter) checkFits(shape, filter)
  const secret = Secret.generate(ring)
  try {
    const senders = new ByteWriter().bytes(ring.pack(secret.generatePublicKey()))
    const server = new ByteWriter().block(SwitchingKeys.generate(secret, KEY_ELEMENTS).toBytes())
    senders.block(termsOf(shape))
    if (filter) {
      // From a random start, the salt doesn't show that other salts failed for these words.
      const [start] = new Uint32Array(randomBytes(4).buffer)
      const salt = findSalt(ring.core, filter.words, shape.hashBits, start)
      senders.u32(salt)
      server.bytes(encryptFilter(scheme, { ...shape, salt }, filter, secret))
    }
    const publicKey = join(senders.finish(), true, server.finish())
    return { secretKey: secret.toBytes(), publicKey }
  } finally {
    secret.wipe()
  }
}

/** The server's part gives way to its hash, so an address commits to both. */
export function publish(core: Core, publicKey: Uint8Array): Uint8Array {
  const { senders, isWhole, server } = split(publicKey)
  return isWhole ? join(senders, false, hashOf(core, 'server keys', server)) : publicKey
}

/** Takes the whole key, or the published one. */
export function readSenderKey(
  { ring }: SelectorScheme,
  shape: Shape,
  publicKey: Uint8Array,
): { pair: Pair; hashing: Hashing } {
  const body = new ByteReader(split(publicKey).senders, SUBJECT)
  const pair = ring.unpack(body, ring.topLevel, true)
  if (!equalArrays(body.block(), termsOf(shape)))
    throw new CipherloomError(
      'PARAMETER_MISMATCH',
      "The mailbox doesn't suit the service: one of them is for an encrypted filter that the other doesn't take. Its recipient needs a new address.",
    )
  const salt = shape.isEncrypted ? body.u32() : shape.salt
  body.end()
  return { pair, hashing: { hashBits: shape.hashBits, salt } }
}

/** Checks all of the server's part, so that no mail fails on it later. */
export function withServerKeys<Result>(
  scheme: SelectorScheme,
  shape: Shape,
  publicKey: Uint8Array,
  use: (keys: ServerKeys) => Result,
): Result {
  const { ring } = scheme
  readSenderKey(scheme, shape, publicKey)
  const { isWhole, server } = split(publicKey)
  const body: ByteReader = new ByteReader(server, SUBJECT)
  body.expect(isWhole, "it lacks the server's part")
  const [packed, filter] = [body.block(), body.view(encryptedFilterBytes(scheme, shape))]
  body.end()
  const ciphertexts = new ByteReader(filter, 'encrypted filter')
  for (let at = 0; at < filter.length; at += scheme.ciphertextBytes('secret'))
    ring.unpack(ciphertexts, ring.topLevel, true)
  const keys = SwitchingKeys.read(ring, unseal(ring.core, packed, 'evaluation keys'))
  try {
    body.expect(
      KEY_ELEMENTS.every((element) => keys.get(element)),
      'it lacks a key that expands a query',
    )
    return use({ keys, filter })
  } finally {
    keys.evict()
  }
}

function encryptFilter(
  scheme: SelectorScheme,
  shape: Shape,
  filter: Weights,
  secret: Secret,
): Uint8Array {
  const { ring, bfv } = scheme
  const encryptAt = (start: number, values: readonly number[]): Uint8Array => {
    const coefficients = new Int32Array(ring.degree)
    coefficients.set(values, start)
    return ring.pack(bfv.encryptWithSecret(coefficients, secret, ring.topLevel))
  }
  const entries = entriesOf(ring.core, shape, filter)
  const writer = new ByteWriter().bytes(encryptAt(0, filter.biases))
  for (let at = 0; at < shape.filterWords; at++) {
    const { hash, weights } = entries[at] ?? { hash: NO_WORD, weights: [] }
    writer
      .bytes(scheme.encryptBits(bitsOf([hash], slotBits(shape), shape.hashBits), secret))
      .bytes(encryptAt(slotStart(shape, hash), weights))
  }
  return writer.finish()
}

/** An encrypted filter works only with the shape that it was encrypted for. */
const termsOf = (shape: Shape): Uint8Array =>
  shape.isEncrypted ? writeShape(shape) : new Uint8Array()

const join = (senders: Uint8Array, isWhole: boolean, server: Uint8Array): Uint8Array =>
  new ByteWriter().block(senders).u8(Number(isWhole)).block(server).finish()

function split(publicKey: Uint8Array) {
  const body = new ByteReader(publicKey, SUBJECT)
  const parts = { senders: body.block(), isWhole: body.u8() > 0, server: body.block() }
  body.end()
  return parts
}
