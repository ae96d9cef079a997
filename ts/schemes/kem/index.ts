// cipherloom/kem: post-quantum key encapsulation. docs/kem.md is the manual.
export { type Answer, type Exchange, loadExchange, type Offer } from './exchange.js'
export type { ExchangeName } from './exchange-sets.js'
export { load } from './load.js'
export { open, seal } from './sealing.js'
export type { Encapsulation, Kem, KemName, KeyPair, Lengths, SealingKem } from './types.js'
