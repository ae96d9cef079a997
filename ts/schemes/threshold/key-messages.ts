// The public part of making a joint key: what a party reveals, and how anyone adds that up.
import { digitCountAt } from '../../analysis/ring-parameters.js'
import { ByteReader, ByteWriter, equalArrays } from '../../runtime/bytes.js'
import { HASH_BYTES } from '../../runtime/hash.js'
import { KEY_ID_BYTES, type KeyId } from '../keys/key-id.js'
import type { Pair, Ring } from '../rlwe/ring.js'
import { RELINEARIZATION } from '../rlwe/switching-keys.js'
import { type Committee, violation } from './committee.js'
import { packedSum, type Shape } from './polynomials.js'

/** Stands among the Galois elements, which are odd. */
export const PUBLIC_KEY = 0

export interface Commitments {
  /** A hash of all of them. */
  readonly keyId: KeyId
  /** Of each party's reveal. */
  readonly digests: readonly Uint8Array[]
  /** What each party's dealings are sealed to; empty if there are none. */
  readonly transportKeys: readonly Uint8Array[]
}

/** No two keys have one mask, or subtracting them would give a secret away. */
export const maskSeedOf = (committee: Committee, element: number): Uint8Array =>
  committee.hash('mask', element)

/** A polynomial for each digit, modulo all primes. */
export function digitsShape({ parameters, topLevel }: Ring): Shape {
  return {
    level: topLevel + parameters.specialPrimes.length,
    count: digitCountAt(parameters, topLevel),
  }
}

/** Of one key's part in a reveal. */
export function shapeOf(ring: Ring, element: number): Shape {
  if (element === PUBLIC_KEY) return { level: ring.topLevel, count: 1 }
  const { level, count } = digitsShape(ring)
  return { level, count: element === RELINEARIZATION ? 2 * count : count }
}

export function readCommitments(committee: Committee, messages: unknown): Commitments {
  const received = committee.readFromAll('key commitment', messages)
  const digests = received.map(({ body }) => body.copy(HASH_BYTES))
  const transportKeys = received.map(({ body }) => body.block())
  for (const { body } of received) body.end()
  const keyId = committee
    .hash('key id', ...received.map(({ bytes }) => bytes))
    .slice(0, KEY_ID_BYTES)
  return { keyId, digests, transportKeys }
}

/** The packed sums by element, once every reveal is seen to be the one that was committed to. */
export function sumReveals(
  committee: Committee,
  digests: readonly Uint8Array[],
  messages: unknown,
): Map<number, Uint8Array> {
  const { ring, elements } = committee
  const bodies = committee.readFromAll('key reveal', messages).map(({ party, bytes, body }) => {
    if (equalArrays(committee.hash('commitment', bytes), digests[party])) return body
    throw violation(
      `Party ${party} revealed other keys than it committed to. Start again without it.`,
    )
  })
  const sums = [PUBLIC_KEY, ...elements].map(
    (element) => [element, packedSum(ring, shapeOf(ring, element), bodies)] as const,
  )
  for (const body of bodies) body.end()
  return new Map(sums)
}

/** From the sum of the parties' bodies. */
export function publicKeyOf(committee: Committee, sum: Uint8Array): Pair {
  const bytes = new ByteWriter().bytes(sum).bytes(maskSeedOf(committee, PUBLIC_KEY)).finish()
  return committee.ring.unpack(new ByteReader(bytes, 'public key'), committee.ring.topLevel, true)
}
