#!/usr/bin/env node
import type { Option } from 'commander'
import { createCommands } from './commands.js'
import { withFlagNames } from './flag-names.js'
import { printFailure } from './output.js'

let flags: readonly Option[] = []
const program = createCommands().hook('preAction', (_, command) => {
  flags = command.options
})

// A reader such as `head` may stop early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

try {
  await program.parseAsync()
} catch (error) {
  printFailure(withFlagNames(error instanceof Error ? error.message : String(error), flags))
  process.exitCode = 1
}
