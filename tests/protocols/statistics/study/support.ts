import {
  checkStudy,
  type StudyDefinition,
} from '../../../../ts/protocols/statistics/study/definition.js'
import { resultsOf } from '../../../../ts/protocols/statistics/study/results.js'
import {
  type SheetInput,
  type SheetOptions,
  tally,
} from '../../../../ts/protocols/statistics/study/tally.js'

export const LOSS = { min: -1_000_000, max: 1_000_000, decimals: 2 }

type Sheet = SheetInput | string

const toInput = (sheet: Sheet) => (typeof sheet === 'string' ? Buffer.from(sheet) : sheet)

export async function preview(definition: StudyDefinition, sheet: Sheet, options?: SheetOptions) {
  const study = checkStudy(definition)
  const { cells, notes } = await tally(study, toInput(sheet), options)
  return { ...resultsOf(study, cells, 1), notes: notes.join(' ') }
}

/** What the protocol computes, in the clear. */
export async function pool(definition: StudyDefinition, sheets: readonly Sheet[]) {
  const study = checkStudy(definition)
  const tallies = await Promise.all(sheets.map((sheet) => tally(study, toInput(sheet))))
  const cells = tallies[0].cells.map((_, at) =>
    tallies.reduce((sum, part) => sum + part.cells[at], 0n),
  )
  return { study, tallies, cells, results: resultsOf(study, cells, sheets.length) }
}
