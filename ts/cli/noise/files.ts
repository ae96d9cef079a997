import { extname } from 'node:path'
import { invalidArgument } from '../../runtime/arguments.js'
import { checkWritable, writeUserFile } from '../files.js'
import type { Study } from './study.js'

export interface FileOptions {
  readonly output?: readonly string[]
  readonly log?: boolean
}

type Format = (study: Study, options: FileOptions) => string | Promise<string>

const FORMATS: Partial<Record<string, Format>> = {
  '.json': ({ report }) => JSON.stringify(report, null, 2),
  '.csv': toCsv,
  '.svg': async (study, { log = false }) => (await import('./plot.js')).plotNoise(study, log),
}

export async function checkOutputs({ output = [], log }: FileOptions): Promise<void> {
  if (log && !output.some((path) => formatOf(path) === FORMATS['.svg'])) {
    throw invalidArgument('--log needs a plot. Ask for one with -o FILE.svg.')
  }
  for (const path of output) {
    formatOf(path)
    await checkWritable(path)
  }
}

export async function writeOutputs(study: Study, options: FileOptions): Promise<void> {
  for (const path of options.output ?? []) {
    const text = await formatOf(path)(study, options)
    await writeUserFile(path, `${text}\n`)
  }
}

function formatOf(path: string): Format {
  const format = FORMATS[extname(path).toLowerCase()]
  if (format) return format
  throw invalidArgument(`Cannot tell the format of ${path}. End its name in .json, .csv or .svg.`)
}

/** Every cell is a number or empty, so none needs quoting. */
function toCsv({ report: { bins, simulated } }: Study): string {
  const rows = bins.map(({ least, greatest, probability, count }) => {
    const frequency = simulated && count !== null ? count / simulated.trials : null
    return [least, greatest, probability, count, frequency].join(',')
  })
  return ['least,greatest,probability,count,frequency', ...rows].join('\n')
}
