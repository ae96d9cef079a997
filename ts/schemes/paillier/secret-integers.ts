// A secret key as other libraries hold it. This runs on BigInt, for import and export alone.
import { powerModulo } from '../../analysis/primes.js'
import { invalidArgument } from '../../runtime/arguments.js'
import { bitLength } from './integers.js'

export interface SecretIntegers {
  readonly n: bigint
  readonly g: bigint
  readonly p: bigint
  readonly q: bigint
  /** lcm(p - 1, q - 1). */
  readonly lambda: bigint
  /** 1 / L(g^lambda mod n^2) mod n. */
  readonly mu: bigint
}

export function secretIntegers(p: bigint, q: bigint, g: bigint): SecretIntegers {
  const n = p * q
  const lambda = ((p - 1n) * (q - 1n)) / euclid(p - 1n, q - 1n).divisor
  const raised = g === n + 1n ? 1n + lambda * n : powerModulo(g, lambda, n * n)
  return { n, g, p, q, lambda, mu: (euclid((raised - 1n) / n, n).coefficient + n) % n }
}

/**
 * Lambda divides (p - 1)(q - 1) = n - (p + q - 1), and is far greater than p + q. So n mod lambda
 * gives the sum of the primes, whose product is n.
 */
export function factorWithLambda(n: bigint, lambda: bigint): [p: bigint, q: bigint] {
  const sum = lambda > 0n ? (n % lambda) + 1n : 0n
  const difference = squareRoot(sum * sum - 4n * n)
  const [p, q] = [(sum + difference) / 2n, (sum - difference) / 2n]
  if (p * q === n) return [p, q]
  throw invalidArgument('lambda must be lcm(p - 1, q - 1) or (p - 1)(q - 1), for n = pq.')
}

/** coefficient * x = divisor (mod y), with |coefficient| <= y. */
function euclid(x: bigint, y: bigint): { divisor: bigint; coefficient: bigint } {
  let [divisor, rest, coefficient, next] = [x, y, 1n, 0n]
  while (rest !== 0n) {
    const quotient = divisor / rest
    ;[divisor, rest] = [rest, divisor - quotient * rest]
    ;[coefficient, next] = [next, coefficient - quotient * next]
  }
  return { divisor, coefficient }
}

/** Rounded down, by Newton's iteration from above; 0 for a negative x. */
function squareRoot(x: bigint): bigint {
  if (x <= 0n) return 0n
  let root = 1n << BigInt(Math.ceil(bitLength(x) / 2))
  while (root * root > x) root = (root + x / root) / 2n
  return root
}
