import { BfvNoiseModel, type Noise } from '../../analysis/bfv-noise.js'
import { type ByteReader, ByteWriter } from '../../runtime/bytes.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { Envelope } from '../../runtime/wire.js'
import { checkSameRing, parameterMismatch, writeRing } from '../rlwe/ring-identity.js'
import { ENCODINGS, type Scheme } from './scheme.js'

/** What a context's keys, ciphertexts and evaluators share: the scheme and its noise model. */
export class Setting {
  readonly scheme: Scheme
  readonly noise: BfvNoiseModel

  constructor(scheme: Scheme, failureBits: number) {
    this.scheme = scheme
    this.noise = new BfvNoiseModel(scheme.ring.parameters, scheme.plainModulus, failureBits)
  }

  /** Returns the noise if a ciphertext with it decrypts safely. `step` begins the message. */
  afford(noise: Noise, step: string): Noise {
    const budget = this.noise.budget(noise)
    if (budget >= 0) return noise
    const excess = Math.ceil(-budget)
    throw new CipherloomError(
      'NOISE_BUDGET_EXCEEDED',
      `${step} would pass the noise budget by ${excess} ${excess === 1 ? 'bit' : 'bits'}, at depth ${noise.depth}. Create the context with more depth, a higher degree or a smaller plainModulus.`,
    )
  }

  /** The identity of ciphertexts. */
  identity(): Uint8Array {
    const { ring, plainModulus, encoding } = this.scheme
    const writer = writeRing(new ByteWriter(), ring.parameters)
    return writer.block(littleEndian(plainModulus)).u8(ENCODINGS.indexOf(encoding)).finish()
  }

  checkIdentity(envelope: Envelope): void {
    const reader: ByteReader = this.scheme.ring.checkIdentity(envelope)
    const modulus = reader.block()
    reader.expect(modulus.length <= 64, 'its plaintext modulus is too long')
    const plainModulus = modulus.reduceRight((high, byte) => high * 256 + byte, 0)
    this.#checkPlainSpace(plainModulus, ENCODINGS[reader.u8()])
    reader.end()
  }

  /** Ciphertexts of two contexts mix if their parameters are equal. */
  checkSame({ scheme }: Setting): void {
    checkSameRing('ciphertext', scheme.ring.parameters, this.scheme.ring.parameters)
    this.#checkPlainSpace(scheme.plainModulus, scheme.encoding)
  }

  #checkPlainSpace(plainModulus: number, encoding: string | undefined): void {
    const ours = this.scheme
    if (plainModulus !== ours.plainModulus) {
      throw parameterMismatch('ciphertext', 'plainModulus', plainModulus, ours.plainModulus)
    }
    if (encoding !== ours.encoding) {
      throw parameterMismatch('ciphertext', 'encoding', encoding, ours.encoding)
    }
  }
}

function littleEndian(value: number): Uint8Array {
  const bytes: number[] = []
  for (let rest = value; rest > 0; rest = Math.floor(rest / 256)) bytes.push(rest % 256)
  return Uint8Array.from(bytes)
}
