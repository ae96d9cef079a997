#!/usr/bin/env node
import { createRequire } from 'node:module'
import { Command } from 'commander'
import { addBuildFilter } from './build-filter.js'
import { addBuildModel } from './build-model.js'
import { addBuildProgram } from './build-program.js'
import { addBuildTable } from './build-table.js'
import { addHardware } from './hardware.js'
import { addInfer } from './infer.js'
import { addLookup } from './lookup.js'
import { addMail } from './mail.js'
import { addNoise } from './noise.js'
import { printFailure } from './output.js'
import { addServe } from './serve.js'
import { addStats } from './stats.js'
import { addWorker } from './worker.js'

const { version, description } = createRequire(import.meta.url)('../../package.json')

const program = new Command('cipherloom')
  .description(description)
  .version(version)
  .configureOutput({ outputError: (text) => printFailure(text.replace(/^error: /, '')) })

const build = program.command('build').description('compile a service into a .loom file')
addBuildModel(build)
addBuildProgram(build)
addBuildFilter(build)
addBuildTable(build)
addServe(program)
addWorker(program)
addInfer(program)
addLookup(program)
addStats(program)
addMail(program)
addNoise(program)
addHardware(program)

// A reader such as `head` may stop early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

try {
  await program.parseAsync()
} catch (error) {
  printFailure(error instanceof Error ? error.message : String(error))
  process.exitCode = 1
}
