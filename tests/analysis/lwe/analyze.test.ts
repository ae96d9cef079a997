import { analyzeError, resolveScheme, type Scheme } from 'cipherloom/analysis'
import { describe, expect, test } from 'vitest'
import { failure } from '../../support/errors.js'

const LP = resolveScheme('LP')

describe('Lindner-Peikert', () => {
  test.each([
    ['discrete-gaussian', 'exact', 0, '250.94', '0.00498'],
    ['discrete-gaussian', 'drum', 3, '312.92', '0.1112'],
    ['discrete-gaussian', 'drum', 4, '449.22', '2.277'],
    ['discrete-gaussian', 'round', 3, '280.32', '0.0276'],
    ['discrete-gaussian', 'round', 4, '352.14', '0.371'],
    ['rounded-gaussian', 'exact', 0, '252.82', '0.00566'],
    ['rounded-gaussian', 'drum', 3, '314.85', '0.1192'],
    ['rounded-gaussian', 'drum', 4, '451.44', '2.344'],
  ] as const)('%s, %s, %i bits dropped', (kind, method, droppedBits, deviation, percent) => {
    const result = analyzeError({ ...LP, noise: { kind, sigma: 3.33 } }, { method, droppedBits })
    expect(result.method).toBe('convolution')
    expect(result.deviation.toFixed(2)).toBe(deviation)
    expect((100 * result.failureRate).toFixed(percent.split('.')[1].length)).toBe(percent)
    expect(result.encoding.bits).toBe(12 - droppedBits)
  })

  test('DRUM is biased, and saves a quarter', () => {
    const { encoding } = analyzeError({ ...LP, n: 1 }, { method: 'drum', droppedBits: 3 })
    expect(encoding.bias).toBeCloseTo(0.4375, 12)
    expect(encoding.meanSquare).toBeCloseTo(12.3125, 12)
    expect(encoding.saving).toBe(0.25)
  })
})

test.each([
  ['Frodo-Rec', 64, -40.11, -34.11, -40.74],
  ['Frodo-I', 64, -40.11, -34.11, -40.74],
  ['Frodo-II', 256, -38.07, -30.07, -36.55],
] as const)('the failure exponents of %s', (name, entries, entry, key, mismatch) => {
  const { beyondThreshold, messageFailureRate } = analyzeError(name)
  expect(Math.log2(beyondThreshold)).toBeCloseTo(entry, 2)
  expect(Math.log2(entries * beyondThreshold)).toBeCloseTo(key, 2)
  expect(Math.log2(messageFailureRate)).toBeCloseTo(mismatch, 2)
})

test.each([
  ['FrodoKEM-640', -138.7],
  ['FrodoKEM-976', -199.6],
  ['FrodoKEM-1344', -252.5],
] as const)('%s fails at its published rate', (name, exponent) => {
  expect(Math.abs(Math.log2(analyzeError(name).messageFailureRate) - exponent)).toBeLessThan(0.15)
})

test('the deviations of NewHope and of a GSW chain follow their closed forms', () => {
  expect(analyzeError('NewHope-512').deviation).toBeCloseTo(Math.sqrt(2 * 512 * 16 + 4), 9)
  const chain = analyzeError({ ...resolveScheme('GSW'), kind: 'gsw', multiplications: 1024 })
  expect(chain.deviation).toBeCloseTo(3.98 * Math.sqrt((1024 * 1025 * 31) / 2 + 1), 6)
})

test.each([
  ['Frodo-3', /must be one of "LP"/],
  [null, /must be an object/],
  [{ ...LP, n: 1e9 }, /n must be an integer from 1 to 32768/],
  [{ ...LP, sigma: 3 }, /no option "sigma"/],
  [{ ...LP, noise: { kind: 'discrete-gaussian', sigma: 1e6 } }, /noise.sigma/],
  [{ ...LP, noise: { kind: 'table', weights: [0, 0] } }, /deviation of noise.weights/],
  [{ ...LP, noise: { kind: 'table', weights: [1, 2] } }, /must not increase/],
  [{ ...resolveScheme('Frodo-I'), q: 12289 }, /power of two/],
  [{ ...resolveScheme('NewHope'), n: 1000 }, /power of two/],
])('refuses bad scheme %#', (scheme, message) => {
  expect(() => analyzeError(scheme as Scheme)).toThrow(failure('INVALID_ARGUMENT', message))
})

test('refuses approximations that it cannot analyse', () => {
  const invalid = failure('INVALID_ARGUMENT', /droppedBits/)
  expect(() => analyzeError('LP', { method: 'drum', droppedBits: 11 })).toThrow(invalid)
  expect(() => analyzeError('LP', { method: 'round' })).toThrow(invalid)
  expect(() => analyzeError('LP', { method: 'exact', droppedBits: 1 })).toThrow(invalid)
  expect(() =>
    analyzeError({ ...LP, n: 4, q: 2 ** 40 }, { method: 'round', droppedBits: 30 }),
  ).toThrow(failure('LIMIT_EXCEEDED', /too wide/))
})
