// Joins a client half to a server, and counts what each exchange costs.
import { checkOptionalFunction, checkOptions } from '../../runtime/arguments.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { loadCore } from '../../runtime/load-core.js'
import { type Channel, openChannel } from '../../runtime/transport.js'
import { ClientHalf, type Decrypted, type Query } from './client-half.js'
import type { Contract } from './contract.js'
import type { Value } from './lanes.js'
import type { ConnectOptions, Cost, SetupCost } from './types.js'

export type Tally = { -readonly [Field in keyof Cost]: number }

export function reachService(url: string | URL, options: ConnectOptions): Promise<Channel> {
  checkOptions(options, ['fetch'], 'connect')
  checkOptionalFunction(options.fetch, 'fetch')
  return openChannel(url, options)
}

export class Connection<Manifest extends Contract> {
  #closed = false
  readonly #channel: Channel

  private constructor(
    channel: Channel,
    readonly manifest: Manifest,
    readonly half: ClientHalf,
    readonly setupCost: SetupCost,
  ) {
    this.#channel = channel
  }

  /** Checks the service's security, makes keys and uploads the public ones, once. */
  static async open<Manifest extends Contract>(
    channel: Channel,
    readManifest: (core: Core, bytes: Uint8Array) => Manifest,
  ): Promise<Connection<Manifest>> {
    const core = await loadCore()
    const manifest = readManifest(core, channel.manifest)
    const half = new ClientHalf(core, manifest)
    const setupCost = await setUp(
      channel,
      () => half.generateKeys(),
      () => half.secret.wipe(),
    )
    return new Connection(channel, manifest, half, setupCost)
  }

  /** Gives a function that decrypts the reply. */
  async askPacked(input: ArrayLike<Value>, cost: Tally): Promise<() => Value[]> {
    const open = await this.ask(() => this.half.packedQuery(input), cost)
    return () => {
      const decrypted = open()
      return timed(cost, 'decryptMs', () => this.half.packedOutput(decrypted))
    }
  }

  /**
   * Gives a function that decrypts the reply. A caller with more to ask calls it only afterwards,
   * or the requests that stop coming would tell the server which reply failed.
   */
  async ask(makeQuery: () => Query, cost: Tally): Promise<() => Decrypted[]> {
    this.#checkOpen()
    const { request, replyBytes, decrypt } = timed(cost, 'encryptMs', makeQuery)
    const reply = await exchange(this.#channel, request, replyBytes, cost)
    return () => {
      this.#checkOpen()
      return timed(cost, 'decryptMs', () => decrypt(reply))
    }
  }

  async close(): Promise<void> {
    this.#closed = true
    this.half.secret.wipe()
    await this.#channel.close()
  }

  #checkOpen(): void {
    if (this.#closed) throw clientClosed()
  }
}

export function clientClosed(): CipherloomError {
  return new CipherloomError('CLOSED', 'This client is closed. Connect again.')
}

/** Makes the public keys and uploads them. If that fails, the secret ones are wiped. */
export async function setUp(
  channel: Channel,
  generateKeys: () => Uint8Array,
  wipe: () => void,
): Promise<SetupCost> {
  try {
    const started = performance.now()
    const keys = generateKeys()
    const generated = performance.now()
    await channel.uploadKeys(keys)
    return {
      keyBytes: keys.length,
      generateMs: generated - started,
      uploadMs: performance.now() - generated,
    }
  } catch (error) {
    wipe()
    throw error
  }
}

export async function exchange(
  channel: Channel,
  request: Uint8Array,
  replyBytes: number,
  cost: Tally,
): Promise<Uint8Array> {
  const sent = performance.now()
  const { reply, serverMs } = await channel.exchange(request, replyBytes)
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
