import { centredResidue } from '../../analysis/primes.js'
import type { Core } from '../../runtime/core.js'
import { randomBytes } from '../../runtime/random.js'
import { Scheme } from '../../schemes/bfv/scheme.js'
import { Ring } from '../../schemes/rlwe/ring.js'
import { Secret } from '../../schemes/rlwe/secret.js'
import { SwitchingKeys } from '../../schemes/rlwe/switching-keys.js'
import { type Manifest, type Mode, readManifest, sizeOf } from './manifest.js'
import { ID_BYTES, readReply, replyBytes, writeRequest } from './messages.js'
import { chineseRemainder, fromIntegers } from './numbers.js'

/** The slots of each output ciphertext, for one plaintext modulus. */
export type Decrypted = number[][]

/** A request, and how to read its reply. */
export interface Query {
  readonly request: Uint8Array
  readonly replyBytes: number
  /** One entry for each plaintext modulus of the request. */
  decrypt(reply: Uint8Array): Decrypted[]
}

/** The client's side of the protocol: it holds the secret key, and only makes and reads bytes. */
export class ClientHalf {
  readonly manifest: Manifest
  readonly #ring: Ring
  readonly #secret: Secret
  readonly #schemes = new Map<number, Scheme>()

  constructor(core: Core, manifestBytes: Uint8Array) {
    this.manifest = readManifest(core, manifestBytes)
    this.#ring = new Ring(core, this.manifest.ring)
    this.#secret = Secret.generate(this.#ring)
  }

  generateKeys(): Uint8Array {
    return SwitchingKeys.generate(this.#secret, this.manifest.keyElements).toBytes()
  }

  /** `integers` is one quantized input. */
  packedQuery(integers: Float64Array): Query {
    const { packed } = this.manifest
    return this.#query(packed, undefined, (ciphertext, slot) => {
      const element = packed.inputMap[ciphertext][slot]
      return element < 0 ? 0 : integers[element]
    })
  }

  /** An output is the sum of its slots, which the server has masked with shares of zero. */
  packedOutput(decrypted: readonly Decrypted[]): number[] {
    const { packed, output } = this.manifest
    const residues = Array.from({ length: sizeOf(output.shape) }, () => decrypted.map(() => 0))
    decrypted.forEach((ciphertexts, modulus) => {
      packed.outputMap.forEach((map, ciphertext) => {
        map.forEach((element, slot) => {
          if (element >= 0) residues[element][modulus] += ciphertexts[ciphertext][slot]
        })
      })
    })
    return fromIntegers(residues.map(chineseRemainder(packed.plainModuli)), output)
  }

  /** At most `degree` quantized inputs, for one of the batch mode's plaintext moduli. */
  batchQuery(mode: Mode, inputs: readonly Float64Array[], modulus: number): Query {
    return this.#query(mode, modulus, (element, slot) =>
      slot < inputs.length ? inputs[slot][element] : 0,
    )
  }

  batchOutputs(mode: Mode, decrypted: readonly Decrypted[], count: number): number[][] {
    const join = chineseRemainder(mode.plainModuli)
    return Array.from({ length: count }, (_, slot) => {
      const integers = decrypted[0].map((_, element) =>
        join(decrypted.map((ciphertexts) => ciphertexts[element][slot])),
      )
      return fromIntegers(integers, this.manifest.output)
    })
  }

  wipe(): void {
    this.#secret.wipe()
  }

  #query(
    mode: Mode,
    batchModulus: number | undefined,
    valueAt: (ciphertext: number, slot: number) => number,
  ): Query {
    const ring = this.#ring
    const moduli = batchModulus === undefined ? mode.plainModuli : [mode.plainModuli[batchModulus]]
    const schemes = moduli.map((modulus) => this.#scheme(modulus))
    const words = new Int32Array(ring.degree)
    const ciphertexts = schemes.flatMap((scheme) =>
      Array.from({ length: mode.inputs.count }, (_, ciphertext) => {
        for (let slot = 0; slot < words.length; slot++) {
          // The core reduces any word, so only wider values need a division here.
          const value = valueAt(ciphertext, slot)
          words[slot] = (value | 0) === value ? value : centredResidue(value, scheme.plainModulus)
        }
        return ring.pack(scheme.encryptWithSecret(words, this.#secret, mode.inputs.level))
      }),
    )
    words.fill(0)
    const header = { keyId: this.#secret.id, requestId: randomBytes(ID_BYTES), batchModulus }
    return {
      request: writeRequest(ring.core, this.manifest, header, ciphertexts.splice(0)),
      replyBytes: replyBytes(ring.parameters, mode, moduli.length),
      decrypt: (reply) => this.#decrypt(reply, header.requestId, mode, schemes),
    }
  }

  #decrypt(
    reply: Uint8Array,
    requestId: Uint8Array,
    { outputs, replyBits }: Mode,
    schemes: readonly Scheme[],
  ): Decrypted[] {
    // The whole reply is checked before the secret key touches any of it.
    const body = readReply(this.#ring.core, this.manifest, requestId, reply)
    const pairs = schemes.map(() =>
      Array.from({ length: outputs.count }, () =>
        this.#ring.decompress(body, outputs.level, replyBits),
      ),
    )
    body.end()
    return schemes.map((scheme, i) => pairs[i].map((pair) => scheme.decrypt(pair, this.#secret)))
  }

  #scheme(plainModulus: number): Scheme {
    const scheme = this.#schemes.get(plainModulus) ?? new Scheme(this.#ring, plainModulus, 'slots')
    this.#schemes.set(plainModulus, scheme)
    return scheme
  }
}
