// Lays out the application in ./app, and says what it must print.
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { afterAll, inject } from 'vitest'
import { smallRelu } from '../../server/small-model.js'
import { startNode } from '../../support/processes.js'

export interface Entry {
  /** Its name in the object that the jobs are given. */
  readonly name: string
  readonly specifier: string
  /** From the package's folder. */
  readonly file: string
}

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'))

export const ENTRIES: Entry[] = Object.keys(exports)
  .filter((subpath) => subpath !== './package.json')
  .map((subpath) => ({
    name: subpath.slice(2) || 'root',
    specifier: `cipherloom${subpath.slice(1)}`,
    file: exports[subpath].default,
  }))

export const BROWSER_ENTRIES = ENTRIES.filter(({ name }) => name !== 'server')

export const RESULTS = {
  sum: 5,
  refusal: 'OUT_OF_RANGE',
  compiled: 800_000,
  score: 20,
  relu: '1.0,0.0',
  rows: [{ phone: '2', name: 'Ben' }],
}

/** Of the jobs that need other packages. */
const READER_RESULTS = {
  mail: ['Lunch', 'noon'],
  totals: { loss: '3.75' },
  model: '1.0,0.0',
  circuit: 'UNSUPPORTED_PLATFORM',
}

/** The names that each entry point exports in the checkout. */
export async function namesOf(entries: readonly Entry[]): Promise<Record<string, string[]>> {
  const names: Record<string, string[]> = {}
  for (const { name, file } of entries) {
    names[name] = Object.keys(await import(join(process.cwd(), file))).sort()
  }
  return names
}

/** What the jobs give when the application has these entry points, and other packages too. */
export async function resultsWith(entries: readonly Entry[]): Promise<object> {
  return { ...RESULTS, ...READER_RESULTS, names: await namesOf(entries) }
}

/** For an application in a folder beside node_modules. */
export function withoutBundler(entry: Entry): Entry {
  return { ...entry, specifier: posix.join('../node_modules/cipherloom', entry.file) }
}

/** A module that exports each entry point under its name. */
function libraryOf(entries: readonly Entry[]): string {
  return entries.map(({ name, specifier }) => `export * as ${name} from '${specifier}'\n`).join('')
}

export function layOut(folder: string, entries: readonly Entry[]): string {
  cpSync('tests/package/matrix/app', folder, { recursive: true })
  writeFileSync(join(folder, 'library.js'), libraryOf(entries))
  writeFileSync(join(folder, 'relu.js'), `export default Uint8Array.from([${smallRelu}])\n`)
  return folder
}

/** Runs the installed package's server in a process of its own for a file's tests. Gives its URL. */
export async function useServices(): Promise<string> {
  const cwd = layOut(join(inject('project'), 'services'), ENTRIES)
  const { line, stop } = await startNode(['serve.js'], /^http/, { cwd })
  afterAll(stop)
  return line
}
