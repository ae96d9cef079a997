// The public functions that give a key its bucket, and a bucket its random look.
import type { Core } from '../../runtime/core.js'
import { HASH_BYTES } from '../../runtime/hash.js'

const encoder = new TextEncoder()

/** Normalization sorts a run of marks in quadratic time, and no language has more than 30. */
const TOO_MANY_MARKS = /\p{M}{31}/u

/** Spellings that Unicode calls canonically equivalent are one key. Nothing else is folded. */
export const normalizeKey = (key: string): string =>
  TOO_MANY_MARKS.test(key) ? key : key.normalize('NFC')

/**
 * The first 32 bits of SHAKE256(id, key). Keys that collide only share a bucket. The id is random,
 * so whoever supplies rows can't aim them at one.
 */
export function fingerprintOf(core: Core, serviceId: Uint8Array, key: string): number {
  const text = normalizeKey(key)
  // A table has millions of keys, and `hashOf` would spend most of its time on copies.
  return core.call((frame) => {
    const room = serviceId.length + 3 * text.length
    const out = frame.allocate(HASH_BYTES + room, 'secret')
    const input = frame.bytes(out + HASH_BYTES, room)
    input.set(serviceId)
    const { written } = encoder.encodeInto(text, input.subarray(serviceId.length))
    frame.wasm.hash_bytes(out, out + HASH_BYTES, serviceId.length + written)
    return frame.words(out, 1)[0]
  })
}

/** Cheap, so that many salts can be tried. The product is below 2^48, and exact. */
export function bucketOf(fingerprint: number, salt: number, buckets: number): number {
  return Math.floor(((mix(fingerprint ^ salt) >>> 0) * buckets) / 2 ** 32)
}

/**
 * XORs the words that lie at this byte offset of the table with a keystream. It hides nothing: the
 * noise bound assumes plaintexts that look uniform, and text and padding are far from that.
 */
export function whiten(words: Int32Array, serviceId: Uint8Array, offset: number): void {
  const id = new DataView(serviceId.buffer, serviceId.byteOffset)
  const [start, mask] = [id.getInt32(0, true) + offset / 4, id.getInt32(4, true)]
  for (let at = 0; at < words.length; at++) words[at] ^= mix(mix((start + at) | 0) ^ mask)
}

/** MurmurHash3's finalizer, a permutation of 32-bit words. */
function mix(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b)
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35)
  return second ^ (second >>> 16)
}
