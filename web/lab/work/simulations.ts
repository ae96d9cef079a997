// Shares the trials of some simulations among the workers, and adds up what comes back.
import type { Approximation, Simulation } from 'cipherloom/analysis'
import { type Settings, schemeOf } from '../settings.js'
import type { Job } from './job.js'

/** A worker reports, and can take new settings, about this often. */
export const SLICE_MS = 120

/** Gives an array that fills as the job runs, with one simulation for each approximation. */
export function simulateAll(
  job: Job,
  settings: Settings,
  approximations: readonly Approximation[],
  confidence = 0.95,
): readonly (Simulation | undefined)[] {
  const { mode, trials: target } = settings
  const scheme = schemeOf(settings)
  const totals: (Simulation | undefined)[] = approximations.map(() => undefined)
  let merging = Promise.resolve()

  job.sample(async (ask, worker, workers) => {
    const quotas = approximations.map(() => Math.floor((target + worker) / workers))
    // The first round stops at its first batch, to have something to show.
    for (let sliceMs = 0; quotas.some((quota) => quota > 0); sliceMs = SLICE_MS) {
      for (const [at, approximation] of approximations.entries()) {
        if (quotas[at] === 0) continue
        const options = { mode, trials: quotas[at] }
        const part = await ask((tasks) =>
          tasks.simulateFor(sliceMs, scheme, approximation, options),
        )
        quotas[at] -= part.trials
        // Workers take turns, or two would each add to the same old total.
        merging = merging.then(async () => {
          const parts = [part, totals[at]].filter((each) => each !== undefined)
          totals[at] = await ask((tasks) => tasks.mergeSimulations(parts, { confidence }))
        })
        await merging
      }
    }
  })
  return totals
}

export function progressOf(simulations: readonly (Simulation | undefined)[], settings: Settings) {
  const done = simulations.reduce((sum, each) => sum + (each?.trials ?? 0), 0)
  return { done, target: simulations.length * settings.trials, unit: 'trials' }
}
