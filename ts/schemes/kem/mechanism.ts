import { invalidArgument, toBytes } from '../../runtime/arguments.js'
import type { Core, Frame } from '../../runtime/core.js'
import type { CoreExports, Pointer } from '../../runtime/core-exports.js'
import type { Kem, KemName, Lengths } from './types.js'

/** One parameter set, and its three functions in the core, which take their outputs first. */
export interface Mechanism {
  readonly name: KemName
  readonly lengths: Lengths
  readonly ephemeral: boolean
  keygen(wasm: CoreExports, publicKey: Pointer, secretKey: Pointer, randomness: Pointer): void
  encapsulate(
    wasm: CoreExports,
    cipherText: Pointer,
    sharedSecret: Pointer,
    publicKey: Pointer,
    randomness: Pointer,
  ): void
  decapsulate(
    wasm: CoreExports,
    sharedSecret: Pointer,
    cipherText: Pointer,
    secretKey: Pointer,
  ): void
}

export function exactBytes(value: unknown, length: number, subject: string): Uint8Array {
  const bytes = toBytes(value, subject)
  if (bytes.length === length) return bytes
  throw invalidArgument(`${subject} must be ${length} bytes long, not ${bytes.length}.`)
}

export function createKem(core: Core, mechanism: Mechanism): Kem {
  const { name, lengths, ephemeral } = mechanism

  function copyIn(frame: Frame, value: unknown, part: keyof Lengths, label: string): Pointer {
    const bytes = exactBytes(value, lengths[part], `The ${label} of ${name}`)
    return frame.copyIn(bytes, part === 'publicKey' || part === 'cipherText' ? 'public' : 'secret')
  }

  function copyOut(frame: Frame, pointer: Pointer, part: keyof Lengths): Uint8Array {
    return frame.bytes(pointer, lengths[part]).slice()
  }

  function givenOrFresh(frame: Frame, given: unknown, part: keyof Lengths, label: string): Pointer {
    return given === undefined ? frame.freshSeed(lengths[part]) : copyIn(frame, given, part, label)
  }

  return Object.freeze<Kem>({
    name,
    lengths: Object.freeze(lengths),
    ephemeral,
    keygen: (seed) =>
      core.call((frame) => {
        const randomness = givenOrFresh(frame, seed, 'seed', 'seed')
        const publicKey = frame.allocate(lengths.publicKey)
        const secretKey = frame.allocate(lengths.secretKey, 'secret')
        mechanism.keygen(frame.wasm, publicKey, secretKey, randomness)
        return {
          publicKey: copyOut(frame, publicKey, 'publicKey'),
          secretKey: copyOut(frame, secretKey, 'secretKey'),
        }
      }),
    encapsulate: (publicKey, randomness) =>
      core.call((frame) => {
        const key = copyIn(frame, publicKey, 'publicKey', 'public key')
        const coins = givenOrFresh(frame, randomness, 'msgRand', 'randomness')
        const cipherText = frame.allocate(lengths.cipherText)
        const sharedSecret = frame.allocate(lengths.sharedSecret, 'secret')
        mechanism.encapsulate(frame.wasm, cipherText, sharedSecret, key, coins)
        return {
          cipherText: copyOut(frame, cipherText, 'cipherText'),
          sharedSecret: copyOut(frame, sharedSecret, 'sharedSecret'),
        }
      }),
    decapsulate: (cipherText, secretKey) =>
      core.call((frame) => {
        const received = copyIn(frame, cipherText, 'cipherText', 'ciphertext')
        const key = copyIn(frame, secretKey, 'secretKey', 'secret key')
        const sharedSecret = frame.allocate(lengths.sharedSecret, 'secret')
        mechanism.decapsulate(frame.wasm, sharedSecret, received, key)
        return copyOut(frame, sharedSecret, 'sharedSecret')
      }),
  })
}
