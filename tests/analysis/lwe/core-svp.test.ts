import { estimateSecurity } from 'cipherloom/analysis'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'

test.each([
  [{ n: 256, q: 4096, sigma: 3.33, samples: 256 }, 238],
  ['GSW', 321],
  [{ n: 1024, q: 0x7ffe0001, sigma: 10 }, 365],
  ['Frodo-Rec', 492],
  ['Frodo-II', 473],
  ['NewHope', 968],
  [{ n: 2048, q: 2 ** 37, sigma: 4 }, 626],
  [{ n: 2048, q: 2 ** 45, sigma: 4 }, 473],
  [{ n: 2048, q: 2 ** 60, sigma: 4 }, 308],
  [{ n: 8192, q: 2n ** 220n, sigma: 3.2 }, 325],
] as const)('primal block size %#', (problem, blockSize) => {
  expect(estimateSecurity(problem).primal?.blockSize).toBe(blockSize)
})

test("a ternary secret at the HE standard's limit costs 128 bits in its model", () => {
  const { primal } = estimateSecurity({
    n: 2048,
    q: 2 ** 55,
    sigma: 4,
    secretSigma: (2 / 3) ** 0.5,
  })
  expect(0.292 * (primal?.blockSize ?? 0) + 16.4 + 15).toBeCloseTo(128, 0)
})

test.each([
  ['NewHope-512', 383, 112, 101],
  ['NewHope-1024', 881, 257, 233],
  ['NewHope', 962, 281, 255],
] as const)('%s has its published dual attack', (name, blockSize, classical, quantum) => {
  const { dual, classicalBits, quantumBits } = estimateSecurity(name)
  expect(dual?.blockSize).toBe(blockSize)
  expect([classicalBits, quantumBits].map(Math.floor)).toEqual([classical, quantum])
})

// The submission gives the attacker n + 8 equations, and charges β times the sieve's cost.
test.each([
  [640, 2 ** 15, 2.8, 150.8, 149.6],
  [976, 2 ** 16, 2.3, 216.0, 214.5],
  [1344, 2 ** 16, 1.4, 281.6, 279.8],
])('FrodoKEM-%i is within a bit of its published costs', (n, q, sigma, ...published) => {
  const { primal, dual } = estimateSecurity({ n, q, sigma, samples: n + 8 })
  for (const [at, attack] of [primal, dual].entries()) {
    const bits = attack ? attack.classicalBits + Math.log2(attack.blockSize) : 0
    expect(Math.abs(bits - published[at])).toBeLessThan(1)
  }
})

test('refuses an oversized problem', () => {
  expect(() => estimateSecurity({ n: 1e9, q: 4096, sigma: 3 })).toThrow(
    failure('INVALID_ARGUMENT', /n must be/),
  )
})
