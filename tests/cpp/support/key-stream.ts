// The generator and the samplers, rebuilt on Node's ChaCha20.
import { createCipheriv, createHash } from 'node:crypto'
import { bitLength } from './integers.js'

export function seedOf(label: string): Uint8Array {
  return new Uint8Array(createHash('sha256').update(label).digest())
}

export class KeyStream {
  readonly #cipher

  constructor(seed: Uint8Array, stream = 0n) {
    const counterAndNonce = Buffer.alloc(16)
    counterAndNonce.writeBigUInt64LE(stream, 8)
    this.#cipher = createCipheriv('chacha20', seed, counterAndNonce)
  }

  bytes(count: number): Uint8Array {
    return new Uint8Array(this.#cipher.update(new Uint8Array(count)))
  }

  words(count: number): Uint32Array {
    return new Uint32Array(this.bytes(4 * count).buffer)
  }

  ternary(count: number): bigint[] {
    return this.doubleWords(count).map((x) => (3n * x) / 2n ** 64n - 1n)
  }

  errors(count: number): bigint[] {
    const heads = (coins: bigint) => coins.toString(2).replaceAll('0', '').length
    return this.doubleWords(count).map((x) => BigInt(heads(x >> 22n) - 21))
  }

  /** Thirty bits at a time, the lowest first, each from the top of a double word's lower half. */
  wide(count: number, bits: number): bigint[] {
    let values = new Array<bigint>(count).fill(0n)
    for (let low = 0; low <= bits; low += 30) {
      const width = BigInt(Math.min(30, bits + 1 - low))
      const digits = this.doubleWords(count).map((x) => (x % 2n ** 32n) >> (32n - width))
      values = values.map((value, i) => value + (digits[i] << BigInt(low)))
    }
    return values.map((value) => BigInt.asIntN(bits + 1, value))
  }

  uniform(count: number, modulus: number): Uint32Array {
    const span = 2 ** bitLength(modulus - 1)
    const accepted: number[] = []
    while (accepted.length < count) {
      for (const word of this.words(count)) if (word % span < modulus) accepted.push(word % span)
    }
    return Uint32Array.from(accepted.slice(0, count))
  }

  doubleWords(count: number): bigint[] {
    return [...new BigUint64Array(this.bytes(8 * count).buffer)]
  }
}

/** The transformed rows that a mask's seed and number stand for. */
export function expandMask(seed: Uint8Array, number: number, primes: number[], degree: number) {
  const rows = primes.flatMap((prime, i) => [
    ...new KeyStream(seed, BigInt(number) * 2n ** 32n + BigInt(i)).uniform(degree, prime),
  ])
  return Uint32Array.from(rows)
}
