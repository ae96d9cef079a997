import type { Flag, Pointer } from './memory.js'

export type FrodoSet = [n: number, aes: Flag, salted: Flag]

export type FrodoExchangeSet = [lattice: Pointer, columns: number, keyBits: number]

export type NewHopeSet = [n: number, cca: Flag]

/** Mirrors kem_exports.cpp and exchange_exports.cpp. */
export interface KemExports {
  frodo_keygen(publicKey: Pointer, secretKey: Pointer, randomness: Pointer, ...set: FrodoSet): void
  frodo_encapsulate(
    ciphertext: Pointer,
    sharedSecret: Pointer,
    publicKey: Pointer,
    randomness: Pointer,
    ...set: FrodoSet
  ): void
  frodo_decapsulate(
    sharedSecret: Pointer,
    ciphertext: Pointer,
    secretKey: Pointer,
    ...set: FrodoSet
  ): void
  newhope_keygen(
    publicKey: Pointer,
    secretKey: Pointer,
    randomness: Pointer,
    ...set: NewHopeSet
  ): void
  newhope_encapsulate(
    ciphertext: Pointer,
    sharedSecret: Pointer,
    publicKey: Pointer,
    randomness: Pointer,
    ...set: NewHopeSet
  ): void
  newhope_decapsulate(
    sharedSecret: Pointer,
    ciphertext: Pointer,
    secretKey: Pointer,
    ...set: NewHopeSet
  ): void

  frodo_exchange_offer(offer: Pointer, seed: Pointer, ...set: FrodoExchangeSet): void
  frodo_exchange_answer(
    answer: Pointer,
    key: Pointer,
    offer: Pointer,
    seed: Pointer,
    ...set: FrodoExchangeSet
  ): void
  frodo_exchange_finish(
    key: Pointer,
    answer: Pointer,
    seed: Pointer,
    ...set: FrodoExchangeSet
  ): void
  newhope_exchange_offer(offer: Pointer, seed: Pointer): void
  newhope_exchange_answer(answer: Pointer, key: Pointer, offer: Pointer, seed: Pointer): void
  newhope_exchange_finish(key: Pointer, answer: Pointer, seed: Pointer): void
  frodo_exchange_noise(out: Pointer, seed: Pointer, lattice: Pointer, columns: number): void
  newhope_exchange_operands(out: Pointer, publicSeed: Pointer, answer: Pointer, seed: Pointer): void
  newhope_exchange_reconcile(key: Pointer, coefficients: Pointer, hints: Pointer): void
  exchange_derive(out: Pointer, key: Pointer, transcript: Pointer, length: number): void
}
