import { checkInteger, checkOptions } from '../../runtime/arguments.js'
import { logFactorial } from '../log-factorial.js'
import { checkReal } from './checks.js'
import { bisect } from './numerics.js'

export interface Counts {
  readonly failures: number
  readonly trials: number
}

/** An estimate of a probability, with a two-sided confidence interval. */
export interface RateEstimate {
  readonly failureRate: number
  readonly failureInterval: readonly [low: number, high: number]
}

/** Rounding in the log-factorials grows with the count; here it is under 1% of a tail. */
export const MOST_TRIALS = 1e12
export const DEFAULT_CONFIDENCE = 0.95

export function checkCounts({ failures, trials }: Counts): Counts {
  const checked = checkInteger(trials, 'trials', 1, MOST_TRIALS)
  return { trials: checked, failures: checkInteger(failures, 'failures', 0, checked) }
}

/** The probability that an interval misses on one side. */
export function missRate(options: { confidence?: number }, owner: string): number {
  checkOptions(options, ['confidence'], owner)
  return (1 - checkReal(options.confidence ?? DEFAULT_CONFIDENCE, 'confidence', 0.5, 1 - 1e-15)) / 2
}

/** Clopper and Pearson's interval, which holds for any counts, even with no failure at all. */
export function binomialInterval(
  counts: Counts,
  options: { confidence?: number } = {},
): RateEstimate {
  checkOptions(counts, ['failures', 'trials'], 'binomialInterval')
  const { failures, trials } = checkCounts(counts)
  const miss = missRate(options, 'binomialInterval')
  // Searching the log-odds keeps the precision of rates near 0 and near 1 alike.
  const leastOdds = (count: number) => {
    if (count === 0) return 0
    const observed = Math.log(count / Math.max(0.01, trials - count))
    const isLikely = (logOdds: number) => atLeast(count, trials, Math.exp(logOdds)) >= miss
    return Math.exp(bisect(observed - 80, observed, isLikely))
  }
  const odds = leastOdds(failures)
  return {
    failureRate: failures / trials,
    failureInterval: [odds / (1 + odds), 1 / (1 + leastOdds(trials - failures))],
  }
}

/** Pr[X >= count] for a binomial X whose mean is at most `count`, so that the terms shrink. */
function atLeast(count: number, trials: number, odds: number): number {
  const ways = logFactorial(trials) - logFactorial(count) - logFactorial(trials - count)
  let term = Math.exp(ways - count * Math.log1p(1 / odds) - (trials - count) * Math.log1p(odds))
  let total = 0
  // A subnormal term times a ratio near 1 rounds to itself, so the loop must stop above those.
  for (let value = count; term > total * 1e-13 + 1e-300; value++) {
    total += term
    term *= (odds * (trials - value)) / (value + 1)
  }
  return total
}
