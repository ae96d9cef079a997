import { stat } from 'node:fs/promises'
import { parse } from 'node:path'
import type { Command } from 'commander'
import type { LookupService, Plan } from '../protocols/lookup/index.js'
import { checkNotAnInput, checkWritable, readUserFile, writeUserFile } from './files.js'
import {
  count,
  formatBytes,
  jsonOption,
  type OutputOptions,
  printNote,
  printResult,
  table,
} from './output.js'
import { type Report, withProgress } from './progress.js'
import { aboutFile } from './stats-check.js'

interface Options extends OutputOptions {
  readonly key: string
  readonly worksheet?: string
  readonly output?: string
}

export function addBuildTable(build: Command): void {
  build
    .command('table')
    .description('make a table that clients can query in private, and print its plan')
    .argument('<file>', 'a CSV or xlsx file with a header')
    .requiredOption('--key <column>', 'the column that clients ask by')
    .option('--worksheet <name>', 'the worksheet of an xlsx file')
    .option('-o, --output <file>', "where to write (default: the file's name with .loom, here)")
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  cipherloom build table people.csv --key phone')
    .action(buildTable)
}

async function buildTable(path: string, options: Options): Promise<void> {
  const { output: file = `${parse(path).name}.loom` } = options
  checkNotAnInput(file, [path])
  await checkWritable(file)
  const { plan, bytes, notes } = await withProgress(async (report) => {
    const { service, notes } = await compileFile(path, options, report)
    report('Writing the service', 0.9)
    const bytes = service.toBytes()
    await writeUserFile(file, bytes)
    return { plan: service.plan, bytes: bytes.length, notes }
  })
  for (const note of notes) printNote(note)
  printResult(options, { file, bytes, plan }, () => [
    `Wrote ${file} (${formatBytes(bytes)}): ${count(plan.rows, 'row')}`,
    ...describePlan(plan),
  ])
}

async function compileFile(
  path: string,
  options: Options,
  report: Report,
): Promise<{ service: LookupService; notes: readonly string[] }> {
  report('Reading the table', 0)
  const { checkFileSize } = await import('../formats/input-limits.js')
  const { MOST_FILE_BYTES, readTable } = await import('./table-file.js')
  const { compile } = await import('../protocols/lookup/index.js')
  // Reading says what is wrong with a path, but must not take in a file that is too large.
  const size = (await stat(path).catch(() => undefined))?.size ?? 0
  await aboutFile(path, () => checkFileSize(size, MOST_FILE_BYTES))
  const { bytes } = await readUserFile(path)
  return aboutFile(path, async () => {
    const { key, rows, notes } = await readTable(bytes, options.key, options.worksheet)
    report('Filling the buckets', 0.3)
    return { service: await compile(rows, { key }), notes }
  })
}

function describePlan(plan: Plan): string[] {
  const [up, down] = [plan.uploadBytes, plan.downloadBytes].map(formatBytes)
  return table([
    ['Key', plan.key],
    ['Columns', plan.columns.join(', ')],
    ['Buckets', `${plan.buckets} of ${formatBytes(plan.bucketBytes)}`],
    ['Security', `${plan.securityBits} bits; a reply fails with 2^-${plan.failureBits} at most`],
    ['Keys', `${formatBytes(plan.keyBytes)}, once for each client`],
    ['One query', `${up} up and ${down} down`],
    ['Server learns', plan.serverLearns],
    ['Client learns', plan.clientLearns],
  ])
}
