import type { Command } from 'commander'
import { invalidArgument } from '../../runtime/arguments.js'
import { printResult } from '../output.js'
import { withProgress } from '../progress.js'
import {
  addHostingOptions,
  closeOnSignal,
  type HostingOptions,
  readHostingOptions,
} from './host.js'

export function addWorker(program: Command): void {
  const command = program
    .command('worker')
    .description('compute the requests of the servers that share a queue, until interrupted')
    .argument('<files...>', "copies of the servers' .loom files, under the same names")
  addHostingOptions(command)
    .addHelpText(
      'after',
      '\nExample:\n  cipherloom worker digits.loom --database postgres://db/loom --queue redis://queue',
    )
    .action(work)
}

async function work(paths: string[], options: HostingOptions): Promise<void> {
  if (!options.data && !options.database)
    throw invalidArgument("Give the servers' --database, or on their machine their --data.")
  const settings = await readHostingOptions(paths, options)
  const worker = await withProgress(async (report) => {
    report('Loading the services', 0)
    return (await import('../../server/index.js')).createWorker(settings)
  })
  const closed = closeOnSignal(worker, options)
  const services = Object.keys(settings.services ?? {})
  printResult(options, { services }, () => [`Taking jobs for ${services.join(', ')}`])
  await closed
}
