import { expect, test } from 'vitest'
import { logFactorial } from '../../ts/analysis/log-factorial.js'
import {
  coefficientMoments,
  envelopeMoments,
  logTruncatedMoment,
} from '../../ts/analysis/noise-moments.js'
import { Random } from '../support/random.js'
import { integrate, sampleCoefficients, sampleRoot, shapeOf } from './support.js'

test('log factorials match products and the value at one half', () => {
  for (let [k, factorial] = [0, 1]; k < 100; factorial *= ++k) {
    expect(logFactorial(k)).toBeCloseTo(Math.log(factorial), 11)
  }
  expect(logFactorial(0.5)).toBeCloseTo(Math.log(Math.sqrt(Math.PI) / 2), 11)
})

test.each([0, 1, 2.5, 9, 40, 200])(
  'the truncated moment of order %d matches its integral',
  (power) => {
    for (const peak of [3, 10.7]) {
      const integral = integrate((s) => s ** power * Math.exp(-s), 0, peak, 100_000)
      expect(logTruncatedMoment(power, peak)).toBeCloseTo(
        Math.log(integral / (1 - Math.exp(-peak))),
        5,
      )
    }
  },
)

test('with one Gaussian factor, a coefficient has the moments of a Gaussian', () => {
  const moments = coefficientMoments(shapeOf(0, 1, 0), 2048)
  for (let [order, expected] = [2, 0]; order <= 400; order += 2) {
    expected += Math.log(order - 1)
    expect(moments(order)).toBeCloseTo(expected, 4)
  }
})

test("with two, a coefficient's variance is a mean of n/2 exponentials, with a gamma law", () => {
  const moments = coefficientMoments(shapeOf(0, 2, 0), 2048)
  for (let [order, expected] = [2, 0]; order <= 400; order += 2) {
    expected += Math.log((order - 1) * (1 + (order / 2 - 1) / 1024))
    expect(moments(order)).toBeCloseTo(expected, 4)
  }
})

test('with powers of the secret, the moments match a simulation', () => {
  const [shape, degree, trials] = [shapeOf(2, 1, 1), 16, 200_000]
  const random = new Random(4)
  let [ofCoefficient, ofEnvelope] = [0, 0]
  for (let trial = 0; trial < trials; trial++) {
    ofCoefficient += sampleCoefficients(shape, degree, random)[3] ** 4 / trials
    let envelope = 0
    for (let root = 0; root < degree / 2; root++) {
      envelope += 2 * Math.sqrt(sampleRoot(shape, degree, random) / degree)
    }
    ofEnvelope += envelope ** 4 / trials
  }
  expect(coefficientMoments(shape, degree)(4)).toBeCloseTo(Math.log(ofCoefficient), 1)
  // Taking E[sqrt(X)] as sqrt(E[X]) is the envelope's only slack.
  const slack = envelopeMoments(shape, degree)(4) - Math.log(ofEnvelope)
  expect(slack).toBeGreaterThan(0)
  expect(slack).toBeLessThan(1.5)
})
