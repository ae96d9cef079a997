import type { NewHopeSet } from '../../runtime/core-exports.js'
import type { Mechanism } from './mechanism.js'

/** Of every seed, hash and shared secret. */
const SYMMETRIC_BYTES = 32

function newHope(n: 512 | 1024, security: 'CPA' | 'CCA'): Mechanism {
  const cca = security === 'CCA'
  const set: NewHopeSet = [n, Number(cca)]
  const packed = (14 * n) / 8
  const compressed = (3 * n) / 8
  const publicKey = packed + SYMMETRIC_BYTES
  return {
    name: `NewHope-${n}-${security}`,
    ephemeral: !cca,
    lengths: {
      publicKey,
      secretKey: packed + (cca ? publicKey + 2 * SYMMETRIC_BYTES : 0),
      cipherText: packed + compressed + (cca ? SYMMETRIC_BYTES : 0),
      sharedSecret: SYMMETRIC_BYTES,
      seed: (cca ? 2 : 1) * SYMMETRIC_BYTES,
      msgRand: SYMMETRIC_BYTES,
    },
    keygen: (wasm, ...pointers) => wasm.newhope_keygen(...pointers, ...set),
    encapsulate: (wasm, ...pointers) => wasm.newhope_encapsulate(...pointers, ...set),
    decapsulate: (wasm, ...pointers) => wasm.newhope_decapsulate(...pointers, ...set),
  }
}

export function newHopeMechanisms(): Mechanism[] {
  return ([512, 1024] as const).flatMap((n) => [newHope(n, 'CCA'), newHope(n, 'CPA')])
}
