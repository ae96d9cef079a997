import { createPrivateKey, X509Certificate } from 'node:crypto'
import { statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { resolve } from 'node:path'
import {
  checkInteger,
  checkOptionalFunction,
  checkOptions,
  describeType,
  invalidArgument,
} from '../runtime/arguments.js'
import type { Service } from '../runtime/service.js'
import { readLimits, type ServerLimits } from './limits.js'
import type { LogEntry } from './monitor.js'
import { Tokens } from './tokens.js'

export interface WorkerOptions {
  /** Each is served at `/name`: a compiled service, or the bytes of a `.loom` file. */
  readonly services?: Readonly<Record<string, Service | Uint8Array>> | undefined
  /** A folder for the SQLite database. Without it or `database`, all is lost when the server stops. */
  readonly data?: string | undefined
  /** A postgres:// address, in place of `data`. */
  readonly database?: string | undefined
  /** A redis:// address. Requests are then computed by the workers that use it too. */
  readonly queue?: string | undefined
  /**
   * Threads that compute. By default one a core, but at most 2, to bound memory. Interactive
   * services get as many again.
   */
  readonly workers?: number | undefined
  readonly limits?: Partial<ServerLimits> | undefined
  /** Told of each request or job. Entries hold no token, id, address or body. */
  readonly log?: ((entry: LogEntry) => void) | undefined
  /** Told of the server's own faults, whose details clients don't get. By default they're logged. */
  readonly onError?: ((error: unknown) => void) | undefined
}

export interface ServerOptions extends WorkerOptions {
  /** The bearer tokens of each service, of `studies` and `metrics`, and under `*` of all others. */
  readonly tokens?: Readonly<Record<string, string | readonly string[]>> | undefined
  /** A certificate chain and its private key, in PEM. The server then speaks HTTPS only. */
  readonly tls?:
    | { readonly cert: string | Uint8Array; readonly key: string | Uint8Array }
    | undefined
  /** How many proxies in front of the server add to X-Forwarded-For. By default none. */
  readonly proxies?: number | undefined
  /** A folder of pages to serve beside the services. */
  readonly static?: string | undefined
  /** Origins whose pages may call the server, such as `https://example.com`, or `*` for all. */
  readonly cors?: readonly string[] | undefined
}

export interface WorkerSettings {
  readonly serviceFiles: ReadonlyMap<string, Uint8Array>
  readonly workers: number
  readonly dataFolder: string | undefined
  readonly databaseUrl: string | undefined
  readonly queueUrl: string | undefined
  readonly limits: ServerLimits
  readonly log: (entry: LogEntry) => void
  readonly onError: (error: unknown) => void
}

export interface Settings extends WorkerSettings {
  readonly tokens: Tokens
  readonly tls: { readonly cert: Buffer; readonly key: Buffer } | undefined
  readonly proxies: number
  readonly staticFolder: string | undefined
  readonly corsOrigins: readonly string[]
}

const MAX_DEFAULT_WORKERS = 2
const MAX_WORKERS = 256
const WORKER_OPTIONS = [
  'services',
  'data',
  'database',
  'queue',
  'workers',
  'limits',
  'log',
  'onError',
]
const OWN_PATHS = ['studies', 'health', 'metrics', 'openapi.json']

/** Checks the options and fills in the defaults. */
export function readOptions(options: ServerOptions): Settings {
  checkOptions(
    options,
    [...WORKER_OPTIONS, 'tokens', 'tls', 'proxies', 'static', 'cors'],
    'createServer',
  )
  const common = readCommon(options)
  const cors = options.cors ?? []
  if (!Array.isArray(cors)) throw invalidArgument('cors must be an array of origins.')
  return {
    ...common,
    tokens: new Tokens(checkRecord(options.tokens ?? {}, 'tokens'), [
      ...common.serviceFiles.keys(),
    ]),
    tls: options.tls === undefined ? undefined : readTls(options.tls),
    proxies: checkInteger(options.proxies ?? 0, 'proxies', 0, 16),
    staticFolder: options.static === undefined ? undefined : checkFolder(options.static),
    corsOrigins: cors.map(checkOrigin),
  }
}

export function readWorkerOptions(options: WorkerOptions): WorkerSettings {
  checkOptions(options, WORKER_OPTIONS, 'createWorker')
  return readCommon(options)
}

function readCommon(options: WorkerOptions): WorkerSettings {
  const { data, database, queue } = options
  if (data !== undefined && (typeof data !== 'string' || data === ''))
    throw invalidArgument('data must name a folder.')
  if (data !== undefined && database !== undefined)
    throw invalidArgument('Give data or database, not both.')
  if (queue !== undefined && data === undefined && database === undefined)
    throw invalidArgument(
      "Workers read clients' keys from the database, so a queue needs database or data.",
    )
  checkOptionalFunction(options.log, 'log')
  checkOptionalFunction(options.onError, 'onError')
  const workers = options.workers ?? Math.min(availableParallelism(), MAX_DEFAULT_WORKERS)
  return {
    serviceFiles: readServices(checkRecord(options.services ?? {}, 'services')),
    workers: checkInteger(workers, 'workers', 1, MAX_WORKERS),
    dataFolder: data && resolve(data),
    databaseUrl: checkAddress(database, 'database', ['postgres', 'postgresql']),
    queueUrl: checkAddress(queue, 'queue', ['redis', 'rediss']),
    limits: readLimits(options.limits),
    log: options.log ?? (() => {}),
    onError: options.onError ?? console.error,
  }
}

/** A promise or a Map has no entries of its own, so it would pass for no tokens or services at all. */
function checkRecord<Given extends object>(given: Given, name: string): Given {
  if (!(given instanceof Promise || given instanceof Map)) return given
  const kind = given instanceof Map ? 'a Map' : describeType(given)
  throw invalidArgument(`${name} must be a plain object, not ${kind}.`)
}

/** The message leaves the address out, since it may hold a password. */
function checkAddress(
  url: string | undefined,
  name: string,
  schemes: string[],
): string | undefined {
  const isValid = (scheme: string) =>
    typeof url === 'string' && url.startsWith(`${scheme}://`) && URL.canParse(url)
  if (url === undefined || schemes.some(isValid)) return url
  throw invalidArgument(`${name} must be an address such as ${schemes[0]}://user:password@host.`)
}

function readTls(tls: NonNullable<ServerOptions['tls']>): Settings['tls'] {
  checkOptions(tls, ['cert', 'key'], 'tls')
  try {
    const pair = { cert: Buffer.from(tls.cert), key: Buffer.from(tls.key) }
    if (new X509Certificate(pair.cert).checkPrivateKey(createPrivateKey(pair.key))) return pair
  } catch {}
  throw invalidArgument(
    "tls needs cert and key: the contents of a certificate's PEM file, and of its key's.",
  )
}

function readServices(services: NonNullable<ServerOptions['services']>): Map<string, Uint8Array> {
  if (typeof services !== 'object' || Array.isArray(services)) {
    throw invalidArgument('Name each service, as in createServer({ services: { digits } }).')
  }
  const entries = Object.entries(services)
  return new Map(entries.map(([name, service]) => [checkName(name), toFile(name, service)]))
}

function checkName(name: string): string {
  if (OWN_PATHS.includes(name))
    throw invalidArgument(`The server uses /${name} itself. Give the service another name.`)
  if (/^[a-z0-9][\w.-]{0,63}$/i.test(name)) return name
  throw invalidArgument(
    `${JSON.stringify(name)} cannot be a service's name. Use up to 64 ASCII letters, digits, ` +
      'dots, hyphens and underscores, starting with a letter or digit.',
  )
}

function toFile(name: string, service: Service | Uint8Array): Uint8Array {
  // Workers start at any later time, so they get a copy that the caller cannot change.
  if (service instanceof Uint8Array) return new Uint8Array(service)
  if (typeof service?.toBytes === 'function') return service.toBytes()
  throw invalidArgument(
    `Service ${name} must be the awaited result of compile, or a .loom file's bytes.`,
  )
}

function checkFolder(folder: string): string {
  if (typeof folder === 'string' && statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    return resolve(folder)
  }
  throw invalidArgument(`There is no folder ${JSON.stringify(folder)} to serve static files from.`)
}

function checkOrigin(origin: string): string {
  if (origin === '*') return origin
  const url = URL.canParse(origin) ? new URL(origin) : undefined
  if (url && url.href === `${url.origin}/`) return url.origin
  throw invalidArgument(
    `${JSON.stringify(origin)} is not an origin. Write it as https://example.com.`,
  )
}
