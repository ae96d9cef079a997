// Any function on 0, 1, ..., k - 1 is a polynomial of degree below k, modulo each prime above k.
import { centredResidue, powerModulo } from '../analysis/primes.js'

/** The difference of two 8-bit integers has 511 values. Every slot prime is larger. */
export const MAX_TABLE = 512

/** Names a coefficient as one number, since its value depends on the plaintext modulus. */
export function coefficientName(table: number, power: number): number {
  return table * MAX_TABLE + power
}

export function coefficientNamed(name: number): { table: number; power: number } {
  return { table: Math.floor(name / MAX_TABLE), power: name % MAX_TABLE }
}

/** The centred coefficients, constant first, by Newton's forward differences. */
export function interpolate(table: Float64Array, prime: number): number[] {
  const modulus = BigInt(prime)
  const divided = Array.from(table, (value) => BigInt(value) % modulus)
  for (let order = 1; order < divided.length; order++) {
    const inverse = powerModulo(BigInt(order), modulus - 2n, modulus)
    for (let i = divided.length - 1; i >= order; i--) {
      divided[i] = ((divided[i] - divided[i - 1]) * inverse) % modulus
    }
  }
  // Horner's rule on Newton's form: p = d + (x - node) * p. No product passes 2^39.
  const coefficients = new Array<number>(table.length).fill(0)
  for (let node = table.length - 1; node >= 0; node--) {
    for (let power = table.length - 1; power >= 0; power--) {
      const shifted = power > 0 ? coefficients[power - 1] : Number(divided[node])
      coefficients[power] = (shifted - node * coefficients[power]) % prime
    }
  }
  return coefficients.map((coefficient) => centredResidue(coefficient, prime))
}
