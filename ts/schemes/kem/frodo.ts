import type { FrodoSet } from '../../runtime/core-exports.js'
import type { Mechanism } from './mechanism.js'

/** The short side of the matrices. Eight entries of b bits take b bytes. */
const SIDE = 8
const MATRIX_SEED_BYTES = 16

const LEVELS = [
  { n: 640, modulusBits: 15, secretBytes: 16 },
  { n: 976, modulusBits: 16, secretBytes: 24 },
  { n: 1344, modulusBits: 16, secretBytes: 32 },
] as const

function frodo(
  { n, modulusBits, secretBytes }: (typeof LEVELS)[number],
  expansion: 'SHAKE' | 'AES',
  salted: boolean,
): Mechanism {
  const set: FrodoSet = [n, Number(expansion === 'AES'), Number(salted)]
  const saltBytes = salted ? 2 * secretBytes : 0
  const errorSeedBytes = salted ? 2 * secretBytes : secretBytes
  const publicKey = MATRIX_SEED_BYTES + n * modulusBits
  return {
    name: `${salted ? '' : 'e'}FrodoKEM-${n}-${expansion}`,
    ephemeral: !salted,
    lengths: {
      publicKey,
      secretKey: 2 * secretBytes + publicKey + 2 * SIDE * n,
      cipherText: (n + SIDE) * modulusBits + saltBytes,
      sharedSecret: secretBytes,
      seed: secretBytes + errorSeedBytes + MATRIX_SEED_BYTES,
      msgRand: secretBytes + saltBytes,
    },
    keygen: (wasm, ...pointers) => wasm.frodo_keygen(...pointers, ...set),
    encapsulate: (wasm, ...pointers) => wasm.frodo_encapsulate(...pointers, ...set),
    decapsulate: (wasm, ...pointers) => wasm.frodo_decapsulate(...pointers, ...set),
  }
}

export function frodoMechanisms(): Mechanism[] {
  return [true, false].flatMap((salted) =>
    LEVELS.flatMap((level) => [frodo(level, 'SHAKE', salted), frodo(level, 'AES', salted)]),
  )
}
