// What `serve` and `worker` have in common.
import { parse } from 'node:path'
import { type Command, InvalidArgumentError, Option } from 'commander'
import { CipherloomError } from '../../runtime/errors.js'
import type { CloseOptions, WorkerOptions } from '../../server/index.js'
import { parseLargeWholeNumber, parseWholeNumber } from '../arguments.js'
import { readUserFiles } from '../files.js'
import { jsonOption, type OutputOptions } from '../output.js'

export interface HostingOptions extends OutputOptions {
  readonly data?: string
  readonly database?: string
  readonly queue?: string
  readonly temporary?: boolean
  readonly workers?: number
  readonly limit?: Record<string, number>
  readonly grace: number
  readonly quiet?: boolean
}

const DEFAULT_FOLDER = 'cipherloom-data'

export function addHostingOptions(command: Command): Command {
  return command
    .option('--data <folder>', `the folder of the SQLite database (default: ${DEFAULT_FOLDER})`)
    .addOption(
      new Option('--database <url>', 'keep data in PostgreSQL instead').env('CIPHERLOOM_DATABASE'),
    )
    .addOption(
      new Option('--queue <url>', 'the Redis that joins servers and workers').env(
        'CIPHERLOOM_QUEUE',
      ),
    )
    .option('--workers <count>', 'threads (default: one a core, at most 2)', parseWholeNumber)
    .option(
      '--limit <name=value>',
      'change a limit, as in queueLength=16; may be repeated',
      parseLimit,
    )
    .option(
      '--grace <seconds>',
      'how long work may go on after a signal to stop',
      parseWholeNumber,
      10,
    )
    .option('--quiet', 'log only faults')
    .addOption(jsonOption())
}

export async function readHostingOptions(
  paths: readonly string[],
  options: HostingOptions,
): Promise<WorkerOptions> {
  const { database, queue, workers, limit: limits, quiet, temporary } = options
  return {
    services: Object.fromEntries(await readServiceFiles(paths)),
    data: options.data ?? (database || temporary ? undefined : DEFAULT_FOLDER),
    database,
    queue,
    workers,
    limits,
    log: quiet ? undefined : logLine,
    onError(error) {
      const { message = String(error), stack } = error instanceof Error ? error : {}
      logLine({ time: new Date().toISOString(), event: 'fault', message, stack })
    },
  }
}

/** Resolves after a signal, once `host` has closed. A second signal ends the process at once. */
export async function closeOnSignal(
  host: { close(options: CloseOptions): Promise<void> },
  { grace }: HostingOptions,
): Promise<void> {
  await new Promise<void>((resolve) => {
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop)
      resolve()
    }
    process.on('SIGINT', stop).on('SIGTERM', stop)
    // A log on a full disk, or one whose reader has left, must not end the server.
    process.stderr.on('error', () => {})
  })
  await host.close({ graceMs: 1000 * grace })
}

function logLine(entry: object): void {
  process.stderr.write(`${JSON.stringify(entry)}\n`)
}

function parseLimit(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const [, name, value] = /^(\w+)=(.+)$/.exec(text) ?? []
  if (!name) throw new InvalidArgumentError('Give a name and a number, as in queueLength=16.')
  return { ...earlier, [name]: parseLargeWholeNumber(value) }
}

async function readServiceFiles(paths: readonly string[]): Promise<Map<string, Uint8Array>> {
  const files = new Map<string, Uint8Array>()
  for (const { path, bytes } of await readUserFiles(paths)) {
    const { name, ext } = parse(path)
    if (ext.toLowerCase() === '.onnx') {
      const message = `${path} must be compiled first, with: cipherloom build model`
      throw new CipherloomError('INVALID_ARGUMENT', message)
    }
    if (files.has(name)) {
      const message = `Two files would be served at /${name}. Rename ${path}.`
      throw new CipherloomError('INVALID_ARGUMENT', message)
    }
    files.set(name, bytes)
  }
  return files
}
