export type KemName =
  | `${'' | 'e'}FrodoKEM-${640 | 976 | 1344}-${'SHAKE' | 'AES'}`
  | `NewHope-${512 | 1024}-${'CCA' | 'CPA'}`

/** In bytes. */
export interface Lengths {
  readonly publicKey: number
  readonly secretKey: number
  readonly cipherText: number
  readonly sharedSecret: number
  /** The randomness of `keygen`. */
  readonly seed: number
  /** The randomness of `encapsulate`. */
  readonly msgRand: number
}

export interface KeyPair {
  publicKey: Uint8Array
  secretKey: Uint8Array
}

export interface Encapsulation {
  cipherText: Uint8Array
  sharedSecret: Uint8Array
}

/** A key encapsulation mechanism. Keys and ciphertexts are its specification's byte strings. */
export interface Kem {
  readonly name: KemName
  readonly lengths: Lengths
  /** Whether a key pair is meant for one exchange only. */
  readonly ephemeral: boolean
  /** The same `seed` gives the same keys, so it is as secret as they are. */
  keygen(seed?: Uint8Array): KeyPair
  /** Pass `randomness` only to reproduce test vectors: it determines the shared secret. */
  encapsulate(publicKey: Uint8Array, randomness?: Uint8Array): Encapsulation
  /** A wrong key or a damaged ciphertext gives a different secret, and no error. */
  decapsulate(cipherText: Uint8Array, secretKey: Uint8Array): Uint8Array
}

/** What `seal` and `open` take: a `Kem` that isn't ephemeral, or ML-KEM from @noble/post-quantum. */
export interface SealingKem {
  readonly name?: string
  readonly ephemeral?: boolean
  readonly lengths: Partial<Lengths>
  encapsulate(publicKey: Uint8Array): Encapsulation
  decapsulate(cipherText: Uint8Array, secretKey: Uint8Array): Uint8Array
}
