import { createRequire } from 'node:module'
import { Command } from 'commander'
import { addBuild } from './builders/index.js'
import { addHardware } from './hardware/index.js'
import { addServe } from './hosting/serve.js'
import { addWorker } from './hosting/worker.js'
import { addInfer } from './infer.js'
import { addLookup } from './lookup.js'
import { addMail } from './mail.js'
import { addNoise } from './noise/index.js'
import { printFailure } from './output.js'
import { addStats } from './stats/index.js'

const COMMANDS = [
  addBuild,
  addServe,
  addWorker,
  addInfer,
  addLookup,
  addStats,
  addMail,
  addNoise,
  addHardware,
]

export function createCommands(): Command {
  const { version, description } = createRequire(import.meta.url)('../../package.json')
  const program = new Command('cipherloom')
    .description(description)
    .version(version)
    .configureOutput({ outputError: (text) => printFailure(text.replace(/^error: /, '')) })
  for (const add of COMMANDS) add(program)
  return program
}
