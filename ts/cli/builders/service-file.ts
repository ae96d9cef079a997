// Where a `build` command puts its service.
import { parse } from 'node:path'
import { Option } from 'commander'
import { checkNotAnInput, checkWritable, writeUserFile } from '../files.js'
import { formatBytes, type OutputOptions } from '../output.js'
import type { Report } from '../progress.js'

export interface BuildOptions extends OutputOptions {
  readonly output?: string
}

export interface ServiceFile {
  readonly file: string
  readonly bytes: number
}

export function outputOption(source: string): Option {
  return new Option(
    '-o, --output <file>',
    `where to write (default: the ${source}'s name with .loom, here)`,
  )
}

/** The first of `inputs` gives the default name. */
export async function chooseOutput(
  inputs: readonly string[],
  { output }: BuildOptions,
): Promise<string> {
  const file = output ?? `${parse(inputs[0]).name}.loom`
  checkNotAnInput(file, inputs)
  await checkWritable(file)
  return file
}

export async function writeService(
  file: string,
  service: { toBytes(): Uint8Array },
  report: Report,
): Promise<ServiceFile> {
  report('Writing the service', 0.9)
  const bytes = service.toBytes()
  await writeUserFile(file, bytes)
  return { file, bytes: bytes.length }
}

export function describeFile({ file, bytes }: ServiceFile): string {
  return `Wrote ${file} (${formatBytes(bytes)})`
}
