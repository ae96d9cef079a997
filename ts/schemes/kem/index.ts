// cipherloom/kem: post-quantum key encapsulation. docs/kem.md is the manual.
export { load } from './load.js'
export { open, seal } from './sealing.js'
export type { Encapsulation, Kem, KemName, KeyPair, Lengths, SealingKem } from './types.js'
