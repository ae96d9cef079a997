import { expect } from 'vitest'

/** The root mean square, which is the deviation if the mean is zero as it should be. */
export function deviation(samples: readonly bigint[]): number {
  return Math.sqrt(samples.reduce((total, x) => total + Number(x) ** 2, 0) / samples.length)
}

/** Pearson's test, at a level near 10^-6. Samples are indices into `probabilities`. */
export function expectDistribution(samples: readonly number[], probabilities: readonly number[]) {
  const counts = probabilities.map(() => 0)
  for (const sample of samples) counts[sample]++
  expect(counts.reduce((x, y) => x + y)).toBe(samples.length)
  const chiSquare = counts.reduce((total, count, i) => {
    const expected = samples.length * probabilities[i]
    return total + (count - expected) ** 2 / expected
  }, 0)
  // Wilson and Hilferty: the cube root of chi-square over its degrees of freedom is nearly normal.
  const freedom = counts.length - 1
  const variance = 2 / (9 * freedom)
  expect((Math.cbrt(chiSquare / freedom) - 1 + variance) / Math.sqrt(variance)).toBeLessThan(4.75)
}

export function expectUniform(samples: readonly number[], outcomes: number) {
  expectDistribution(samples, new Array(outcomes).fill(1 / outcomes))
}
