import type { Approximation } from 'cipherloom/analysis'
import type { Analysis } from '../../shared/analysis/worker.js'
import { type Settings, schemeOf } from '../settings.js'
import type { Job } from './job.js'

/** Gives an array that fills as the job runs, with one analysis for each approximation. */
export function analyzeAll(job: Job, settings: Settings, approximations: readonly Approximation[]) {
  const analyses: (Analysis | undefined)[] = approximations.map(() => undefined)
  approximations.forEach((approximation, at) => {
    job.compute(
      (tasks) => tasks.analyze(schemeOf(settings), approximation),
      (analysis) => {
        analyses[at] = analysis
      },
    )
  })
  return analyses
}
