// Maps a design to the cells of a user's Liberty file.
import { describeType, invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { runYosys } from '../yosys/run.js'
import type { Source } from '../yosys/source.js'

export interface LibertyMapping {
  /** In the library's unit, which is usually a square micrometre. */
  readonly area: number
  /** Of the slowest logic, in `timeUnit`. Wires and the registers' own delays are left out. */
  readonly delay: number
  /** Such as '1ns'. */
  readonly timeUnit: string
  readonly cells: Readonly<Record<string, number>>
}

export interface Library {
  readonly text: string
  readonly timeUnit: string
  readonly unitPicoseconds: number
}

const MOST_CHARACTERS = 64 * 2 ** 20
/** No user's file can have this name, which has no extension. */
const LIBRARY_FILE = 'liberty'
const ABC_SCRIPT = '+strash;dch;&get,-n;&nf;&put;stime'

const unusable = (reason: string, cause?: unknown) =>
  new CipherloomError('INVALID_FILE', `The Liberty file can't be used: ${reason}`, { cause })

export function readLibrary(given: unknown): Library {
  if (typeof given !== 'string')
    throw invalidArgument(`liberty must be the text of a Liberty file, not ${describeType(given)}.`)
  if (given.length > MOST_CHARACTERS)
    throw new CipherloomError('LIMIT_EXCEEDED', 'The Liberty file is over the limit of 64 MiB.')
  const text = given.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  const code = text.replace(/\/\*.*?(\*\/|$)|(?<!\S)\/\/[^\n]*/gs, '')
  if (!/\blibrary\s*\(/.test(code)) throw unusable('it has no library group.')
  if (!/\bcell_(rise|fall)\s*\(/.test(code))
    throw unusable('it has no cell_rise or cell_fall tables.')
  const [, count = '1', unit = 'ns'] = /\btime_unit\s*:\s*"?(\d+)\s*([a-z]+)/.exec(code) ?? []
  const timeUnit = count + unit
  if (!['1ps', '10ps', '100ps', '1ns'].includes(timeUnit))
    throw unusable('its time_unit must be 1ps, 10ps, 100ps or 1ns.')
  return { text, timeUnit, unitPicoseconds: unit === 'ns' ? 1000 : Number(count) }
}

/** The source must be known to synthesize, so that a failure here is the library's. */
export async function mapToLibrary(
  source: Source,
  { text, timeUnit, unitPicoseconds }: Library,
  onStep?: (step: string) => void,
): Promise<LibertyMapping> {
  const commands = [
    `dfflibmap -liberty ${LIBRARY_FILE}`,
    `abc -liberty ${LIBRARY_FILE} -script ${ABC_SCRIPT}`,
    'delete t:$scopeinfo',
    'opt_clean -purge',
    `stat -json -liberty ${LIBRARY_FILE}`,
  ]
  const files = { ...source.files, [LIBRARY_FILE]: text }
  const { log, result } = await runYosys({ ...source, files }, commands, onStep).catch((cause) => {
    if (!(cause instanceof CipherloomError)) throw cause
    const needs = 'it must be well formed, and have a buffer, an inverter and a two-input gate.'
    throw unusable(cause.code === 'INVALID_FILE' ? cause.message : needs, cause)
  })
  const { area = 0, num_cells_by_type: cells } = JSON.parse(result).design
  const unmapped = Object.keys(cells).find((type) => type.startsWith('$'))
  if (unmapped) throw unusable(`none of its cells was matched to ${unmapped}.`)
  // ABC isn't run on a design without logic.
  const picoseconds = Number(/Delay =\s*([\d.]+) ps/.exec(log)?.[1] ?? 0)
  return { area, delay: picoseconds / unitPicoseconds, timeUnit, cells }
}
