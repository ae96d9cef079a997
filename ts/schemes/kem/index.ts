// cipherloom/kem: post-quantum key encapsulation. docs/kem.md is the manual.
export { load } from './load.js'
export type { Encapsulation, Kem, KemName, KeyPair, Lengths } from './types.js'
