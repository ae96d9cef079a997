import { statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { resolve } from 'node:path'
import { checkOptions } from '../runtime/arguments.js'
import { CipherloomError } from '../runtime/errors.js'
import type { Service } from '../runtime/service.js'

export interface ServerOptions {
  /** Each is served at `/name`: a compiled service, or the bytes of a `.loom` file. */
  readonly services?: Readonly<Record<string, Service | Uint8Array>> | undefined
  /** A folder to keep studies, mail and documents in. Without it, they are lost when the server stops. */
  readonly data?: string | undefined
  /**
   * Threads that compute. By default one a core, but at most 2, to bound memory. Interactive
   * services get as many again.
   */
  readonly workers?: number | undefined
  /** A folder of pages to serve beside the services. */
  readonly static?: string | undefined
  /** Origins whose pages may call the server, such as `https://example.com`, or `*` for all. */
  readonly cors?: readonly string[] | undefined
  readonly limits?: Partial<ServerLimits> | undefined
  /** Told of the server's own faults, whose details clients don't get. By default they're logged. */
  readonly onError?: ((error: unknown) => void) | undefined
}

export interface ServerLimits {
  /** Temporary disk space for all clients' keys. The least recently used are dropped first. */
  readonly storedKeyBytes: number
  /** Keys that go unused for this long are dropped. */
  readonly sessionIdleMs: number
  /** Ordinary uploads are read only while their total size stays within this. */
  readonly inFlightBytes: number
  /** Longer requests run one at a time, each in a newly started thread. */
  readonly largeRequestBytes: number
  /** How many uploads may wait their turn. More are refused with status 503. */
  readonly queueLength: number
  /** Room for all studies, mail and documents. */
  readonly dataBytes: number
  /** An upload that sends nothing for this long is dropped. */
  readonly uploadStallMs: number
  /** Links to interactive services. More are refused with SERVER_BUSY. */
  readonly openLinks: number
  /** Interactive runs under way. More are refused with SERVER_BUSY. */
  readonly runsAtOnce: number
  /** An interactive run ends if it has to wait this long for its client. */
  readonly runStallMs: number
  /** A link without a run is closed after this long. Its client opens another when it needs one. */
  readonly linkIdleMs: number
}

export interface Settings {
  readonly serviceFiles: ReadonlyMap<string, Uint8Array>
  readonly workers: number
  readonly dataFolder: string | undefined
  readonly staticFolder: string | undefined
  readonly corsOrigins: readonly string[]
  readonly limits: ServerLimits
  readonly onError: (error: unknown) => void
}

const MIB = 2 ** 20
const MAX_DEFAULT_WORKERS = 2
const MAX_WORKERS = 256
const MAX_TIMER_MS = 2 ** 31 - 1

const DEFAULT_LIMITS: ServerLimits = {
  storedKeyBytes: 1024 * MIB,
  sessionIdleMs: 30 * 60_000,
  inFlightBytes: 48 * MIB,
  largeRequestBytes: 16 * MIB,
  queueLength: 64,
  dataBytes: 4096 * MIB,
  uploadStallMs: 30_000,
  openLinks: 64,
  runsAtOnce: 8,
  runStallMs: 60_000,
  linkIdleMs: 5 * 60_000,
}

/** Checks the options and fills in the defaults. */
export function readOptions(options: ServerOptions): Settings {
  checkOptions(
    options,
    ['services', 'data', 'workers', 'static', 'cors', 'limits', 'onError'],
    'createServer',
  )
  const serviceFiles = readServices(options.services ?? {})
  if (options.data !== undefined && (typeof options.data !== 'string' || options.data === ''))
    throw invalid('data must name a folder.')
  const workers = options.workers ?? Math.min(availableParallelism(), MAX_DEFAULT_WORKERS)
  const cors = options.cors ?? []
  if (!Array.isArray(cors)) throw invalid('cors must be an array of origins.')
  return {
    serviceFiles,
    workers: checkInteger('workers', workers, 1, MAX_WORKERS),
    dataFolder: options.data && resolve(options.data),
    staticFolder: options.static === undefined ? undefined : checkFolder(options.static),
    corsOrigins: cors.map(checkOrigin),
    limits: readLimits(options.limits ?? {}, options.data === undefined),
    onError: options.onError ?? console.error,
  }
}

export function checkInteger(name: string, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value
  throw invalid(`${name} must be an integer from ${min} to ${max}, not ${String(value)}.`)
}

function readServices(services: NonNullable<ServerOptions['services']>): Map<string, Uint8Array> {
  if (typeof services !== 'object' || Array.isArray(services)) {
    throw invalid('Name each service, as in createServer({ services: { digits } }).')
  }
  const entries = Object.entries(services)
  return new Map(entries.map(([name, service]) => [checkName(name), toFile(name, service)]))
}

function checkName(name: string): string {
  if (name === 'studies')
    throw invalid('Studies are served at /studies. Give the service another name.')
  if (/^[a-z0-9][\w.-]{0,63}$/i.test(name)) return name
  throw invalid(
    `${JSON.stringify(name)} cannot be a service's name. Use up to 64 ASCII letters, digits, ` +
      'dots, hyphens and underscores, starting with a letter or digit.',
  )
}

function toFile(name: string, service: Service | Uint8Array): Uint8Array {
  // Workers start at any later time, so they get a copy that the caller cannot change.
  if (service instanceof Uint8Array) return new Uint8Array(service)
  if (typeof service?.toBytes === 'function') return service.toBytes()
  throw invalid(`Service ${name} must be the awaited result of compile, or a .loom file's bytes.`)
}

function checkFolder(folder: string): string {
  if (typeof folder === 'string' && statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    return resolve(folder)
  }
  throw invalid(`There is no folder ${JSON.stringify(folder)} to serve static files from.`)
}

function checkOrigin(origin: string): string {
  if (origin === '*') return origin
  const url = URL.canParse(origin) ? new URL(origin) : undefined
  if (url && url.href === `${url.origin}/`) return url.origin
  throw invalid(`${JSON.stringify(origin)} is not an origin. Write it as https://example.com.`)
}

function readLimits(chosen: Partial<ServerLimits>, isInMemory: boolean): ServerLimits {
  const limits = { ...DEFAULT_LIMITS, ...(isInMemory && { dataBytes: 256 * MIB }) }
  for (const [name, value] of Object.entries(chosen)) {
    if (!Object.hasOwn(limits, name)) {
      throw invalid(`There is no limit ${name}. Choose from ${Object.keys(limits).join(', ')}.`)
    }
    if (value === undefined) continue
    const min = name === 'queueLength' ? 0 : 1
    const max = name.endsWith('Ms') ? MAX_TIMER_MS : Number.MAX_SAFE_INTEGER
    limits[name as keyof ServerLimits] = checkInteger(`limits.${name}`, value, min, max)
  }
  return limits
}

function invalid(message: string): CipherloomError {
  return new CipherloomError('INVALID_ARGUMENT', message)
}
