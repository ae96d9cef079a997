// The results of Monte Carlo trials, as plain data that workers can send and anyone can add up.
import { checkArray, checkInteger, invalidArgument } from '../../runtime/arguments.js'
import { binomialInterval, missRate } from './binomial.js'
import { checkObject } from './checks.js'
import { normalQuantile } from './numerics.js'

/** `counts[i]` counts the `width` integer errors from `least + i * width` up. */
export interface Histogram {
  readonly least: number
  readonly width: number
  readonly counts: Float64Array
  readonly outside: number
}

export interface Tally {
  readonly mode: 'real' | 'fast'
  readonly trials: number
  /** As `analyzeError` defines them: for Frodo wrong entries, otherwise errors past the threshold. */
  readonly failures: number
  /** In the real mode: values that decoding got wrong. NewHope's are of one coefficient alone. */
  readonly wrongDecryptions?: number
  readonly histogram: Histogram
  /** Of the errors' powers. */
  readonly sums: { readonly first: number; readonly second: number; readonly fourth: number }
}

export interface Simulation extends Tally {
  readonly confidence: number
  readonly failureRate: number
  /** Clopper and Pearson's. */
  readonly failureInterval: readonly [number, number]
  /** The root mean square, since the true mean is zero. */
  readonly deviation: number
  /** By the central limit theorem, so it needs some hundreds of trials. */
  readonly deviationInterval: readonly [number, number]
}

export function summarize(tally: Tally, confidence: number): Simulation {
  const { trials, failures, sums } = tally
  const { failureRate, failureInterval } = binomialInterval({ failures, trials }, { confidence })
  const variance = sums.second / trials
  const spread = Math.sqrt(Math.max(0, sums.fourth / trials - variance ** 2) / trials)
  const margin = spread * normalQuantile((1 - confidence) / 2)
  return {
    ...tally,
    confidence,
    failureRate,
    failureInterval,
    deviation: Math.sqrt(variance),
    deviationInterval: [Math.sqrt(Math.max(0, variance - margin)), Math.sqrt(variance + margin)],
  }
}

export function addTallies(a: Tally, b: Tally): Tally {
  const { least, width, counts, outside } = a.histogram
  const other = b.histogram
  if (a.mode !== b.mode || least !== other.least || width !== other.width) {
    throw invalidArgument('Only simulations of one scheme, approximation and mode can be merged.')
  }
  return {
    mode: a.mode,
    trials: a.trials + b.trials,
    failures: a.failures + b.failures,
    ...(a.mode === 'real' && {
      wrongDecryptions: (a.wrongDecryptions ?? 0) + (b.wrongDecryptions ?? 0),
    }),
    histogram: {
      least,
      width,
      counts: counts.map((count, bin) => count + other.counts[bin]),
      outside: outside + other.outside,
    },
    sums: {
      first: a.sums.first + b.sums.first,
      second: a.sums.second + b.sums.second,
      fourth: a.sums.fourth + b.sums.fourth,
    },
  }
}

/** Adds up simulations of one scheme that ran with different seeds, such as one in each worker. */
export function mergeSimulations(
  simulations: readonly Simulation[],
  options: { confidence?: number } = {},
): Simulation {
  missRate(options, 'mergeSimulations')
  checkInteger(checkArray(simulations, 'simulations').length, 'The number of simulations', 1, 1e6)
  for (const simulation of simulations) {
    checkObject(simulation?.histogram, "A simulation's histogram")
    // JSON turns a typed array into a plain object.
    checkArray(simulation.histogram.counts, "A simulation's histogram.counts")
    checkObject(simulation.sums, "A simulation's sums")
  }
  const tallies: readonly Tally[] = simulations
  return summarize(tallies.reduce(addTallies), options.confidence ?? simulations[0].confidence)
}
