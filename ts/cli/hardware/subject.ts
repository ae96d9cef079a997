// What the hardware commands work on: one of the package's designs, or a user's files.
import { basename } from 'node:path'
import { parseInteger, readStimulusCsv } from '../../formats/tables/stimulus.js'
import { type Design, designNames, getDesign, type SourceOptions } from '../../hardware/index.js'
import { invalidArgument } from '../../runtime/arguments.js'
import { aboutFile, readText } from '../files.js'

export interface SubjectOptions {
  readonly top?: string
  readonly clock?: string
  readonly parameter?: readonly string[]
  readonly stimulus?: string
  readonly set?: readonly string[]
  readonly seed?: number
  readonly hierarchical?: boolean
}

export interface OwnCircuit {
  readonly files: Record<string, string>
  readonly source: SourceOptions
  /** Inputs with a value for each cycle, and those with one for all. */
  readonly columns: Record<string, bigint[]>
  readonly constants: Record<string, bigint>
}

/** Files after a design's name replace its own files of the same name, or join them. */
export async function readSubject(
  given: readonly string[],
  options: SubjectOptions,
): Promise<Design | OwnCircuit> {
  const name = designNames.find((known) => known === given[0].toLowerCase())
  if (!name && !given[0].includes('.'))
    throw invalidArgument(
      `Give a .v or .sv file, or one of these designs: ${designNames.join(', ')}.`,
    )
  const files = await readFiles(given.slice(name ? 1 : 0))
  const parameters = readAssignments(options.parameter, '--parameter')
  if (name) {
    const misplaced = (['top', 'clock', 'stimulus', 'set', 'hierarchical'] as const).find(
      (flag) => options[flag],
    )
    if (misplaced)
      throw invalidArgument(`--${misplaced} is for your own files; ${name} has its own workload.`)
    const design = getDesign(name)
    const numbers = Object.fromEntries(
      Object.entries(parameters).map(([key, value]) => [key, Number(value)]),
    )
    return {
      ...design,
      files: { ...design.files, ...files },
      parameters: { ...design.parameters, ...numbers },
    }
  }
  if (options.seed !== undefined) throw invalidArgument("--seed is for the package's designs.")
  const columns = options.stimulus === undefined ? {} : await readColumns(options.stimulus)
  const constants = readAssignments(options.set, '--set')
  const twice = Object.keys(constants).find((input) => Object.hasOwn(columns, input))
  if (twice) throw invalidArgument(`${twice} is in both --set and --stimulus.`)
  return {
    files,
    source: { top: options.top, clock: options.clock, parameters },
    columns,
    constants,
  }
}

async function readFiles(paths: readonly string[]): Promise<Record<string, string>> {
  const files = new Map<string, string>()
  for (const path of paths) {
    // Yosys's commands can't hold every name, such as "mac (1).v".
    const name = basename(path).replace(/^\W|[^\w.+-]/g, '_')
    if (files.has(name)) throw invalidArgument(`Two files are called ${name}. Rename one.`)
    files.set(name, await readText(path))
  }
  return Object.fromEntries(files)
}

async function readColumns(path: string): Promise<Record<string, bigint[]>> {
  const text = await readText(path)
  return aboutFile(path, () => readStimulusCsv(text))
}

function readAssignments(texts: readonly string[] = [], flag: string): Record<string, bigint> {
  return Object.fromEntries(
    texts.map((text) => {
      const [, name, digits = ''] = /^(.+)=(.*)$/.exec(text) ?? []
      const value = parseInteger(digits)
      if (value === undefined)
        throw invalidArgument(`${flag} takes a name and an integer, as in WIDTH=16.`)
      return [name, value]
    }),
  )
}
