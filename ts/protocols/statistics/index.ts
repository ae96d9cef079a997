// cipherloom/statistics: totals over several parties' private tables.
import type { Preview } from './party/types.js'
import { checkStudy, type StudyDefinition } from './study/definition.js'
import { resultsOf } from './study/results.js'
import { type SheetInput, type SheetOptions, tally } from './study/tally.js'

export { type CreateOptions, createStudy } from './create.js'
export { join } from './join.js'
export type {
  JoinOptions,
  Participant,
  Preview,
  StateStore,
  Status,
  WaitOptions,
} from './party/types.js'
export { checkStudy, type Study, type StudyDefinition } from './study/definition.js'
export { type Results, resultsToCsv, templateCsv } from './study/results.js'
export type { SheetInput, SheetOptions } from './study/tally.js'

/** Checks a sheet against a study, and gives its own results. Nothing is sent. */
export async function preview(
  definition: StudyDefinition,
  sheet: SheetInput,
  options?: SheetOptions,
): Promise<Preview> {
  const study = checkStudy(definition)
  const { cells, notes } = await tally(study, sheet, options)
  return { results: resultsOf(study, cells, 1), notes }
}
