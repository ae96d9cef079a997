import type { Handle, Pointer } from './memory.js'

/** Mirrors ckks_exports.cpp. */
export interface CkksExports {
  ckks_encoder_create(degree: number): Handle
  ckks_encode(
    out: Pointer,
    limbCount: number,
    encoder: Handle,
    values: Pointer,
    scale: number,
  ): void
  ckks_decrypt(
    out: Pointer,
    ring: Handle,
    level: number,
    encoder: Handle,
    x: Pointer,
    secret: Handle,
    scale: number,
  ): void
  ckks_add_plain(
    x: Pointer,
    ring: Handle,
    level: number,
    plaintext: Pointer,
    limbCount: number,
  ): void
  ckks_multiply(
    out: Pointer,
    ring: Handle,
    level: number,
    newLevel: number,
    x: Pointer,
    y: Pointer,
    key: Handle,
  ): void
}
