import { expect, test } from 'vitest'
import { logQuantile, tailFactor } from '../../ts/analysis/noise-tail.js'
import { Random } from '../support/random.js'
import { integrate, peakAt, sampleCoefficients, sampleRoot, shapeOf } from './support.js'

const SHAPES = [shapeOf(0, 1, 0), shapeOf(2, 3, 0), shapeOf(3, 2, 3), shapeOf(6, 6, 1)]

test.each(SHAPES)(
  "a root's quantile for %o bounds a simulation, within a factor of 30 in probability",
  (shape) => {
    const random = new Random(9)
    const [degree, trials, probability] = [2048, 400_000, 0.01]
    const quantile = Math.exp(logQuantile(shape, degree, -Math.log(probability)))
    let beyond = 0
    for (let trial = 0; trial < trials; trial++) {
      if (sampleRoot(shape, degree, random) > quantile) beyond++
    }
    expect(beyond / trials).toBeLessThan(probability)
    expect(beyond / trials).toBeGreaterThan(probability / 30)
  },
)

test.each(SHAPES)(
  'the largest coefficient of %o passes its bound as rarely as promised',
  (shape) => {
    const random = new Random(2)
    const [degree, trials, failureBits] = [32, 40_000, 6]
    const largest = Float64Array.from({ length: trials }, () =>
      Math.max(...sampleCoefficients(shape, degree, random).map(Math.abs)),
    ).sort()
    const quantile = largest[trials * (1 - 2 ** -failureBits)]
    const factor = tailFactor(shape, degree, failureBits)
    expect(factor).toBeGreaterThan(quantile)
    // So mild a probability is where Markov's inequality is at its loosest.
    expect(factor).toBeLessThan(quantile * (1.3 + shape.secretPower))
  },
)

test.each([3, 6, 10])(
  'at 2^-128, the bound after %d products by one operand is within half a bit of the best',
  (depth) => {
    const degree = 16384
    /** How rarely some root alone gives a coefficient this large, in bits. */
    const rarity = (factor: number): number => {
      const limit = (degree / 4) * factor ** 2
      // X = (secret * mask)^depth * error, and the error's tail is exponential.
      const given = (secret: number) =>
        integrate((mask) => Math.exp(-mask - limit / (secret * mask) ** depth), 0, 200, 1000)
      const atOneRoot = integrate(
        (secret) => Math.exp(-secret) * given(secret),
        0,
        peakAt(degree),
        1000,
      )
      return -Math.log2((degree / 2) * atOneRoot)
    }
    const factor = tailFactor(shapeOf(depth, 1, depth), degree, 128)
    expect(rarity(factor)).toBeGreaterThan(128)
    expect(rarity(factor / Math.SQRT2)).toBeLessThan(128)
  },
)

test('a Gaussian gets about its textbook factor, and each further factor raises it', () => {
  const gaussian = shapeOf(0, 1, 0)
  const factor = tailFactor(gaussian, 8192, 128)
  // n * P(|Z| > z) = 2^-128 at z = 13.78.
  expect(factor).toBeGreaterThan(13.78)
  expect(factor).toBeLessThan(14.1)
  for (const change of [{ secretPower: 1 }, { factors: 2 }, { repeats: 1 }]) {
    expect(tailFactor({ ...gaussian, ...change }, 8192, 128)).toBeGreaterThan(factor)
  }
})

test("the least factor is above 8, which a plaintext's rounding error relies on", () => {
  expect(tailFactor(shapeOf(0, 1, 0), 2048, 40)).toBeGreaterThan(8)
})

test('raising any count of a shape never lowers its bound, so merged terms stay covered', () => {
  for (let k = 0; k < 6; k++) {
    for (let g = 1; g < 6; g++) {
      for (let r = 0; r < 4; r++) {
        const factor = tailFactor(shapeOf(k, g, r), 4096, 130)
        for (const larger of [shapeOf(k + 1, g, r), shapeOf(k, g + 1, r), shapeOf(k, g, r + 1)]) {
          expect(tailFactor(larger, 4096, 130)).toBeGreaterThan(factor)
        }
      }
    }
  }
})
