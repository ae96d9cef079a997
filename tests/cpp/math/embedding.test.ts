import fc from 'fast-check'
import { expect, test } from 'vitest'
import { forAll, rowOf } from '../support/arbitraries.js'
import { inBothBuilds } from '../support/core.js'
import { INT32_MAX, INT32_MIN, range } from '../support/integers.js'
import { toLimbs } from '../support/limbs.js'

function norm(coefficients: number[], limbCount = 1): number {
  return inBothBuilds((core) => {
    const embedding = core.call('embedding_create', coefficients.length)
    const result = core.call(
      'embedding_norm',
      embedding,
      toLimbs(coefficients, limbCount),
      limbCount,
    )
    core.call('destroy', embedding)
    return result
  })
}

/** The angle of the k-th root of x^n + 1, raised to the power i. */
const angle = (k: number, i: number, n: number) => (Math.PI * (((2 * k + 1) * i) % (2 * n))) / n

function magnitudeAt(coefficients: number[], k: number): number {
  const project = (wave: (x: number) => number) =>
    coefficients.reduce((total, c, i) => total + c * wave(angle(k, i, coefficients.length)), 0)
  return Math.hypot(project(Math.cos), project(Math.sin))
}

function expectClose(actual: number, expected: number): void {
  expect(Math.abs(actual - expected)).toBeLessThanOrEqual(1e-11 * expected)
}

test.each([4, 32, 64, 256])('the norm is the peak of a direct transform at degree %i', (n) => {
  forAll(fc.oneof(rowOf(n, -1, 1), rowOf(n, INT32_MIN, INT32_MAX)), 20, (coefficients) => {
    expectClose(norm(coefficients), Math.max(...range(n).map((k) => magnitudeAt(coefficients, k))))
  })
})

test.each([
  [64, range(64)],
  [32768, [0, 1, 12345, 16383, 16384]],
])('a peak at any one root is found at degree %i', (n, roots) => {
  for (const k of roots) {
    const tone = range(n).map((i) => Math.round(INT32_MAX * Math.cos(angle(k, i, n) + 1)))
    expectClose(norm(tone), magnitudeAt(tone, k))
  }
})

test('coefficients may take two limbs', () => {
  forAll(rowOf(32, -(2 ** 52), 2 ** 52), 20, (wide) => {
    expectClose(norm(wide, 2), Math.max(...range(32).map((k) => magnitudeAt(wide, k))))
  })
})

test('zero has norm zero', () => {
  expect(norm(new Array(32).fill(0))).toBe(0)
})
