import type { Flag, Handle, Pointer } from './memory.js'

/** Mirrors rlwe_exports.cpp and gpu_exports.cpp. */
export interface RlweExports {
  ring_create(
    degree: number,
    primes: Pointer,
    primeCount: number,
    topLevel: number,
    primesPerGroup: number,
    digitsPerGroup: number,
  ): Handle
  secret_key_create(ring: Handle, seed: Pointer): Handle
  secret_is_within(embedding: Handle, seed: Pointer, limit: number): Flag
  public_key_generate(
    out: Pointer,
    ring: Handle,
    secret: Handle,
    maskSeed: Pointer,
    noiseSeed: Pointer,
  ): void
  first_phase_fraction(ring: Handle, level: number, x: Pointer, secret: Handle): number
  switching_key_generate(
    out: Pointer,
    ring: Handle,
    secret: Handle,
    element: number,
    maskSeed: Pointer,
    noiseSeed: Pointer,
  ): void
  switching_key_create(ring: Handle, element: number, bytes: Pointer, seeded: Flag): Handle
  ciphertext_pack(out: Pointer, ring: Handle, level: number, x: Pointer, maskSeed: Pointer): void
  ciphertext_unpack(out: Pointer, ring: Handle, level: number, bytes: Pointer, seeded: Flag): Flag
  ciphertext_compress(
    out: Pointer,
    ring: Handle,
    level: number,
    x: Pointer,
    bodyBits: number,
    maskBits: number,
  ): void
  ciphertext_decompress(
    out: Pointer,
    ring: Handle,
    level: number,
    bytes: Pointer,
    bodyBits: number,
    maskBits: number,
  ): void
  ciphertext_measure_norm(ring: Handle, embedding: Handle, level: number, x: Pointer): number
  ciphertext_add(x: Pointer, ring: Handle, level: number, y: Pointer, subtracts: Flag): void
  ciphertext_scale(out: Pointer, ring: Handle, level: number, x: Pointer, factor: number): void
  ciphertext_multiply_plain(
    out: Pointer,
    ring: Handle,
    level: number,
    x: Pointer,
    plaintext: Pointer,
    limbCount: number,
  ): void
  ciphertext_switch_modulus(
    out: Pointer,
    ring: Handle,
    level: number,
    x: Pointer,
    newLevel: number,
  ): void
  ciphertext_rotate(
    out: Pointer,
    ring: Handle,
    level: number,
    x: Pointer,
    keys: Pointer,
    count: number,
  ): void
  rlwe_encrypt_secret(
    out: Pointer,
    ring: Handle,
    level: number,
    limbs: Pointer,
    limbCount: number,
    secret: Handle,
    maskSeed: Pointer,
    noiseSeed: Pointer,
  ): void
  rlwe_encrypt_public(
    out: Pointer,
    ring: Handle,
    level: number,
    publicKey: Pointer,
    limbs: Pointer,
    limbCount: number,
    seed: Pointer,
  ): void

  switching_key_rows(out: Pointer, ring: Handle, key: Handle): void
}
