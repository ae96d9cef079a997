// Joins a client half to a server, and counts what each exchange costs.
import { checkReachOptions } from '../../runtime/connect-options.js'
import type { Core } from '../../runtime/core.js'
import { loadCore } from '../../runtime/load-core.js'
import { type Channel, openChannel } from '../../runtime/transport.js'
import { ClientHalf, type Decrypted, type Query } from './client-half.js'
import { ClientKeys } from './client-keys.js'
import type { Contract } from './contract.js'
import type { Value } from './lanes.js'
import type { ConnectOptions, Cost, SetupCost } from './types.js'

export type Tally = { -readonly [Field in keyof Cost]: number }

export function reachService(url: string | URL, options: ConnectOptions): Promise<Channel> {
  checkReachOptions(options, 'connect', ['keys'])
  return openChannel(url, options)
}

export class Connection<Manifest extends Contract> {
  readonly #channel: Channel

  private constructor(
    channel: Channel,
    readonly manifest: Manifest,
    readonly half: ClientHalf,
    readonly keys: ClientKeys,
    readonly setupCost: SetupCost,
  ) {
    this.#channel = channel
  }

  /** Checks the service's security, makes keys and uploads the public ones, once. */
  static async open<Manifest extends Contract>(
    channel: Channel,
    readManifest: (core: Core, bytes: Uint8Array) => Manifest,
    options: ConnectOptions,
  ): Promise<Connection<Manifest>> {
    const core = await loadCore()
    const manifest = readManifest(core, channel.manifest)
    const keys = new ClientKeys(channel, options)
    const half = new ClientHalf(core, manifest, keys.secretFor)
    const setupCost = await keys.upload(() => half.generateKeys())
    return new Connection(channel, manifest, half, keys, setupCost)
  }

  /** Gives a function that decrypts the reply. */
  async askPacked(
    input: ArrayLike<Value>,
    cost: Tally,
    signal?: AbortSignal,
  ): Promise<() => Value[]> {
    const open = await this.ask(() => this.half.packedQuery(input), cost, signal)
    return () => {
      const decrypted = open()
      return timed(cost, 'decryptMs', () => this.half.packedOutput(decrypted))
    }
  }

  /**
   * Gives a function that decrypts the reply. A caller with more to ask calls it only afterwards,
   * or the requests that stop coming would tell the server which reply failed.
   */
  async ask(makeQuery: () => Query, cost: Tally, signal?: AbortSignal): Promise<() => Decrypted[]> {
    this.keys.checkOpen()
    const { request, replyBytes, decrypt } = timed(cost, 'encryptMs', makeQuery)
    const reply = await exchange(this.#channel, request, replyBytes, cost, signal)
    return () => {
      this.keys.checkOpen()
      return timed(cost, 'decryptMs', () => decrypt(reply))
    }
  }
}

export async function exchange(
  channel: Channel,
  request: Uint8Array,
  replyBytes: number,
  cost: Tally,
  signal: AbortSignal | undefined,
): Promise<Uint8Array> {
  const sent = performance.now()
  const { reply, serverMs } = await channel.exchange(request, replyBytes, signal)
  cost.uploadBytes += request.length
  cost.downloadBytes += reply.length
  cost.serverMs += serverMs
  cost.networkMs += Math.max(0, performance.now() - sent - serverMs)
  return reply
}

export function emptyTally(): Tally {
  return { uploadBytes: 0, downloadBytes: 0, encryptMs: 0, serverMs: 0, networkMs: 0, decryptMs: 0 }
}

export function timed<Result>(cost: Tally, field: keyof Cost, work: () => Result): Result {
  const started = performance.now()
  const result = work()
  cost[field] += performance.now() - started
  return result
}
