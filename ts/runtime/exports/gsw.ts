import type { Handle, Pointer } from './memory.js'

/** Mirrors gsw_exports.cpp and selector_exports.cpp. */
export interface GswExports {
  ring_gsw_secret_create(ring: Handle, noise: Pointer, seed: Pointer): Handle
  ring_gsw_encrypt_secret(
    out: Pointer,
    ring: Handle,
    gadget: Pointer,
    rows: number,
    message: Pointer,
    noise: Pointer,
    secret: Handle,
    maskSeeds: Pointer,
    noiseSeed: Pointer,
  ): void
  ring_gsw_encrypt_public(
    out: Pointer,
    ring: Handle,
    gadget: Pointer,
    rows: number,
    message: Pointer,
    noise: Pointer,
    publicKey: Pointer,
    seed: Pointer,
  ): void
  ring_gsw_add_message(
    x: Pointer,
    ring: Handle,
    gadget: Pointer,
    rows: number,
    message: Pointer,
  ): void
  ring_gsw_decrypt(out: Pointer, ring: Handle, gadget: Pointer, x: Pointer, secret: Handle): void

  ring_gsw_external_product(
    out: Pointer,
    ring: Handle,
    gadget: Pointer,
    x: Pointer,
    matrix: Pointer,
  ): void
  ring_gsw_select(
    out: Pointer,
    ring: Handle,
    gadget: Pointer,
    bit: Pointer,
    ifZero: Pointer,
    ifOne: Pointer,
  ): void
  ring_gsw_weigh(
    out: Pointer,
    ring: Handle,
    entries: Pointer,
    coefficients: Pointer,
    count: number,
  ): void
  query_expand(
    out: Pointer,
    ring: Handle,
    x: Pointer,
    count: number,
    keys: Pointer,
    keyCount: number,
  ): void
  query_complete_matrix(matrix: Pointer, ring: Handle, digits: number, key: Handle): void
}
