// Reads stored keys and ciphertexts as docs/formats.md describes them, with big integers.
import { KeyStream } from '../../cpp/support/key-stream.js'
import { bodyOffset } from '../../support/tamper.js'

interface Lattice {
  n: number
  q: number
  sigma: number
}

export const bitsOf = (q: number) => (q - 1).toString(2).length

/** After the key's id. */
export const bodyOf = (stored: { toBytes(): Uint8Array }) => {
  const bytes = stored.toBytes()
  return Buffer.from(bytes.subarray(bodyOffset(bytes) + 16, -4))
}

export class Bits {
  #position = 0
  constructor(readonly bytes: Uint8Array) {}

  read(count: number): number {
    let value = 0
    for (let bit = 0; bit < count; bit++, this.#position++) {
      value += ((this.bytes[this.#position >> 3] >> (this.#position & 7)) & 1) * 2 ** bit
    }
    return value
  }

  many(count: number, bits: number): number[] {
    return Array.from({ length: count }, () => this.read(bits))
  }

  align(): void {
    this.#position = 8 * Math.ceil(this.#position / 8)
  }
}

/** `weights` are those of 0, ±1 and so on. */
export function drawNoise(stream: KeyStream, count: number, weights: number[]): number[] {
  const beyond = (k: number) => 2 * weights.slice(k + 1).reduceRight((x, y) => x + y, 0)
  const tails = weights.map((_, k) => beyond(k) / (weights[0] + beyond(0)))
  return stream.doubleWords(count).map((word) => {
    const size = tails.filter((tail) => Number(word >> 1n) < tail * 2 ** 63).length
    return word & 1n ? 0 - size : size
  })
}

export function secretOf(key: { toBytes(): Uint8Array }, { n, sigma }: Lattice, columns: number) {
  const weights = Array.from({ length: Math.ceil(12 * sigma) }, (_, x) =>
    Math.exp(-(x * x) / 2 / sigma ** 2),
  )
  const all = drawNoise(new KeyStream(bodyOf(key).subarray(1)), n * columns, weights)
  return Array.from({ length: columns }, (_, column) => all.slice(column * n, (column + 1) * n))
}

export function maskRow(seed: Uint8Array, row: number, { n, q }: Omit<Lattice, 'sigma'>): number[] {
  const stream = new KeyStream(seed, BigInt(row))
  const values: number[] = []
  while (values.length < n) {
    const words = q > 2 ** 32 ? stream.doubleWords(n) : Array.from(stream.words(n), BigInt)
    values.push(
      ...words.map((word) => Number(BigInt.asUintN(bitsOf(q), word))).filter((x) => x < q),
    )
  }
  return values.slice(0, n)
}

/** body + <mask, secret> - offset, centred. */
export function errorOf(
  mask: number[],
  body: number,
  secret: number[],
  q: number,
  offset = 0n,
): number {
  const total = secret.reduce(
    (sum, s, i) => sum + BigInt(s) * BigInt(mask[i]),
    BigInt(body) - offset,
  )
  const residue = Number(((total % BigInt(q)) + BigInt(q)) % BigInt(q))
  return residue >= q / 2 ? residue - q : residue
}

export function drum(x: number, kept: number): number {
  if (x < 2 ** kept) return x
  const shift = BigInt(x.toString(2).length - kept)
  return Number(((BigInt(x) >> shift) | 1n) << shift)
}

export function rounded(x: number, dropped: number, q: number): number {
  const multiple = Math.round(x / 2 ** dropped) * 2 ** dropped
  return multiple >= q ? 0 : multiple
}

/** An LP ciphertext's mask and bodies, and the length of their code. */
export function readLp(ciphertext: { toBytes(): Uint8Array }, { n, q }: Lattice) {
  const body = bodyOf(ciphertext)
  const [method, dropped, count] = [body[1], body[2], body.readUInt16LE(3)]
  const bits = new Bits(body.subarray(9))
  const kept = bitsOf(q) - dropped
  const mask = Array.from({ length: n }, () => {
    if (method !== 1) return bits.read(kept) * 2 ** dropped
    for (let shift = dropped; shift > 0; shift--) {
      if (bits.read(1)) return (2 ** (kept - 1) + 2 * bits.read(kept - 2) + 1) * 2 ** shift
    }
    return bits.read(kept)
  })
  return { mask, bodies: bits.many(count, bitsOf(q)), length: body.length - 9 }
}

export const rootMeanSquare = (values: number[]) =>
  Math.sqrt(values.reduce((sum, x) => sum + x * x, 0) / values.length)
