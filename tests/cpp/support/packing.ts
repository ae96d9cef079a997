// The packed form of rows, one bit at a time.
import { bitLength, range } from './integers.js'

const widths = (primes: readonly number[], degree: number) =>
  primes.flatMap((prime) => range(degree).map(() => bitLength(prime)))

export function packedBytes(primes: readonly number[], degree: number): number {
  return widths(primes, degree).reduce((x, y) => x + y) / 8
}

export function pack(rows: Uint32Array, primes: readonly number[]): Uint8Array {
  const degree = rows.length / primes.length
  const bytes = new Uint8Array(packedBytes(primes, degree))
  let position = 0
  for (const [i, width] of widths(primes, degree).entries()) {
    for (let bit = 0; bit < width; bit++, position++) {
      bytes[position >> 3] |= ((rows[i] >> bit) & 1) << (position % 8)
    }
  }
  return bytes
}

export function unpack(bytes: Uint8Array, primes: readonly number[], degree: number): Uint32Array {
  let position = 0
  return Uint32Array.from(widths(primes, degree), (width) => {
    let value = 0
    for (let bit = 0; bit < width; bit++, position++) {
      value |= ((bytes[position >> 3] >> (position % 8)) & 1) << bit
    }
    return value
  })
}
