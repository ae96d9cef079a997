import fc from 'fast-check'
import { largestPrimes, leastPrime } from './integers.js'

/** Checks a property on the same cases in every run. */
export function forAll<Case>(cases: fc.Arbitrary<Case>, runs: number, check: (c: Case) => void) {
  fc.assert(fc.property(cases, check), { seed: 0x10c0, numRuns: runs, endOnFailure: true })
}

export const seeds = fc.uint8Array({ minLength: 32, maxLength: 32 })

export function exactly<Item>(length: number, item: fc.Arbitrary<Item>): fc.Arbitrary<Item[]> {
  return fc.array(item, { minLength: length, maxLength: length })
}

/** Integers from min to max, half of them at or beside an end, the middle or zero. */
export function edgy(min: number, max: number): fc.Arbitrary<number> {
  const edges = [min, max, Math.floor((min + max) / 2), 0]
    .flatMap((edge) => [edge - 1, edge, edge + 1])
    .filter((edge) => edge >= min && edge <= max)
  return fc.oneof(fc.constantFrom(...edges), fc.noBias(fc.integer({ min, max })))
}

/** Rows that mix edges with other values, or that hold only the two ends. */
export function rowOf(length: number, min: number, max: number): fc.Arbitrary<number[]> {
  return fc.oneof(
    { arbitrary: exactly(length, edgy(min, max)), weight: 3 },
    { arbitrary: exactly(length, fc.constantFrom(min, max)), weight: 1 },
  )
}

/** Centred residues of an odd modulus, many of them near zero or near either end. */
export function centredResidues(modulus: bigint, margin = 0n): fc.Arbitrary<bigint> {
  const end = modulus / 2n - margin
  return fc.oneof(
    fc.constantFrom(0n, 1n, -1n, end, -end, end - 1n, 1n - end),
    fc.noBias(fc.bigInt({ min: -end, max: end })),
  )
}

export const ODD_MODULI = [
  ...[3, 5, 17, 255, 65537, 786433, 2 ** 29 + 1, 2 ** 30 - 1],
  ...[27, 28, 29, 30].flatMap((bits) => [leastPrime(bits, 32), ...largestPrimes(bits, 32)]),
  ...largestPrimes(30, 1),
]
export const MODULI = [...ODD_MODULI, 2, 4, 6, 256, 2 ** 29, 2 ** 30 - 2]

export const moduli = fc.oneof(fc.constantFrom(...MODULI), edgy(2, 2 ** 30 - 1))
export const oddModuli = fc.oneof(
  fc.constantFrom(...ODD_MODULI),
  edgy(1, 2 ** 29 - 1).map((half) => 2 * half + 1),
)
