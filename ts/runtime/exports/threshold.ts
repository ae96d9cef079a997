import type { Flag, Handle, Pointer } from './memory.js'

/** Mirrors threshold_exports.cpp. */
export interface ThresholdExports {
  polynomials_pack(out: Pointer, ring: Handle, level: number, count: number, x: Pointer): void
  polynomials_add_packed(
    sums: Pointer,
    ring: Handle,
    level: number,
    count: number,
    bytes: Pointer,
  ): Flag
  polynomial_add_secret(sum: Pointer, ring: Handle, level: number, term: Pointer): void
  polynomial_coefficients(x: Pointer, ring: Handle, level: number): void
  relinearization_start(
    out: Pointer,
    ring: Handle,
    share: Handle,
    ephemeral: Handle,
    maskSeed: Pointer,
    seed: Pointer,
  ): void
  relinearization_finish(
    out: Pointer,
    ring: Handle,
    share: Handle,
    ephemeral: Handle,
    sums: Pointer,
    seed: Pointer,
  ): void
  threshold_deal(
    out: Pointer,
    ring: Handle,
    secret: Handle,
    threshold: number,
    parties: number,
    seed: Pointer,
  ): void
  threshold_share(
    out: Pointer,
    ring: Handle,
    level: number,
    x: Pointer,
    key: Pointer,
    party: number,
    members: Pointer,
    memberCount: number,
    floodBits: number,
    seed: Pointer,
  ): void
  threshold_pad(share: Pointer, ring: Handle, level: number, seed: Pointer, subtracts: Flag): void
  shares_of_zero(out: Pointer, groups: Pointer, count: number, modulus: number, seed: Pointer): void
}
