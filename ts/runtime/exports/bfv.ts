import type { Flag, Handle, Pointer } from './memory.js'

/** Mirrors bfv_exports.cpp. */
export interface BfvExports {
  embedding_create(degree: number): Handle
  embedding_norm(embedding: Handle, coefficients: Pointer, limbCount: number): number
  bfv_space_create(modulus: number, degree: number, slots: Flag): Handle
  bfv_encode(values: Pointer, space: Handle): void
  bfv_encrypt_secret(
    out: Pointer,
    ring: Handle,
    level: number,
    space: Handle,
    plaintext: Pointer,
    secret: Handle,
    maskSeed: Pointer,
    noiseSeed: Pointer,
  ): void
  bfv_encrypt_public(
    out: Pointer,
    ring: Handle,
    level: number,
    space: Handle,
    plaintext: Pointer,
    publicKey: Pointer,
    noiseSeed: Pointer,
  ): void
  bfv_decrypt(
    values: Pointer,
    ring: Handle,
    level: number,
    space: Handle,
    x: Pointer,
    secret: Handle,
  ): Flag
  bfv_measure_noise(ring: Handle, level: number, space: Handle, x: Pointer, secret: Handle): number
  bfv_add_plain(x: Pointer, ring: Handle, level: number, space: Handle, plaintext: Pointer): void
  bfv_multiply(
    out: Pointer,
    ring: Handle,
    level: number,
    space: Handle,
    auxiliary: Handle,
    x: Pointer,
    y: Pointer,
    key: Handle,
  ): void
}
