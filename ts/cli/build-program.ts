import { parse, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Command } from 'commander'
import type { ProgramService } from '../protocols/program/types.js'
import { CipherloomError } from '../runtime/errors.js'
import { checkNotAnInput, readUserFile, writeUserFile } from './files.js'
import { formatBytes, jsonOption, type OutputOptions, printResult } from './output.js'
import { describeProgram } from './plan-text.js'
import { withProgress } from './progress.js'

interface Options extends OutputOptions {
  readonly output?: string
}

export function addBuildProgram(build: Command): void {
  build
    .command('program')
    .description('run a module that compiles a formula, save the service and print its plan')
    .argument('<module>', 'a JavaScript module whose default export is from program.compile')
    .option('-o, --output <file>', "where to write (default: the module's name with .loom, here)")
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  cipherloom build program score.mjs -o score.loom')
    .action(buildProgram)
}

async function buildProgram(modulePath: string, options: Options): Promise<void> {
  const { output: file = `${parse(modulePath).name}.loom` } = options
  checkNotAnInput(file, [modulePath])
  // Reading first gives the usual message for a file that isn't there.
  await readUserFile(modulePath)
  const { plan, bytes } = await withProgress(async (report) => {
    report('Planning', 0)
    const service = await loadService(modulePath)
    const bytes = service.toBytes()
    await writeUserFile(file, bytes)
    return { plan: service.plan, bytes: bytes.length }
  })
  printResult(options, { file, bytes, plan }, () => [
    `Wrote ${file} (${formatBytes(bytes)})`,
    ...describeProgram(plan),
  ])
}

async function loadService(path: string): Promise<ProgramService> {
  const service = await (await import(pathToFileURL(resolve(path)).href)).default
  if (service?.plan?.protocol === 'program' && typeof service.toBytes === 'function') return service
  throw new CipherloomError(
    'INVALID_FILE',
    `${path} exports no program. End it with: export default program.compile(inputs, formula)`,
  )
}
