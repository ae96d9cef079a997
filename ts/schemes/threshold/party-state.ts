// All that a party must remember, and its bytes.
import type { ByteReader } from '../../runtime/bytes.js'
import { HASH_BYTES } from '../../runtime/hash.js'
import { SEED_BYTES } from '../../runtime/random.js'
import { type KeyId, readKeyId } from '../keys/key-id.js'
import type { Committee } from './committee.js'
import type { Holding } from './dealings.js'
import { PUBLIC_KEY, shapeOf } from './key-messages.js'
import { bytesOf, shamirShareBytes } from './polynomials.js'

export interface PartyState {
  readonly index: number
  readonly seed: Uint8Array
  /** The commitments that it revealed its keys for. */
  pinned?: { readonly keyId: KeyId; readonly digests: readonly Uint8Array[] }
  joined?: { readonly publicSum: Uint8Array; readonly holding?: Holding }
  /** The rounds of decryption that it has answered. */
  readonly answered: { readonly name: Uint8Array; readonly tag: Uint8Array }[]
}

export function writeState(
  committee: Committee,
  { index, seed, pinned, joined, answered }: PartyState,
): Uint8Array {
  return committee.write("party's secret key", index, (body) => {
    body.bytes(seed).u8(joined ? 2 : pinned ? 1 : 0)
    const { share, pairSeeds = [] } = joined?.holding ?? {}
    for (const part of [
      pinned?.keyId,
      ...(pinned?.digests ?? []),
      joined?.publicSum,
      share,
      ...pairSeeds,
    ]) {
      if (part) body.bytes(part)
    }
    body.list(answered, ({ name, tag }) => body.bytes(name).bytes(tag))
  })
}

export function readState(committee: Committee, bytes: unknown): PartyState {
  const { ring, everyone, deals } = committee
  const received = committee.read("party's secret key", bytes)
  const body: ByteReader = received.body
  const [seed, stage] = [body.copy(SEED_BYTES), body.u8()]
  body.expect(stage <= 2, 'its stage is unknown')
  const hashes = () => everyone.map(() => body.copy(HASH_BYTES))
  const pinned = stage >= 1 ? { keyId: readKeyId(body), digests: hashes() } : undefined
  const readJoined = () => ({
    publicSum: body.copy(bytesOf(ring, shapeOf(ring, PUBLIC_KEY))),
    holding: deals ? { share: body.copy(shamirShareBytes(ring)), pairSeeds: hashes() } : undefined,
  })
  const joined = stage === 2 ? readJoined() : undefined
  const answered = body.list(() => ({ name: body.copy(HASH_BYTES), tag: body.copy(HASH_BYTES) }))
  body.end()
  return { index: received.party, seed, pinned, joined, answered }
}
