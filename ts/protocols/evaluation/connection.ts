// Joins a client half to a server, and counts what each exchange costs.
import { checkReachOptions } from '../../runtime/connect-options.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { loadCore } from '../../runtime/load-core.js'
import { aborted, BUSY } from '../../runtime/retry.js'
import { checkWorkers } from '../../runtime/threads/option.js'
import { spreadAll } from '../../runtime/threads/spread.js'
import { type Channel, openChannel } from '../../runtime/transport.js'
import { ClientHalf, type Decrypted, type Draft, type Query } from './client-half.js'
import { ClientKeys } from './client-keys.js'
import type { Contract } from './contract.js'
import type { Value } from './lanes.js'
import type { ConnectOptions, Cost, SetupCost } from './types.js'

export type Tally = { -readonly [Field in keyof Cost]: number }

export function reachService(url: string | URL, options: ConnectOptions): Promise<Channel> {
  checkReachOptions(options, 'connect', ['keys', 'workers'])
  checkWorkers(options)
  return openChannel(url, options)
}

export class Connection<Manifest extends Contract> {
  readonly #channel: Channel
  readonly #workers: number | undefined

  private constructor(
    channel: Channel,
    readonly manifest: Manifest,
    readonly half: ClientHalf,
    readonly keys: ClientKeys,
    readonly setupCost: SetupCost,
    workers: number | undefined,
  ) {
    this.#workers = workers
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
    const setupCost = await keys.upload(manifest.keyElements, (switching) =>
      half.generateKeys(switching),
    )
    return new Connection(channel, manifest, half, keys, setupCost, options.workers)
  }

  async runPacked(
    input: ArrayLike<Value>,
    signal?: AbortSignal,
  ): Promise<{ values: Value[]; cost: Cost }> {
    const cost = emptyTally()
    const query = await this.#encrypt(() => this.half.packedDraft(input), cost, signal)
    const open = await this.#send(query, cost, signal)
    const decrypted = open()
    return { values: timed(cost, 'decryptMs', () => this.half.packedOutput(decrypted)), cost }
  }

  /**
   * Gives a function for each draft that decrypts its reply. None is called before all are answered,
   * or the requests that stop coming would tell the server which reply failed.
   *
   * Each request is encrypted and sent while the server works on the one before.
   */
  async askAll(
    drafts: readonly (() => Draft)[],
    cost: Tally,
    onReply: (index: number) => void,
    signal?: AbortSignal,
  ): Promise<(() => Decrypted[])[]> {
    const stopping = new AbortController()
    const stop = (): void => stopping.abort(signal?.reason)
    const failures: unknown[] = []
    const answers: Promise<() => Decrypted[]>[] = []
    const answer = async (query: Query, index: number): Promise<() => Decrypted[]> => {
      const previous = answers[index - 1]
      const send = () => this.#send(query, cost, stopping.signal)
      const open = await send().catch((error) => {
        // The server may be busy with nothing but our own request.
        if (previous && error instanceof CipherloomError && BUSY.includes(error.code))
          return previous.then(send)
        throw error
      })
      await previous
      onReply(index)
      return open
    }
    if (signal?.aborted) stop()
    signal?.addEventListener('abort', stop)
    try {
      for (const [index, draft] of drafts.entries()) {
        await answers[index - 2]
        answers.push(answer(await this.#encrypt(draft, cost, stopping.signal), index))
        answers[index].catch((error) => {
          failures.push(error)
          stop()
        })
      }
      return await Promise.all(answers)
    } catch (error) {
      // The first failure aborted the rest.
      throw failures[0] ?? error
    } finally {
      signal?.removeEventListener('abort', stop)
      stop()
    }
  }

  async #encrypt(makeDraft: () => Draft, cost: Tally, signal?: AbortSignal): Promise<Query> {
    this.keys.checkOpen()
    const started = performance.now()
    const draft = makeDraft()
    const results = await spreadAll(this.half.secret.ring.core, {
      ...draft,
      workers: this.#workers,
      jobAt: (index) => {
        this.keys.checkOpen()
        if (signal?.aborted) throw aborted(signal)
        return draft.jobAt(index)
      },
    })
    const query = draft.finish(results)
    cost.encryptMs += performance.now() - started
    return query
  }

  async #send(
    { request, replyBytes, decrypt }: Query,
    cost: Tally,
    signal: AbortSignal | undefined,
  ): Promise<() => Decrypted[]> {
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
