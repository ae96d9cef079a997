import { checkFlag, invalidArgument } from '../../runtime/arguments.js'
import { ByteReader, ByteWriter } from '../../runtime/bytes.js'
import { CipherloomError } from '../../runtime/errors.js'

export type KeyBits = 1024 | 2048 | 3072

export const DEFAULT_KEY_BITS: KeyBits = 3072

/** The strength of a factoring modulus, by NIST SP 800-57. */
export const SECURITY_BITS: Readonly<Record<KeyBits, number>> = { 1024: 80, 2048: 112, 3072: 128 }

export function checkKeyBits(bits: unknown, insecure: unknown): KeyBits {
  if (bits !== 1024 && bits !== 2048 && bits !== 3072) {
    throw invalidArgument('A Paillier modulus must have exactly 1024, 2048 or 3072 bits.')
  }
  if (!checkFlag(insecure, 'insecure') && bits === 1024) {
    throw new CipherloomError(
      'INSECURE_PARAMETERS',
      'A 1024-bit Paillier key has only 80-bit security. Use 2048 or 3072 bits, or pass insecure: true.',
    )
  }
  return bits
}

/** The identity in the envelope of a key or a ciphertext. */
export function sizeIdentity(bits: KeyBits): Uint8Array {
  return new ByteWriter().u16(bits).finish()
}

export function readSizeIdentity(identity: Uint8Array, insecure: unknown): KeyBits {
  const reader: ByteReader = new ByteReader(identity, 'Paillier key size')
  const bits = reader.u16()
  reader.end()
  reader.expect(bits in SECURITY_BITS, 'no such size is supported')
  return checkKeyBits(bits, insecure)
}
