import type { Command } from 'commander'
import { counted } from '../formats/wording.js'
import { type TokenOptions, tokenOption } from './arguments.js'
import {
  formatBytes,
  formatMs,
  jsonOption,
  type OutputOptions,
  printResult,
  table,
} from './output.js'
import { withProgress } from './progress.js'

export function addLookup(program: Command): void {
  program
    .command('lookup')
    .description("fetch a served table's rows by a key that the server never sees")
    .argument('<url>', "the service's address")
    .argument('<key>', 'the key; put -- before one that starts with a hyphen')
    .addOption(tokenOption())
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  cipherloom lookup http://localhost:8080/people +15550100')
    .action(lookUp)
}

async function lookUp(
  url: string,
  key: string,
  options: OutputOptions & TokenOptions,
): Promise<void> {
  const { connect } = await import('../protocols/lookup/index.js')
  const result = await withProgress(async (report) => {
    report('Making and uploading keys', 0)
    const client = await connect(url, { token: options.token })
    try {
      report('Asking', 0.5)
      const { output, cost } = await client.run(key)
      return { rows: output, cost, setupCost: client.setupCost }
    } finally {
      // Before printing, whose time depends on the rows.
      await client.close()
    }
  })
  const { rows, cost, setupCost } = result
  printResult(options, result, () => [
    counted(rows.length, 'row'),
    ...rows.flatMap((row) => ['', ...table(Object.entries(row))]),
    '',
    `Sent ${formatBytes(setupCost.keyBytes)} of keys and a query of ${formatBytes(cost.uploadBytes)}.`,
    `The server took ${formatMs(cost.serverMs)} and returned ${formatBytes(cost.downloadBytes)}.`,
  ])
}
