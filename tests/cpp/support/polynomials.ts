// Polynomials modulo x^n + 1 over big integers, from the definitions.
import { big, centre, invertModuloPrime, mod, power, product, range, sum } from './integers.js'

/** Coefficients, the constant one first. */
export type Polynomial = readonly bigint[]

export const add = (x: Polynomial, y: Polynomial) => x.map((value, i) => value + y[i])
export const subtract = (x: Polynomial, y: Polynomial) => x.map((value, i) => value - y[i])
export const scale = (x: Polynomial, factor: bigint) => x.map((value) => value * factor)
export const centred = (x: Polynomial, m: bigint | number) => x.map((value) => centre(value, m))
export const reduced = (x: Polynomial, m: bigint | number) => x.map((value) => mod(value, m))

export function multiply(x: Polynomial, y: Polynomial): bigint[] {
  const n = x.length
  return x.map((_, k) => sum(x.map((value, i) => value * (i <= k ? y[k - i] : -y[n + k - i]))))
}

/** f(x^element). */
export function substitute(f: Polynomial, element: number): bigint[] {
  const n = f.length
  const image = f.map(() => 0n)
  for (const [i, value] of f.entries()) {
    image[(i * element) % n] += (i * element) % (2 * n) < n ? value : -value
  }
  return image
}

export function evaluate(f: Polynomial, point: bigint, prime: number): bigint {
  const p = BigInt(prime)
  return mod(
    f.reduceRight((value, coefficient) => (value * point + coefficient) % p),
    p,
  )
}

/** The primitive 2n-th root of unity that cpp/math/ntt.h specifies. */
export function rootOfUnity(prime: number, degree: number): bigint {
  let nonResidue = 2n
  while (power(nonResidue, (prime - 1) / 2, prime) !== BigInt(prime - 1)) nonResidue++
  return power(nonResidue, (prime - 1) / (2 * degree), prime)
}

/** The power of that root at which a position of a transformed row holds the value. */
export function exponentAt(position: number, degree: number): number {
  const digits = position.toString(2).padStart(Math.log2(degree), '0')
  return 2 * Number.parseInt([...digits].reverse().join(''), 2) + 1
}

function evaluationPoints(prime: number, degree: number): bigint[] {
  const root = rootOfUnity(prime, degree)
  return range(degree).map((position) => power(root, exponentAt(position, degree), prime))
}

/** The transformed rows of f, one for each prime. */
export function toRows(f: Polynomial, primes: readonly number[]): Uint32Array {
  const values = primes.flatMap((prime) => {
    const residues = reduced(f, prime)
    return evaluationPoints(prime, f.length).map((point) => evaluate(residues, point, prime))
  })
  return Uint32Array.from(values, Number)
}

/** Coefficient k is the mean of value / point^k, and 1 / point^k = -point^(n - k). */
function interpolate(values: Polynomial, prime: number): bigint[] {
  const p = BigInt(prime)
  const points = evaluationPoints(prime, values.length)
  let terms = scale(values, -invertModuloPrime(BigInt(values.length), prime))
  const fromTheTop = values.map(() => {
    terms = terms.map((term, i) => (term * points[i]) % p)
    return mod(sum(terms), p)
  })
  return fromTheTop.reverse()
}

/** The centred polynomial with these transformed rows, which must be fully reduced. */
export function fromRows(rows: Uint32Array, primes: readonly number[]): bigint[] {
  const modulus = product(primes)
  const parts = split(rows, primes.length).map((row, i) => {
    if (row.some((value) => value >= primes[i])) throw new Error(`Row ${i} is not reduced`)
    const cofactor = modulus / BigInt(primes[i])
    return scale(
      interpolate(big(row), primes[i]),
      cofactor * invertModuloPrime(cofactor, primes[i]),
    )
  })
  return centred(parts.reduce(add), modulus)
}

/** Copies of `count` equal parts. */
export function split<Words extends Uint8Array | Uint32Array>(
  words: Words,
  count: number,
): Words[] {
  const size = words.length / count
  return range(count).map((i) => words.slice(i * size, (i + 1) * size) as Words)
}

export const join = (parts: readonly Uint32Array[]) =>
  Uint32Array.from(parts.flatMap((part) => [...part]))

/** The centred slots of a plaintext: its values at root^(3^j), and then at root^(-3^j). */
export function slotsOf(plaintext: Polynomial, prime: number): bigint[] {
  const order = 2 * plaintext.length
  const root = rootOfUnity(prime, plaintext.length)
  const exponents = range(plaintext.length / 2).map((j) => Number(power(3n, j, order)))
  return [...exponents, ...exponents.map((exponent) => order - exponent)].map((exponent) =>
    centre(evaluate(plaintext, power(root, exponent, prime), prime), prime),
  )
}
