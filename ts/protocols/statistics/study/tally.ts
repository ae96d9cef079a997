import { checkChoice, checkOptions, invalidArgument, toBytes } from '../../../runtime/arguments.js'
import type { Study } from './types.js'

/** The bytes of a CSV, xlsx or ods file, or one object for each row. */
export type SheetInput = Uint8Array | ArrayBuffer | readonly object[]

export interface SheetOptions {
  /** For files whose numbers, such as 1,234, could be read either way. */
  readonly decimalMark?: '.' | ','
  /** The worksheet of a workbook, where several have the study's columns. */
  readonly worksheet?: string
}

export interface Tally {
  cells: bigint[]
  /** What was left out or filled in. Show these before anything is sent. */
  notes: string[]
}

/** Checks one party's table against the study, and adds it up. */
export async function tally(
  study: Study,
  sheet: SheetInput,
  options: SheetOptions = {},
): Promise<Tally> {
  checkOptions(options, ['decimalMark', 'worksheet'], 'Reading a sheet')
  if (options.decimalMark !== undefined) checkChoice(options.decimalMark, 'decimalMark', ['.', ','])
  if (options.worksheet !== undefined && typeof options.worksheet !== 'string') {
    throw invalidArgument("worksheet must be a worksheet's name.")
  }
  const source = Array.isArray(sheet)
    ? sheet
    : toBytes(sheet, 'A sheet that is not an array of rows')
  // The readers of files are large, and whoever only shows results never needs them.
  if (!study.template)
    return (await import('./reading/table.js')).tallyTable(study, source, options)
  const { tallyAdoption, tallyLosses } = await import('./reading/cis.js')
  if (study.template === 'cis-adoption') return tallyAdoption(source, options)
  return tallyLosses(study, source, options)
}
