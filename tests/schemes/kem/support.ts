import { createHash } from 'node:crypto'
import type { KemName } from 'cipherloom/kem'

export const FRODO_NAMES = ['', 'e'].flatMap((prefix) =>
  [640, 976, 1344].flatMap((n) => [`${prefix}FrodoKEM-${n}-SHAKE`, `${prefix}FrodoKEM-${n}-AES`]),
) as KemName[]

export const NEWHOPE_NAMES = [512, 1024].flatMap((n) => [
  `NewHope-${n}-CCA`,
  `NewHope-${n}-CPA`,
]) as KemName[]

export const NAMES = [...FRODO_NAMES, ...NEWHOPE_NAMES]

export function shake(
  strength: 128 | 256,
  outputLength: number,
  ...parts: (Uint8Array | string)[]
): Uint8Array {
  const hash = createHash(`shake${strength}`, { outputLength })
  for (const part of parts) hash.update(part)
  return new Uint8Array(hash.digest())
}

/** A copy with one bit changed. */
export function flipped(bytes: Uint8Array, index: number, bit = 0): Uint8Array {
  const copy = bytes.slice()
  copy[index] ^= 1 << bit
  return copy
}
