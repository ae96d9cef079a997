import { invalidArgument } from '../../../runtime/arguments.js'
import { accumulator } from './accumulate.js'
import { toUnits } from './decimal.js'
import { Layout } from './layout.js'
import type { Study } from './types.js'

/** The bytes of a CSV or xlsx file, or one object for each row. */
export type SheetInput = Uint8Array | ArrayBuffer | readonly Readonly<Record<string, unknown>>[]

export interface TallyOptions {
  /** For files whose numbers, such as 1,234, could be read either way. */
  readonly decimalMark?: '.' | ','
  /** The worksheet of an xlsx file. */
  readonly worksheet?: string
}

export interface Tally {
  cells: bigint[]
  notes: string[]
}

/** Checks one party's table and adds it up. */
export async function tally(
  study: Study,
  sheet: SheetInput,
  _options: TallyOptions = {},
): Promise<Tally> {
  if (study.template) throw invalidArgument('Ready studies take no sheets yet.')
  const { default: Papa } = await import('papaparse')
  const rows: readonly Record<string, unknown>[] = Array.isArray(sheet)
    ? sheet
    : Papa.parse<Record<string, unknown>>(new TextDecoder().decode(sheet as Uint8Array), {
        header: true,
        delimiter: ',',
        skipEmptyLines: true,
      }).data
  const layout = new Layout(study)
  const cells = layout.bounds.map(() => 0n)
  const add = accumulator(layout, cells)
  rows.forEach((row, index) => {
    add(
      study.columns.map(({ name, type }) => {
        const { labels, decimals, min, max } = layout.field(name)
        const text = String(row[name])
        const value = type === 'number' ? toUnits(text, decimals) : BigInt(labels.indexOf(text))
        if (value !== undefined && value >= min && value <= max) return value - min
        throw invalidArgument(`Row ${index + 1} has no valid "${name}".`)
      }),
    )
  })
  return { cells, notes: [] }
}
