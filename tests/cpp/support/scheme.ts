import { ok } from 'node:assert'
import { signedRow, type TestCore, unsignedRow } from './core.js'
import { range } from './integers.js'
import { seedOf } from './key-stream.js'
import { fromLimbs, limbCountFor, toLimbs } from './limbs.js'
import { packedBytes } from './packing.js'
import { split } from './polynomials.js'
import type { Shape } from './shapes.js'

/** The rows of c0 and then of c1. */
export type Ciphertext = Uint32Array
export type Values = readonly number[]

export const SECRET_SEED = seedOf('secret')
export const maskSeed = (label: string) => seedOf(`mask of ${label}`)
export const noiseSeed = (label: string) => seedOf(`noise of ${label}`)
export const RELINEARIZATION = 1

/** BFV through one build's C boundary. A label stands for the seeds of an encryption. */
export class Scheme {
  readonly ring: number
  readonly auxiliary: number
  readonly space: number
  readonly secret: number
  readonly #limbCount: number
  readonly #keys = new Map<number, number>()

  constructor(
    readonly core: TestCore,
    readonly shape: Shape,
    plainModulus: number,
    encoding: 'slots' | 'coefficients' = 'slots',
  ) {
    this.#limbCount = limbCountFor(plainModulus)
    this.ring = core.ring(shape)
    this.auxiliary = core.ring({ degree: shape.degree, primes: shape.auxiliaryPrimes })
    this.space = core.call('bfv_space_create', plainModulus, shape.degree, encoding === 'slots')
    this.secret = core.call('secret_key_create', this.ring, SECRET_SEED)
  }

  levelOf(x: Ciphertext): number {
    return x.length / (2 * this.shape.degree)
  }

  encode(values: Values): Int32Array {
    return this.core.fill('bfv_encode', toLimbs(values, this.#limbCount), this.space)
  }

  publicKey(): Ciphertext {
    const out = this.#blank(this.shape.primes.length)
    return this.core.fill('public_key_generate', out, this.ring, ...this.#secrets('public key'))
  }

  switchingKeyBytes(element: number): Uint8Array {
    const { degree, primes, specialPrimes, primesPerGroup, digitsPerGroup } = this.shape
    const digits = Math.ceil(primes.length / primesPerGroup) * digitsPerGroup
    const out = new Uint8Array(32 + digits * packedBytes([...primes, ...specialPrimes], degree))
    const [secret, ...seeds] = this.#secrets(`key ${element}`)
    return this.core.fill('switching_key_generate', out, this.ring, secret, element, ...seeds)
  }

  switchingKey(element: number): number {
    const key =
      this.#keys.get(element) ??
      this.core.call('switching_key_create', this.ring, element, this.switchingKeyBytes(element), 1)
    ok(key, 'a generated key was refused')
    this.#keys.set(element, key)
    return key
  }

  encrypt(values: Values, level: number, label: string): Ciphertext {
    const plaintext = this.encode(values)
    return this.#make('bfv_encrypt_secret', level, this.space, plaintext, ...this.#secrets(label))
  }

  encryptPublicly(values: Values, level: number, label: string): Ciphertext {
    const rest = [this.encode(values), this.publicKey(), noiseSeed(label)]
    return this.#make('bfv_encrypt_public', level, this.space, ...rest)
  }

  decrypt(x: Ciphertext): { values: number[]; accepted: boolean; noise: number } {
    const out = signedRow(this.#limbCount * this.shape.degree)
    const operands = [this.ring, this.levelOf(x), this.space, x, this.secret]
    const accepted = this.core.call('bfv_decrypt', out, ...operands) === 1
    return {
      values: fromLimbs(out, this.shape.degree).map(Number),
      accepted,
      noise: this.core.call('bfv_measure_noise', ...operands),
    }
  }

  add(x: Ciphertext, y: Ciphertext, subtracts = false): Ciphertext {
    return this.core.fill('ciphertext_add', x.slice(), this.ring, this.levelOf(x), y, subtracts)
  }

  addPlain(x: Ciphertext, values: Values): Ciphertext {
    const operands = [this.ring, this.levelOf(x), this.space, this.encode(values)]
    return this.core.fill('bfv_add_plain', x.slice(), ...operands)
  }

  scale(x: Ciphertext, factor: number): Ciphertext {
    return this.#make('ciphertext_scale', this.levelOf(x), x, factor)
  }

  multiplyPlain(x: Ciphertext, values: Values): Ciphertext {
    return this.#make(
      'ciphertext_multiply_plain',
      this.levelOf(x),
      x,
      this.encode(values),
      this.#limbCount,
    )
  }

  multiply(x: Ciphertext, y: Ciphertext): Ciphertext {
    const key = this.switchingKey(RELINEARIZATION)
    return this.#make('bfv_multiply', this.levelOf(x), this.space, this.auxiliary, x, y, key)
  }

  rotate(x: Ciphertext, elements: readonly number[]): Ciphertext[] {
    const keys = Uint32Array.from(elements, (element) => this.switchingKey(element))
    const out = unsignedRow(keys.length * x.length)
    this.core.call('ciphertext_rotate', out, this.ring, this.levelOf(x), x, keys, keys.length)
    return split(out, keys.length)
  }

  switchModulus(x: Ciphertext, level: number): Ciphertext {
    const operands = [this.ring, this.levelOf(x), x, level]
    return this.core.fill('ciphertext_switch_modulus', this.#blank(level), ...operands)
  }

  /** With the label of a secret-key encryption, its seed stands for c1. */
  pack(x: Ciphertext, label?: string): Uint8Array {
    const level = this.levelOf(x)
    const body = packedBytes(this.shape.primes.slice(0, level), this.shape.degree)
    const out = new Uint8Array(body + (label ? 32 : body))
    return this.core.fill(
      'ciphertext_pack',
      out,
      this.ring,
      level,
      x,
      label ? maskSeed(label) : null,
    )
  }

  unpack(bytes: Uint8Array, level: number, seeded: boolean): Ciphertext | undefined {
    const out = this.#blank(level)
    return this.core.call('ciphertext_unpack', out, this.ring, level, bytes, seeded)
      ? out
      : undefined
  }

  #make(name: string, level: number, ...rest: (number | Uint8Array | Int32Array | Uint32Array)[]) {
    return this.core.fill(name, this.#blank(level), this.ring, level, ...rest)
  }

  #blank(level: number): Ciphertext {
    return unsignedRow(2 * level * this.shape.degree)
  }

  #secrets(label: string) {
    return [this.secret, maskSeed(label), noiseSeed(label)] as const
  }
}

/** Slots after each half has cycled left. */
export function cycled<Value>(slots: readonly Value[], steps: number): Value[] {
  const half = slots.length / 2
  return range(slots.length).map((i) => slots[i - (i % half) + ((i + steps) % half)])
}
