import type { ByteReader } from '../../runtime/bytes.js'
import { equalArrays } from '../../runtime/bytes.js'
import { CipherloomError } from '../../runtime/errors.js'

/** A random name that a secret key gives to its other keys and its ciphertexts. */
export type KeyId = Uint8Array
export const KEY_ID_BYTES = 16

export function readKeyId(reader: ByteReader): KeyId {
  return reader.copy(KEY_ID_BYTES)
}

export function formatKeyId(id: KeyId): string {
  return Array.from(id, (byte) => byte.toString(16).padStart(2, '0')).join('')
}

/** `parties` names the two things, as in "The ciphertext and the secret key". */
export function checkSameKey(parties: string, left: KeyId, right: KeyId): void {
  if (equalArrays(left, right)) return
  throw new CipherloomError(
    'KEY_MISMATCH',
    `Key mismatch: ${parties} belong to different keys (${formatKeyId(left)} and ${formatKeyId(right)}). Use keys from one generateKeys call throughout.`,
  )
}
