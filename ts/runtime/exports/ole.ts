import type { Handle, Pointer } from './memory.js'

/** Mirrors ole_exports.cpp. */
export interface OleExports {
  ole_sample_mask(out: Pointer, degree: number, bits: number, seed: Pointer): void
  ole_sample_values(out: Pointer, count: number, modulus: number, seed: Pointer): void
  ole_encode(
    out: Pointer,
    space: Handle,
    values: Pointer,
    degree: number,
    modulus: number,
    mask: Pointer,
    maskLimbs: number,
  ): void
  ole_mixed_radix(rows: Pointer, degree: number, primes: Pointer, count: number): void
  ole_join(
    out: Pointer,
    digits: Pointer,
    degree: number,
    radices: Pointer,
    count: number,
    modulus: number,
  ): void
  ole_reply(
    out: Pointer,
    ring: Handle,
    level: number,
    space: Handle,
    x: Pointer,
    alpha: Pointer,
    beta: Pointer,
    zero: Pointer,
    zeroLevel: number,
    bodyBits: number,
    maskBits: number,
  ): void
}
