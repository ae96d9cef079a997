import {
  analyzeError,
  boundError,
  innerProductTail,
  mostDroppedBits,
  normTail,
  resolveScheme,
} from 'cipherloom/analysis'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'

const drum = (droppedBits: number) => ({ method: 'drum', droppedBits }) as const

test("the lemmas and Chernoff's norm give the values for LP", () => {
  expect(Math.log2(normTail({ dimension: 512, sigma: 3.33, norm: 94.19 }))).toBeCloseTo(-42.9, 1)
  expect(innerProductTail({ sigma: 3.33, norm: 120.5, threshold: 1024 })).toBeCloseTo(0.0771, 4)
  const { approximationNorm, lindnerPeikert, chernoff } = boundError('LP', drum(3))
  expect(approximationNorm).toBeCloseTo(73.31, 2)
  const norm = lindnerPeikert?.noiseNorm ?? 0
  expect(Math.log2(normTail({ dimension: 512, sigma: 3.33, norm }))).toBeCloseTo(-40, 6)
  expect(chernoff).toBeGreaterThan(0.001112)
  expect(chernoff).toBeLessThan(lindnerPeikert?.probability ?? 0)
})

test('the lemmas give the bounds for a BFV product and a GSW matrix', () => {
  // Rounding away 10 bits leaves errors that are uniform like 10-bit weights.
  const scheme = { ...resolveScheme('BFV'), q: 2 ** 40 }
  const { approximationNorm: norm } = boundError(scheme, { method: 'round', droppedBits: 10 })
  expect(Math.round(norm)).toBe(14343)
  for (const tail of [
    innerProductTail({ sigma: 4, norm, threshold: 4.33e5 }),
    normTail({ dimension: 2048, sigma: 4, norm: 202.5 }),
    normTail({ dimension: 31744, sigma: 3.98, norm: 730.2 }),
  ]) {
    expect(Math.log2(tail)).toBeCloseTo(-40, 0)
  }
})

test.each([
  [19, -65],
  [20, -18],
])(
  'GSW with %i bits dropped lies between the normal tail, 2^%i, and the bound',
  (bits, exponent) => {
    const { normal, chernoff } = boundError('GSW', drum(bits))
    const { failureRate, method } = analyzeError('GSW', drum(bits))
    expect(Math.round(Math.log2(normal))).toBe(exponent)
    expect(method).toBe('saddlepoint')
    expect(failureRate).toBeGreaterThan(normal)
    expect(failureRate).toBeLessThan(chernoff)
    // At z deviations the bound is loose by about z sqrt(2π), and z is below 10.
    expect(chernoff).toBeLessThan(25 * failureRate)
  },
)

test.each([
  ['LP', 'drum', 0.01, 3],
  ['GSW', 'drum', 2 ** -40, 19],
  ['GSW', 'drum', 2 ** -128, 18],
  ['GSW', 'round', 2 ** -128, 19],
] as const)(
  '%s with %s at a rate of %f drops %i bits',
  (name, method, failureRate, droppedBits) => {
    const { approximation, analysis } = mostDroppedBits(name, { method, failureRate })
    expect(approximation).toEqual({ method, droppedBits })
    expect(analysis.messageFailureRate).toBeLessThan(failureRate)
    const further = analyzeError(name, { method, droppedBits: droppedBits + 1 })
    expect(further.messageFailureRate).toBeGreaterThan(failureRate)
  },
)

test('the search refuses a rate that exact decryption misses', () => {
  expect(() => mostDroppedBits('Frodo-II', { method: 'round', failureRate: 2 ** -43 })).toThrow(
    failure('NOISE_BUDGET_EXCEEDED', /no bit is dropped/),
  )
})
