// Turns a caller's Verilog and options into Yosys's files and arguments. Every name is checked
// against a pattern, so that none can become a command.
import { checkOptionalFunction, describeType, invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { resolveIncludes } from './includes.js'
import { repairLanes } from './lanes.js'

/** One text, or texts by file name. Files not ending in .v or .sv serve `include and $readmemh. */
export type Verilog = string | Readonly<Record<string, string>>

export interface SourceOptions {
  /** By default, the module with the deepest hierarchy beneath it. */
  readonly top?: string
  /** By default, the input that clocks the registers. */
  readonly clock?: string
  /** Replace those of the top module. */
  readonly parameters?: Readonly<Record<string, number | bigint>>
  /** Called with the name of each step. */
  readonly onStep?: (step: string) => void
}

export const SOURCE_OPTIONS = ['top', 'clock', 'parameters', 'onStep']

export interface Source {
  readonly files: Readonly<Record<string, string>>
  /** The files to read as Verilog. */
  readonly designs: readonly string[]
  readonly top: string | undefined
  /** Such as `.WIDTH(8)`. */
  readonly overrides: readonly string[]
  /** Run while `always` blocks are not yet cells. */
  readonly onProcesses?: readonly string[]
  /** Run first after elaboration. */
  readonly commands: readonly string[]
}

const MOST_CHARACTERS = 8 * 2 ** 20
const IDENTIFIER = /^[A-Za-z_][\w$]*$/
const FILE_NAME = /^\w[\w+-]*(\.[\w+-]+)+$/

export function readSource(verilog: Verilog, options: SourceOptions): Source {
  const { top, clock, parameters = {}, onStep } = options
  checkOptionalFunction(onStep, 'onStep')
  if (clock !== undefined && typeof clock !== 'string')
    throw invalidArgument(`clock must be the name of an input, not ${describeType(clock)}.`)
  const files = checkFiles(typeof verilog === 'string' ? { 'design.sv': verilog } : verilog)
  const designs = Object.keys(files).filter((name) => /\.s?v$/i.test(name))
  if (designs.length === 0) throw invalidArgument('At least one file must end in .v or .sv.')
  if (top !== undefined) checkIdentifier(top, 'top')
  const overrides = entriesOf(parameters, 'parameters').map(
    ([name, value]) => `.${checkIdentifier(name, 'A parameter')}(${literal(name, value)})`,
  )
  return { files: resolveIncludes(files, designs), designs, top, overrides, commands: [] }
}

export function entriesOf(record: unknown, name: string): [string, unknown][] {
  const isRecord = Object.prototype.toString.call(record) === '[object Object]'
  if (isRecord) return Object.entries(record as object)
  throw invalidArgument(`${name} must be an object of named values, not ${describeType(record)}.`)
}

function checkFiles(given: unknown): Record<string, string> {
  let length = 0
  const files = entriesOf(given, 'Verilog that is not a string').map(([name, text]) => {
    if (!FILE_NAME.test(name)) {
      const rule = 'use letters, digits, _, + and -, with an extension and no folder'
      throw invalidArgument(`Rename the file ${JSON.stringify(name)}: ${rule}.`)
    }
    if (typeof text !== 'string')
      throw invalidArgument(`The file ${name} must be a string, not ${describeType(text)}.`)
    length += text.length
    if (length > MOST_CHARACTERS)
      throw new CipherloomError('LIMIT_EXCEEDED', 'The Verilog is over the limit of 8 MiB.')
    return [name, repairLanes(`${text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')}\n`, name)]
  })
  return Object.fromEntries(files)
}

export function checkIdentifier(name: unknown, what: string): string {
  if (typeof name === 'string' && IDENTIFIER.test(name)) return name
  throw invalidArgument(`${what} must be named by a plain Verilog identifier.`)
}

function literal(name: string, value: unknown): string {
  if (typeof value !== 'bigint' && !Number.isSafeInteger(value))
    throw invalidArgument(`The parameter ${name} must be an integer, not ${describeType(value)}.`)
  const integer = BigInt(value as number | bigint)
  const width = Math.max(32, (integer < 0n ? ~integer : integer).toString(2).length + 1)
  return `${width}'sh${BigInt.asUintN(width, integer).toString(16)}`
}
