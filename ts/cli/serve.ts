import { parse } from 'node:path'
import type { Command } from 'commander'
import { CipherloomError } from '../runtime/errors.js'
import { collect, parseWholeNumber } from './arguments.js'
import { readUserFiles } from './files.js'
import { jsonOption, type OutputOptions, printResult, table } from './output.js'
import { withProgress } from './progress.js'

interface Options extends OutputOptions {
  readonly port: number
  readonly host: string
  readonly data?: string
  readonly workers?: number
  readonly static?: string
  readonly cors?: string[]
}

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('host services and studies over HTTP, until interrupted')
    .argument('[files...]', '.loom files; digits.loom is served at /digits')
    .option('--port <port>', 'the port; 0 takes any free one', parseWholeNumber, 8080)
    .option('--host <host>', 'the interface; 0.0.0.0 opens it to other machines', '127.0.0.1')
    .option(
      '--data <folder>',
      'keep studies, mail and documents here; without it, they are lost when the server stops',
    )
    .option('--workers <count>', 'threads (default: one a core, at most 2)', parseWholeNumber)
    .option('--static <folder>', 'also serve the pages in this folder')
    .option('--cors <origin>', 'let pages from this origin call; may be repeated', collect)
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  cipherloom serve digits.loom --port 8080')
    .action(serve)
}

async function serve(paths: string[], options: Options): Promise<void> {
  const files = await readServiceFiles(paths)
  const server = await withProgress(async (report) => {
    report('Loading the services', 0)
    const { createServer } = await import('../server/index.js')
    const { data, workers, static: folder, cors } = options
    return createServer({
      services: Object.fromEntries(files),
      data,
      workers,
      static: folder,
      cors,
    })
  })
  try {
    const url = await server.listen(options.port, options.host)
    const stopped = new Promise((resolve) =>
      process.once('SIGINT', resolve).once('SIGTERM', resolve),
    )
    const services = [...files.keys()].map((name) => [name, `${url}/${name}`] as const)
    printResult(options, { url, services: Object.fromEntries(services) }, () => [
      `Listening on ${url}`,
      ...table([
        ...services,
        [
          'studies',
          options.data ? `kept in ${options.data}` : 'kept in memory; use --data to keep them',
        ],
      ]),
    ])
    await stopped
  } finally {
    await server.close()
  }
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
