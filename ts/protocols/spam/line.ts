// A sender's or a recipient's line to a filtering service, as docs/server.md describes it.
import { checkFlag } from '../../runtime/arguments.js'
import { checkReachOptions, type ReachOptions } from '../../runtime/connect-options.js'
import type { Core } from '../../runtime/core.js'
import { loadCore } from '../../runtime/load-core.js'
import { parseServiceUrl, type Send, senderTo, withSignal } from '../../runtime/transport.js'
import { type Manifest, readManifest } from './manifest.js'

export interface ConnectOptions extends ReachOptions {
  /** Accepts a service with 1024-bit Paillier keys. */
  readonly insecure?: boolean
}

export const MOST_RECEIPT_BYTES = 1024
const MOST_MANIFEST_BYTES = 8 * 2 ** 20

export class Line {
  private constructor(
    readonly core: Core,
    private readonly send: Send,
    private readonly options: ConnectOptions,
  ) {}

  static async open(
    url: string | URL,
    options: ConnectOptions,
    owner: string,
    ownOptions: readonly string[] = [],
  ): Promise<Line> {
    checkReachOptions(options, owner, ['insecure', ...ownOptions])
    checkFlag(options.insecure, 'insecure')
    return new Line(await loadCore(), senderTo(parseServiceUrl(url), options), options)
  }

  /** The same line, for one call. */
  until(signal: AbortSignal | undefined): Line {
    return new Line(this.core, withSignal(this.send, signal), this.options)
  }

  async request(path: string, mostBytes: number, init: RequestInit = {}): Promise<Uint8Array> {
    return (await this.send(path, init, mostBytes)).body
  }

  /** The current one, or one that a stored mail names. */
  async manifest(id?: string): Promise<Manifest> {
    const bytes = await this.request(id ? `manifests/${id}` : 'manifest', MOST_MANIFEST_BYTES)
    return readManifest(this.core, bytes, this.options.insecure ?? false)
  }
}
