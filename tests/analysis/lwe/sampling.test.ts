import { binomialInterval, fitScaledSampling } from 'cipherloom/analysis'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'

test('binomial intervals match their closed forms and the normal limit', () => {
  const none = binomialInterval({ failures: 0, trials: 1e7 })
  expect(none.failureInterval[0]).toBe(0)
  expect(none.failureInterval[1] / -Math.expm1(Math.log(0.025) / 1e7)).toBeCloseTo(1, 6)
  const one = binomialInterval({ failures: 1, trials: 30 }, { confidence: 0.99 })
  expect((1 - one.failureInterval[0]) ** 30).toBeCloseTo(0.995, 9)
  expect((1 - one.failureInterval[1]) ** 29 * (1 + 29 * one.failureInterval[1])).toBeCloseTo(
    0.005,
    9,
  )
  const half = binomialInterval({ failures: 5e9, trials: 1e10 })
  expect((half.failureInterval[1] - 0.5) / 0.5e-5).toBeCloseTo(1.96, 2)
})

test('scaled sampling recovers a normal tail of 2^-40', () => {
  const threshold = 7.143552 // Pr[|Z| > threshold] = 2^-40
  const random = new Random(1)
  const normal = () =>
    Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next())
  const trials = 50000
  const samples = Array.from({ length: 21 }, (_, at) => {
    const scale = 3 + 0.1 * at
    let failures = 0
    for (let trial = 0; trial < trials; trial++)
      if (Math.abs(scale * normal()) > threshold) failures++
    return { scale, failures, trials }
  })
  const {
    failureInterval: [low, high],
  } = fitScaledSampling(samples)
  expect(Math.log2(low)).toBeLessThan(-40)
  expect(Math.log2(high)).toBeGreaterThan(-40)
  expect(Math.log2(high / low)).toBeLessThan(8)
})

test('refuses counts that say nothing', () => {
  expect(() => binomialInterval({ failures: 3, trials: 2 })).toThrow(
    failure('INVALID_ARGUMENT', /failures must be/),
  )
  const samples = [2, 3, 4].map((scale) => ({ scale, failures: scale - 2, trials: 100 }))
  expect(() => fitScaledSampling(samples)).toThrow(failure('INVALID_ARGUMENT', /three scales/))
})
