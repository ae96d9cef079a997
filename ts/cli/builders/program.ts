import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Command } from 'commander'
import type { ProgramService } from '../../protocols/program/types.js'
import { CipherloomError } from '../../runtime/errors.js'
import { readUserFile } from '../files.js'
import { jsonOption, printResult } from '../output.js'
import { withProgress } from '../progress.js'
import { describeProgram } from './plan-text.js'
import {
  type BuildOptions,
  chooseOutput,
  describeFile,
  outputOption,
  writeService,
} from './service-file.js'

export function addBuildProgram(build: Command): void {
  build
    .command('program')
    .description('run a module that compiles a formula, save the service and print its plan')
    .argument('<module>', 'a JavaScript module whose default export is from program.compile')
    .addOption(outputOption('module'))
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  cipherloom build program score.mjs -o score.loom')
    .action(buildProgram)
}

async function buildProgram(modulePath: string, options: BuildOptions): Promise<void> {
  const file = await chooseOutput([modulePath], options)
  // Reading first gives the usual message for a file that isn't there.
  await readUserFile(modulePath)
  const result = await withProgress(async (report) => {
    report('Planning', 0)
    const service = await loadService(modulePath)
    return { ...(await writeService(file, service, report)), plan: service.plan }
  })
  printResult(options, result, () => [describeFile(result), ...describeProgram(result.plan)])
}

async function loadService(path: string): Promise<ProgramService> {
  const service = await (await import(pathToFileURL(resolve(path)).href)).default
  if (service?.plan?.protocol === 'program' && typeof service.toBytes === 'function') return service
  throw new CipherloomError(
    'INVALID_FILE',
    `${path} exports no program. End it with: export default program.compile(inputs, formula)`,
  )
}
