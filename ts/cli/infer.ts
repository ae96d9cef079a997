import type { Command } from 'commander'
import { counted } from '../formats/wording.js'
import type { Client, Cost, SetupCost } from '../protocols/inference/index.js'
import { type TokenOptions, tokenOption } from './arguments.js'
import { readUserFiles } from './files.js'
import type { ModelInput } from './model-inputs.js'
import {
  formatBytes,
  formatMs,
  formatNumber,
  jsonOption,
  type OutputOptions,
  printResult,
  type Row,
  table,
} from './output.js'
import { withProgress } from './progress.js'

interface Options extends OutputOptions, TokenOptions {
  readonly invert?: boolean
}

interface Result {
  readonly file: string
  readonly index: number
  /** A tree classifier's label, or the position of a network's largest output, if it has several. */
  readonly class: number | string | null
  readonly output: readonly number[]
  readonly probabilities?: readonly number[]
}

export function addInfer(program: Command): void {
  program
    .command('infer')
    .description('run a served model on inputs that the server never sees')
    .argument('<url>', "the service's address")
    .argument('<files...>', 'PNG, JPEG, JSON, CSV, xlsx, ods or .npy files')
    .option('--invert', 'swap dark and light in images, as MNIST models need for ink on paper')
    .addOption(tokenOption())
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  cipherloom infer http://localhost:8080/digits seven.png')
    .action(infer)
}

async function infer(url: string, paths: string[], options: Options): Promise<void> {
  const files = await readUserFiles(paths)
  const { connect } = await import('../protocols/inference/index.js')
  const { decodeInputs } = await import('./model-inputs.js')
  const client = await withProgress((report) => {
    report('Making and uploading keys', 0)
    return connect(url, { token: options.token })
  })
  try {
    const inputs = await decodeInputs(files, client.plan.input, { invert: options.invert })
    const { outputs, labels, probabilities, cost } = await runAll(client, inputs)
    const results = inputs.map(({ file, index }, at): Result => {
      const output = outputs[at]
      const winner = client.plan.scheme === 'gsw' ? (labels?.[at] ?? null) : classOf(output)
      return { file, index, class: winner, output, probabilities: probabilities?.[at] }
    })
    const { setupCost } = client
    printResult(options, { results, cost, setupCost }, () => [
      ...describeResults(results),
      '',
      ...describeCost(cost, setupCost, client.plan.layers !== undefined),
    ])
  } finally {
    await client.close()
  }
}

function runAll(client: Client, inputs: readonly ModelInput[]) {
  return withProgress(async (report) => {
    const values = inputs.map((input) => input.values)
    const step = `Running ${counted(values.length, 'encrypted input')}`
    report(step, 0)
    // One input always runs packed, even where a batch of one would be allowed.
    const layout = values.length === 1 ? 'packed' : undefined
    return client.runBatch(values, { layout, onProgress: (share) => report(step, share) })
  })
}

function classOf(output: readonly number[]): number | null {
  if (output.length < 2) return null
  return output.reduce((best, score, at) => (score > output[best] ? at : best), 0)
}

function describeResults(results: readonly Result[]): string[] {
  const holdingSeveral = new Set(results.filter(({ index }) => index > 0).map(({ file }) => file))
  return results.flatMap(({ file, index, class: winner, output, probabilities }) => {
    const name = holdingSeveral.has(file) ? `${file}[${index}]` : file
    if (winner === null)
      return [`${name}: ${output.map((value) => formatNumber(value, 6)).join('  ')}`]
    const scores = (probabilities ?? output).map((score) => formatNumber(score, 4)).join('  ')
    return [`${name}: class ${winner}`, `  scores  ${scores}`]
  })
}

function describeCost(cost: Cost, setup: SetupCost, isInteractive: boolean): string[] {
  const keyTimes = `made in ${formatMs(setup.generateMs)}, sent in ${formatMs(setup.uploadMs)}`
  const [up, down] = [
    `${formatBytes(cost.uploadBytes)} up`,
    `${formatBytes(cost.downloadBytes)} down`,
  ]
  const server: Row = ['Server', formatMs(cost.serverMs)]
  // Both sides of an interactive run compute at once, which can hide the whole transfer.
  const waiting = cost.networkMs > 0 ? formatMs(cost.networkMs) : 'no added time'
  const rows: Row[] = isInteractive
    ? [
        ['Client', formatMs(cost.encryptMs + cost.decryptMs)],
        server,
        ['Network', `${waiting}, ${up}, ${down}`],
      ]
    : [
        ['Encrypt', `${formatMs(cost.encryptMs)}, ${up}`],
        server,
        ['Network', formatMs(cost.networkMs)],
        ['Decrypt', `${formatMs(cost.decryptMs)}, ${down}`],
      ]
  return ['Cost', ...table([['Keys', `${formatBytes(setup.keyBytes)}, ${keyTimes}`], ...rows])]
}
