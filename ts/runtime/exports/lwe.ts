import type { Flag, Handle, Pointer } from './memory.js'

export type MaskCode = [method: number, droppedBits: number]

export type PackedSample = [
  lattice: Pointer,
  bytes: Pointer,
  length: number,
  count: number,
  ...code: MaskCode,
]

export type TrialScheme = [
  kind: number,
  multiplications: number,
  plainModulus: number,
  weightBound: number,
]

/** Mirrors lwe_exports.cpp and analysis_exports.cpp. */
export interface LweExports {
  lwe_secret_create(lattice: Pointer, columns: number, seed: Pointer): Handle
  lwe_secret_read(out: Pointer, secret: Handle): void
  lwe_expand_matrix(out: Pointer, lattice: Pointer, seed: Pointer): void
  lwe_public_generate(
    out: Pointer,
    lattice: Pointer,
    secret: Handle,
    maskSeed: Pointer,
    seed: Pointer,
  ): void
  lwe_public_create(lattice: Pointer, columns: number, maskSeed: Pointer, bytes: Pointer): Handle
  lp_encrypt(
    out: Pointer,
    lattice: Pointer,
    key: Handle,
    bits: Pointer,
    count: number,
    seed: Pointer,
  ): number
  lwe_compress(
    out: Pointer,
    lattice: Pointer,
    exact: Pointer,
    count: number,
    ...code: MaskCode
  ): number
  lwe_compression_norm(lattice: Pointer, exact: Pointer, ...code: MaskCode): number
  lwe_sample_bytes(...sample: PackedSample): number
  lwe_decrypt(
    out: Pointer,
    secret: Handle,
    step: number,
    largest: number,
    ...sample: PackedSample
  ): number
  lwe_add(out: Pointer, lattice: Pointer, x: Pointer, y: Pointer): number
  gsw_encrypt_with_secret(
    out: Pointer,
    lattice: Pointer,
    secret: Handle,
    bit: Flag,
    maskSeed: Pointer,
    seed: Pointer,
  ): void
  gsw_encrypt_with_public(
    out: Pointer,
    lattice: Pointer,
    key: Handle,
    bit: Flag,
    seed: Pointer,
  ): void
  gsw_product(
    out: Pointer,
    lattice: Pointer,
    sample: Pointer,
    step: number,
    maskSeed: Pointer,
    matrix: Pointer,
  ): number

  run_trials(
    errors: Pointer,
    wrong: Pointer,
    count: number,
    seed: Pointer,
    batch: number,
    factors: Pointer,
    lattice: Pointer,
    ...experiment: [...TrialScheme, ...MaskCode]
  ): void
}
