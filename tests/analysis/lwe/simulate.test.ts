import {
  analyzeError,
  mergeSimulations,
  resolveScheme,
  type Simulation,
  simulateError,
  simulateScaled,
} from 'cipherloom/analysis'
import { describe, expect, test } from 'vitest'
import { failure } from '../../support/errors.js'

const gaussian = (sigma: number) => ({ kind: 'discrete-gaussian', sigma }) as const
const drum = (droppedBits: number) => ({ method: 'drum', droppedBits }) as const
const round = (droppedBits: number) => ({ method: 'round', droppedBits }) as const

function expectWithin(value: number, [low, high]: readonly number[]) {
  expect(value).toBeGreaterThan(low)
  expect(value).toBeLessThan(high)
}

// The benchmark runs ten million of each. Seeds make these runs the same every time.
test.each([
  [undefined, 250.94, 0.0000498],
  [drum(3), 312.92, 0.001112],
  [drum(4), 449.22, 0.02277],
  [round(3), 280.32, 0.000276],
])(
  'a million fast LP trials with %j agree with the convolution',
  async (approximation, deviation, rate) => {
    const run = await simulateError('LP', approximation, {
      trials: 1e6,
      mode: 'fast',
      seed: 1,
      confidence: 0.999,
    })
    expectWithin(deviation, run.deviationInterval)
    expectWithin(rate, run.failureInterval)
    expect(run.deviationInterval[1] / run.deviationInterval[0]).toBeLessThan(1.005)
  },
)

/** Two-sample chi-square over bins that are full enough, in deviations of its own distribution. */
function histogramDistance(a: Simulation, b: Simulation): number {
  let [total, bins] = [0, 0]
  for (let first = 0; first < 200; first += 5) {
    const [x, y] = [a, b].map(({ histogram }) =>
      histogram.counts.subarray(first, first + 5).reduce((p, q) => p + q),
    )
    if (Math.min(x, y) < 10) continue
    total += (x * b.trials - y * a.trials) ** 2 / (a.trials * b.trials * (x + y))
    bins++
  }
  expect(bins).toBeGreaterThan(10)
  return (total - bins) / Math.sqrt(2 * bins)
}

const frodo = {
  kind: 'frodo',
  n: 40,
  q: 1024,
  noise: { kind: 'table', weights: [1570, 990, 248, 24, 1] },
  bitsPerEntry: 3,
  entries: 8,
} as const

describe.each([
  ['LP with DRUM', 'LP', drum(4), 20000],
  ['LP with an odd modulus', { kind: 'lp', n: 75, q: 70001, noise: gaussian(4) }, round(10), 20000],
  ['Frodo by reconciliation', { ...frodo, reconciliation: true }, round(4), 20000],
  ['FrodoKEM', { ...frodo, reconciliation: false }, drum(4), 20000],
  [
    'NewHope',
    { kind: 'newhope', n: 64, q: 769, noise: { kind: 'binomial', k: 8 } },
    drum(3),
    20000,
  ],
  ['fresh GSW', 'GSW', drum(21), 5000],
  [
    'a GSW chain',
    { kind: 'gsw', n: 7, q: 1021, noise: gaussian(5), multiplications: 3 },
    round(2),
    10000,
  ],
  [
    'BFV',
    {
      kind: 'bfv',
      n: 64,
      q: 2 ** 27 - 39,
      noise: gaussian(4),
      plainModulus: 1153,
      weightBound: 576,
    },
    round(11),
    10000,
  ],
] as const)('%s', (_, scheme, approximation, trials) => {
  test('real decryption, the fast mode and the computed distribution agree', async () => {
    const exact = analyzeError(scheme, approximation)
    const options = { seed: 2, confidence: 0.9999 }
    const real = await simulateError(scheme, approximation, { ...options, trials })
    const fast = await simulateError(scheme, approximation, {
      ...options,
      trials: 5 * trials,
      mode: 'fast',
    })
    for (const run of [real, fast]) {
      expectWithin(exact.deviation, run.deviationInterval)
      expectWithin(exact.failureRate, run.failureInterval)
      expect(run.failures).toBeGreaterThan(20)
      expect(run.histogram.counts.reduce((x, y) => x + y, run.histogram.outside)).toBe(run.trials)
    }
    expect(histogramDistance(real, fast)).toBeLessThan(4)
    // Errors on the threshold can fail, and some past it still decode, as NewHope's do up to q/4.
    expectWithin((real.wrongDecryptions ?? 0) / real.failures, [0.05, 1.1])
    expect(fast).not.toHaveProperty('wrongDecryptions')
  })
})

test('real decryption is right when the noise is small', async () => {
  for (const scheme of ['Frodo-II', 'FrodoKEM-640', 'NewHope', 'GSW-DWE', 'BFV'] as const) {
    expect(await simulateError(scheme, undefined, { trials: 40 })).toMatchObject({
      mode: 'real',
      wrongDecryptions: 0,
    })
  }
})

test('sigma-scaled sampling recovers a tail of 2^-40 within its interval', async () => {
  // The error is one discrete Gaussian, whose tail past 42 is summed here.
  const sigma = 5.9462
  const scheme = {
    kind: 'bfv',
    n: 1,
    q: 171,
    noise: gaussian(sigma),
    plainModulus: 2,
    weightBound: 0,
  } as const
  const density = (x: number) =>
    Math.exp(-(x * x) / 2 / sigma ** 2) / sigma / Math.sqrt(2 * Math.PI)
  const tail = 2 * Array.from({ length: 50 }, (_, i) => density(43 + i)).reduce((x, y) => x + y)
  expect(Math.log2(tail)).toBeCloseTo(-40, 0)
  let covered = 0
  for (let seed = 0; seed < 40; seed++) {
    const {
      failureInterval: [low, high],
      samples,
    } = await simulateScaled(scheme, undefined, { seed })
    expect(samples).toHaveLength(21)
    expect(Math.log2(high / low)).toBeLessThan(8)
    covered += Number(low < tail && tail < high)
  }
  expect(covered).toBeGreaterThanOrEqual(35)
})

test('sigma-scaled sampling recovers the failure rate of a whole scheme', async () => {
  const scheme = { ...resolveScheme('LP'), q: 7400 }
  const {
    failureInterval: [low, high],
  } = await simulateScaled(scheme, undefined, { seed: 1 })
  expect(Math.log2(analyzeError(scheme).failureRate)).toBeCloseTo(-40, -0.5)
  expectWithin(analyzeError(scheme).failureRate, [low, high])
})

describe('running', () => {
  const options = { trials: 50000, mode: 'fast' } as const

  test('a seed fixes the result, and runs with different ones add up', async () => {
    const [a, again, b] = await Promise.all(
      [1, 1, 2].map((seed) => simulateError('LP', drum(4), { ...options, seed })),
    )
    expect(again).toEqual(a)
    expect(b.sums).not.toEqual(a.sums)
    const both = mergeSimulations([a, b])
    expect(both).toMatchObject({ trials: 100000, failures: a.failures + b.failures })
    expect(both.deviation).toBeCloseTo(Math.hypot(a.deviation, b.deviation) / Math.SQRT2, 6)
    const other = await simulateError('LP', drum(3), { ...options, trials: 1 })
    expect(() => mergeSimulations([a, other])).toThrow(failure('INVALID_ARGUMENT', /one scheme/))
    for (const broken of [JSON.parse(JSON.stringify(b)), { ...b, sums: undefined }]) {
      for (const list of [
        [a, broken],
        [broken, a],
      ]) {
        expect(() => mergeSimulations(list)).toThrow(failure('INVALID_ARGUMENT', /A simulation's/))
      }
    }
  })

  test('progress comes in batches, and a signal stops the run', async () => {
    const [controller, seen] = [new AbortController(), [] as number[]]
    const onProgress = ({ trials }: Simulation) =>
      seen.push(trials) === 3 && controller.abort('enough')
    await expect(
      simulateError('LP', undefined, {
        ...options,
        trials: 1e12,
        signal: controller.signal,
        onProgress,
      }),
    ).rejects.toBe('enough')
    expect(seen).toEqual([seen[0], 2 * seen[0], 3 * seen[0]])
  })

  test.each([
    ['LP', { trials: 0 }, 'INVALID_ARGUMENT', /trials/],
    ['LP', { trials: 1, seed: -1 }, 'INVALID_ARGUMENT', /seed/],
    ['LP', { trials: 1, mode: 'quick' }, 'INVALID_ARGUMENT', /"real", "fast"/],
    ['LP', { trials: 1, scale: 2 }, 'INVALID_ARGUMENT', /fast/],
    ['LP', { trials: 1, mode: 'fast', scale: 20 }, 'INVALID_ARGUMENT', /sigma times scale/],
    ['NewHope', { trials: 1, mode: 'fast', scale: 2 }, 'INVALID_ARGUMENT', /Gaussian/],
    [
      { ...resolveScheme('GSW'), multiplications: 1024 },
      { trials: 1 },
      'LIMIT_EXCEEDED',
      /fast mode/,
    ],
    [{ ...resolveScheme('LP'), n: 5000 }, { trials: 1 }, 'LIMIT_EXCEEDED', /lower n/],
  ] as const)('%j refuses %j', async (scheme, given, code, text) => {
    await expect(simulateError(scheme as never, undefined, given as never)).rejects.toThrow(
      failure(code, text),
    )
  })

  test('scaled sampling says when it is the wrong tool', async () => {
    await expect(simulateScaled('LP', drum(4))).rejects.toThrow(
      failure('INVALID_ARGUMENT', /often enough/),
    )
    await expect(simulateScaled('GSW')).rejects.toThrow(failure('INVALID_ARGUMENT', /too far/))
  })
})
