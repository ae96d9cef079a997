import { expect, test } from 'vitest'
import { analyzeError } from '../../../ts/analysis/lwe/analyze.js'
import { encodingOf } from '../../../ts/analysis/lwe/approximation.js'
import { errorModel } from '../../../ts/analysis/lwe/error-model.js'
import { toPmf } from '../../../ts/analysis/lwe/runs.js'
import { saddlepointMasses } from '../../../ts/analysis/lwe/saddlepoint.js'
import { resolveScheme } from '../../../ts/analysis/lwe/scheme.js'

/** How many equally likely outcomes give each value. */
type Counts = Map<number, bigint>

function combine(a: Counts, b: Counts, operation = (x: number, y: number) => x + y): Counts {
  const counts: Counts = new Map()
  for (const [x, waysX] of a) {
    for (const [y, waysY] of b) {
      const value = operation(x, y)
      counts.set(value, (counts.get(value) ?? 0n) + waysX * waysY)
    }
  }
  return counts
}

/** Encodes and decodes every residue. */
function encodingErrors(method: 'drum' | 'round', q: number, dropped: number): Counts {
  const length = (x: number) => 32 - Math.clz32(x)
  const counts: Counts = new Map()
  for (let x = 0; x < q; x++) {
    const shift = length(x) - (length(q - 1) - dropped)
    const drum = shift > 0 ? ((x >> shift) | 1) << shift : x
    const rounded = Math.min(q, Math.round(x / 2 ** dropped) * 2 ** dropped)
    const error = (method === 'drum' ? drum : rounded) - x
    counts.set(error, (counts.get(error) ?? 0n) + 1n)
  }
  return counts
}

test.each(['drum', 'round'] as const)('%s errors match an enumeration for any q', (method) => {
  for (const q of [64, 65, 97, 120, 127, 3329, 4096]) {
    for (let droppedBits = 1; 2 ** (droppedBits + 1) < q; droppedBits++) {
      const { least, masses } = toPmf(encodingOf({ method, droppedBits }, q).error)
      const counts = Array.from(masses, (mass, at) => [least + at, BigInt(Math.round(mass * q))])
      const found = new Map(counts.filter(([, ways]) => ways > 0) as [number, bigint][])
      expect(found).toEqual(encodingErrors(method, q, droppedBits))
    }
  }
})

test('every probability down to 2^-160 matches big-integer arithmetic', () => {
  const [n, q] = [27, 509]
  const noise: Counts = new Map([1n, 4n, 6n, 4n, 1n].map((ways, at) => [at - 2, ways]))
  const times = (x: number, y: number) => x * y
  const approximated = combine(noise, encodingErrors('drum', q, 2))
  const pair = combine(combine(noise, noise, times), combine(noise, approximated, times))
  let counts = noise
  for (let added = 0; added < n; added++) counts = combine(counts, pair)
  const outcomes = Number([...counts.values()].reduce((a, b) => a + b))

  const { distribution, failureRate } = analyzeError(
    { kind: 'lp', n, q, noise: { kind: 'binomial', k: 2 } },
    { method: 'drum', droppedBits: 2 },
  )
  const compared = [...counts].filter(([, ways]) => Number(ways) / outcomes > 2 ** -160)
  expect(compared.some(([, ways]) => Number(ways) / outcomes < 2 ** -150)).toBe(true)
  for (const [error, ways] of compared) {
    const mass = distribution.masses[error - distribution.least]
    expect((mass * outcomes) / Number(ways)).toBeCloseTo(1, 9)
  }
  const failures = [...counts].filter(([error]) => Math.abs(error) > 127)
  const failing = Number(failures.reduce((total, [, ways]) => total + ways, 0n))
  expect((failureRate * outcomes) / failing).toBeCloseTo(1, 11)
})

test.each([
  [64, 0.05],
  [256, 0.02],
])('at n = %i the saddlepoint is within %f of the convolution, down to 2^-128', (n, tolerance) => {
  const scheme = { ...resolveScheme('LP'), n }
  const approximation = { method: 'drum', droppedBits: 3 } as const
  const exact = analyzeError(scheme, approximation).distribution
  const model = errorModel(scheme, encodingOf(approximation, scheme.q))
  const { step, masses } = saddlepointMasses(model, 2 ** -200)
  const middle = (masses.length - 1) / 2
  let worst = 0
  for (let at = 0; exact.masses[at * step - exact.least] > 2 ** -128; at++) {
    const ratio = masses[middle + at] / exact.masses[at * step - exact.least]
    worst = Math.max(worst, Math.abs(ratio - 1))
  }
  expect(worst).toBeGreaterThan(0)
  expect(worst).toBeLessThan(tolerance)
})
