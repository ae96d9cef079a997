import type { Flag, Handle, Pointer } from './memory.js'

/** Mirrors paillier_exports.cpp. */
export interface PaillierExports {
  paillier_random_factor(out: Pointer, bits: number, seed: Pointer): void
  paillier_modulus(out: Pointer, bits: number, p: Pointer, q: Pointer): void
  paillier_public_create(bits: number, n: Pointer, g: Pointer): Handle
  paillier_secret_create(bits: number, p: Pointer, q: Pointer, g: Pointer): Handle
  paillier_encrypt(out: Pointer, key: Handle, plaintext: Pointer, seed: Pointer): void
  paillier_rerandomize(x: Pointer, key: Handle, seed: Pointer): void
  paillier_add(x: Pointer, key: Handle, y: Pointer): void
  paillier_multiply(x: Pointer, key: Handle, factor: Pointer, length: number): void
  paillier_negate(x: Pointer, key: Handle): Flag
  paillier_decrypt(out: Pointer, key: Handle, x: Pointer): Flag
  paillier_match(
    out: Pointer,
    key: Handle,
    query: Pointer,
    ones: Pointer,
    hashes: Pointer,
    weights: Pointer,
    count: number,
  ): Flag
}
