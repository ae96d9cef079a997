import { stat } from 'node:fs/promises'
import type { Command } from 'commander'
import { counted } from '../../formats/wording.js'
import type { LookupService } from '../../protocols/lookup/index.js'
import { aboutFile, readUserFile } from '../files.js'
import { jsonOption, printNote, printResult } from '../output.js'
import { type Report, withProgress } from '../progress.js'
import { describeTable } from './plan-text.js'
import {
  type BuildOptions,
  chooseOutput,
  describeFile,
  outputOption,
  writeService,
} from './service-file.js'

interface Options extends BuildOptions {
  readonly key: string
  readonly worksheet?: string
}

export function addBuildTable(build: Command): void {
  build
    .command('table')
    .description('make a table that clients can query in private, and print its plan')
    .argument('<file>', 'a CSV, xlsx or ods file with a header')
    .requiredOption('--key <column>', 'the column that clients ask by')
    .option('--worksheet <name>', 'the worksheet of a workbook')
    .addOption(outputOption('file'))
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  cipherloom build table people.csv --key phone')
    .action(buildTable)
}

async function buildTable(path: string, options: Options): Promise<void> {
  const file = await chooseOutput([path], options)
  const { notes, ...result } = await withProgress(async (report) => {
    const { service, notes } = await compileFile(path, options, report)
    return { ...(await writeService(file, service, report)), plan: service.plan, notes }
  })
  notes.forEach(printNote)
  printResult(options, result, () => [
    `${describeFile(result)}: ${counted(result.plan.rows, 'row')}`,
    ...describeTable(result.plan),
  ])
}

async function compileFile(
  path: string,
  options: Options,
  report: Report,
): Promise<{ service: LookupService; notes: readonly string[] }> {
  report('Reading the table', 0)
  const { checkFileSize } = await import('../../formats/input-limits.js')
  const { MOST_FILE_BYTES, readTable } = await import('./table-file.js')
  const { compile } = await import('../../protocols/lookup/index.js')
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
