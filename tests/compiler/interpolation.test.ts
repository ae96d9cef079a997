import { expect, test } from 'vitest'
import { interpolate } from '../../ts/compiler/interpolation.js'
import { Random } from '../support/random.js'

test.each([
  [2, 12_289],
  [37, 65_537],
  [512, 1_073_479_681],
])('the polynomial through %i values modulo %i takes each of them', (length, prime) => {
  const table = Float64Array.from(new Random(length).ints(length, -600, 600))
  const coefficients = interpolate(table, prime)
  expect(Math.max(...coefficients.map(Math.abs))).toBeLessThan(prime / 2)
  table.forEach((value, x) => {
    const at = coefficients.reduceRight((sum, each) => sum * BigInt(x) + BigInt(each), 0n)
    expect((at - BigInt(value)) % BigInt(prime)).toBe(0n)
  })
})
