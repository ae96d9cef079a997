import { expect, test } from 'vitest'
import { logFactorial, logQuantile, tailFactor } from '../../ts/analysis/noise-tail.js'
import { Random } from '../support/random.js'

test('log factorials match products and the value at one half', () => {
  for (let [k, factorial] = [0, 1]; k < 100; factorial *= ++k) {
    expect(logFactorial(k)).toBeCloseTo(Math.log(factorial), 6)
  }
  expect(logFactorial(0.5)).toBeCloseTo(Math.log(Math.sqrt(Math.PI) / 2), 6)
})

test.each([
  { secretPower: 0, factors: 1, repeats: 0 },
  { secretPower: 2, factors: 3, repeats: 0 },
  { secretPower: 3, factors: 2, repeats: 2 },
])('the quantile of %o bounds a simulation, within a factor of 30 in probability', (shape) => {
  const random = new Random(9)
  const logExponential = () => Math.log(-Math.log(1 - random.next()))
  const [trials, probability] = [400_000, 0.01]
  const quantile = logQuantile(shape, -Math.log(probability))
  let beyond = 0
  for (let trial = 0; trial < trials; trial++) {
    let logProduct = shape.secretPower * logExponential() + (shape.repeats + 1) * logExponential()
    for (let k = 1; k < shape.factors; k++) logProduct += logExponential()
    if (logProduct > quantile) beyond++
  }
  expect(beyond / trials).toBeLessThan(probability)
  expect(beyond / trials).toBeGreaterThan(probability / 30)
})

test('a Gaussian gets about its textbook factor, and each further factor raises it', () => {
  const gaussian = { secretPower: 0, factors: 1, repeats: 0 }
  const factor = tailFactor(gaussian, 8192, 128)
  // 2n * exp(-z^2 / 2) = 2^-128 at z = 14.03.
  expect(factor).toBeGreaterThan(14.03)
  expect(factor).toBeLessThan(14.5)
  expect(tailFactor(gaussian, 8192, 40)).toBeLessThan(9)
  for (const change of [{ secretPower: 1 }, { factors: 2 }, { repeats: 1 }]) {
    expect(tailFactor({ ...gaussian, ...change }, 8192, 128)).toBeGreaterThan(factor)
  }
})
