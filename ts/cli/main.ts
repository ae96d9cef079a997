#!/usr/bin/env node
import { createRequire } from 'node:module'
import { Command } from 'commander'
import { addBuildModel } from './build-model.js'
import { addInfer } from './infer.js'
import { printFailure } from './output.js'
import { addServe } from './serve.js'

const { version, description } = createRequire(import.meta.url)('../../package.json')

const program = new Command('cipherloom')
  .description(description)
  .version(version)
  .configureOutput({ outputError: (text) => printFailure(text.replace(/^error: /, '')) })

addBuildModel(program.command('build').description('compile a service into a .loom file'))
addServe(program)
addInfer(program)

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
