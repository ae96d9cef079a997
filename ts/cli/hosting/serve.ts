import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type Command, Option } from 'commander'
import { invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { ServerOptions } from '../../server/index.js'
import { collect, parseWholeNumber } from '../arguments.js'
import { readText, readUserFile } from '../files.js'
import { printNote, printResult, table } from '../output.js'
import { withProgress } from '../progress.js'
import {
  addHostingOptions,
  closeOnSignal,
  type HostingOptions,
  readHostingOptions,
} from './host.js'

interface Options extends HostingOptions {
  readonly port: number
  readonly host: string
  readonly static?: string
  readonly cors?: string[]
  readonly tokens?: string
  readonly tlsCert?: string
  readonly tlsKey?: string
  readonly proxies?: number
}

export function addServe(program: Command): void {
  const command = program
    .command('serve')
    .description('host services and studies over HTTP, until interrupted')
    .argument('[files...]', '.loom files; digits.loom is served at /digits')
    .option('--port <port>', 'the port; 0 takes any free one', parseWholeNumber, 8080)
    .option('--host <host>', 'the interface; 0.0.0.0 opens it to other machines', '127.0.0.1')
    .option('--static <folder>', 'serve the pages in this folder, in place of the study page')
    .option('--cors <origin>', 'let pages from this origin call; may be repeated', collect)
    .option('--tokens <file>', 'JSON with the bearer tokens of each service, as in {"*": ["..."]}')
    .option('--tls-cert <file>', 'speak HTTPS with this certificate chain, in PEM')
    .option('--tls-key <file>', "the certificate's private key, in PEM")
    .option(
      '--proxies <count>',
      'how many proxies in front add to X-Forwarded-For',
      parseWholeNumber,
    )
    .addOption(
      new Option('--temporary', 'keep nothing after the server stops').conflicts([
        'data',
        'database',
      ]),
    )
  addHostingOptions(command)
    .addHelpText('after', '\nExample:\n  cipherloom serve digits.loom --port 8080')
    .action(serve)
}

async function serve(paths: string[], options: Options): Promise<void> {
  const hosting = await readHostingOptions(paths, options)
  const settings: ServerOptions = {
    ...hosting,
    tokens: options.tokens === undefined ? undefined : await readTokens(options.tokens),
    tls: await readTls(options),
    proxies: options.proxies,
    static: options.static ?? packagedPages(Object.keys(hosting.services ?? {})),
    cors: options.cors,
  }
  const server = await withProgress(async (report) => {
    report('Loading the services', 0)
    return (await import('../../server/index.js')).createServer(settings)
  })
  try {
    const url = await server.listen(options.port, options.host)
    const closed = closeOnSignal(server, options)
    const names = Object.keys(settings.services ?? {})
    const services = names.map((name) => [name, `${url}/${name}`] as const)
    printResult(options, { url, services: Object.fromEntries(services) }, () => [
      `Listening on ${url}`,
      ...table(services),
      `Data is ${describeStorage(settings)}.`,
    ])
    const guardsAny = names.some((name) => Object.hasOwn(settings.tokens ?? {}, name))
    warnIfOpen(options, settings, guardsAny ? names : [...names, 'studies'])
    await closed
  } finally {
    await server.close()
  }
}

/** The folder with the study page, unless a service has the name of one of its parts. */
function packagedPages(services: readonly string[]): string | undefined {
  const folder = fileURLToPath(new URL('../../../pages', import.meta.url))
  const clash = services.find((name) => existsSync(join(folder, name)))
  if (clash === undefined) return folder
  printNote(`The service ${clash} takes an address of the study page, so that is not served.`)
  return undefined
}

function describeStorage({ data, database }: ServerOptions): string {
  if (database) return 'kept in PostgreSQL'
  return data ? `kept in ${data}` : 'lost when the server stops'
}

function warnIfOpen({ host }: Options, { tokens = {} }: ServerOptions, names: string[]): void {
  const open = names.filter((name) => !Object.hasOwn(tokens, name) && !Object.hasOwn(tokens, '*'))
  if (open.length > 0 && !/^(localhost|::1|127\.[\d.]+)$/.test(host))
    printNote(`Anyone who reaches this machine may use ${open.join(', ')}. See --tokens.`)
}

async function readTokens(path: string): Promise<ServerOptions['tokens']> {
  const text = await readText(path)
  try {
    const tokens = JSON.parse(text)
    if (Object.keys(tokens).length > 0) return tokens
  } catch {}
  // The parser's own message would quote the tokens.
  throw new CipherloomError('INVALID_FILE', `${path} must hold JSON, as in {"*": ["TOKEN"]}.`)
}

async function readTls({ tlsCert, tlsKey }: Options): Promise<ServerOptions['tls']> {
  if (tlsCert === undefined && tlsKey === undefined) return undefined
  if (!tlsCert || !tlsKey) throw invalidArgument('Give both --tls-cert and --tls-key.')
  return { cert: (await readUserFile(tlsCert)).bytes, key: (await readUserFile(tlsKey)).bytes }
}
