// Schoolbook big-integer arithmetic, which shares nothing with the core.

export const INT32_MIN = -(2 ** 31)
export const INT32_MAX = 2 ** 31 - 1

export const range = (length: number, first = 0) => Array.from({ length }, (_, i) => first + i)
export const big = (values: Iterable<number>) => Array.from(values, BigInt)
export const sum = (values: readonly bigint[]) => values.reduce((x, y) => x + y, 0n)
export const product = (values: readonly number[]) => big(values).reduce((x, y) => x * y, 1n)
export const abs = (x: bigint) => (x < 0n ? -x : x)
export const bitLength = (x: number) => x.toString(2).length

export function largestMagnitude(values: readonly bigint[]): bigint {
  return values.map(abs).toSorted((x, y) => Number(y - x))[0]
}

export function mod(x: bigint, m: bigint | number): bigint {
  const remainder = x % BigInt(m)
  return remainder < 0n ? remainder + BigInt(m) : remainder
}

/** To [-floor(m / 2), floor((m - 1) / 2)]. */
export function centre(x: bigint, m: bigint | number): bigint {
  const half = BigInt(m) / 2n
  return mod(x + half, m) - half
}

/** Halves round up. */
export function divideRounding(x: bigint, divisor: bigint): bigint {
  return (x - centre(x, divisor)) / divisor
}

/** x / y to a double's precision, for any ratio above 2^-900. */
export function ratio(x: bigint, y: bigint): number {
  return Number((x << 960n) / y) / 2 ** 960
}

export function power(base: bigint, exponent: number, m: number): bigint {
  if (exponent === 0) return 1n
  const root = power(base, Math.floor(exponent / 2), m)
  return mod(root * root * (exponent % 2 === 1 ? base : 1n), m)
}

export const invertModuloPrime = (x: bigint, prime: number) => power(x, prime - 2, prime)

/** Miller and Rabin's test, which these bases make exact for all safe integers. */
function isPrime(n: number): boolean {
  const bases = [2, 3, 5, 7, 11, 13, 17, 19, 23]
  if (bases.some((base) => n % base === 0)) return bases.includes(n)
  return bases.every((base) => {
    for (let exponent = n - 1; ; exponent /= 2) {
      const value = power(BigInt(base), exponent, n)
      if (value !== 1n) return exponent < n - 1 && value === BigInt(n - 1)
      if (exponent % 2 === 1) return true
    }
  })
}

function primesFrom(start: number, step: number, count: number): number[] {
  const primes = []
  for (let n = start; primes.length < count; n += step) if (isPrime(n)) primes.push(n)
  return primes
}

/** The largest primes of a bit length that are 1 modulo twice the degree, descending. */
export function largestPrimes(bits: number, degree: number, count = 1): number[] {
  return primesFrom(2 ** bits - 2 * degree + 1, -2 * degree, count)
}

/** The least prime of at least this bit length that is 1 modulo twice the degree. */
export function leastPrime(bits: number, degree: number): number {
  return primesFrom(Math.max(2 ** (bits - 1), 2 * degree) + 1, 2 * degree, 1)[0]
}
