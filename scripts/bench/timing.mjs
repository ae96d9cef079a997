// All times are in milliseconds.
import { median } from './report.mjs'

/** @param {() => unknown} operation */
export function time(operation) {
  const started = performance.now()
  operation()
  return performance.now() - started
}

/** @type {<T>(action: () => T | Promise<T>) => Promise<[result: T, ms: number]>} */
export async function timed(action) {
  const started = performance.now()
  return [await action(), performance.now() - started]
}

/**
 * Each run's median time. They take turns, so that a burst of machine noise falls on all alike.
 * @param {readonly ((round: number) => number | Promise<number>)[]} runs each gives its time
 * @param {number} rounds
 * @param {number} [warmUp] rounds before those, which have negative numbers
 */
export async function mediansInTurn(runs, rounds, warmUp = 0) {
  const samples = runs.map(() => /** @type {number[]} */ ([]))
  for (let round = -warmUp; round < rounds; round++) {
    for (const [at, run] of runs.entries()) samples[at].push(await run(round))
  }
  return samples.map((each) => median(each.slice(warmUp)))
}

/** @type {<Field extends string>(rounds: readonly Record<Field, number>[]) => Record<Field, number>} */
export function mediansByField(rounds) {
  const medians = { ...rounds[0] }
  for (const field in medians) medians[field] = median(rounds.map((round) => round[field]))
  return medians
}

/**
 * What a server says that it spent computing, or 0.
 * @param {Response} response
 */
export const serverMsOf = ({ headers }) =>
  Number(/dur=([\d.]+)/.exec(headers.get('server-timing') ?? '')?.[1] ?? 0)
