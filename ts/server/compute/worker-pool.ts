import { LRUCache } from 'lru-cache'
import { CipherloomError } from '../../runtime/errors.js'
import { Gate } from '../gate.js'
import type { WorkerSettings } from '../options.js'
import { ownerGone } from '../refusals.js'
import { nameOf, type Owner } from '../storage/owner.js'
import type { Store } from '../storage/store.js'
import type { Answer, Description, Results, Task } from './tasks.js'
import { Thread } from './thread.js'

export interface Job {
  /** Its registration holds the keys. */
  readonly owner: Owner
  /** The evaluator takes over its buffer. */
  readonly request: Uint8Array<ArrayBuffer>
  readonly isLarge: boolean
}

/** This process's threads, or a queue to other machines'. */
export interface Evaluator {
  respond(job: Job, signal: AbortSignal): Promise<Answer>
}

const REMEMBERED_OWNERS = 4096

/** Runs services' code off the main thread, one job to a thread. */
export class WorkerPool implements Evaluator {
  readonly #threads: readonly Thread[]
  /** The most recently used comes last. Its caches are warm, and the others may never start. */
  readonly #idle: Thread[]
  /** The thread that last had each owner's keys. */
  readonly #homes = new LRUCache<string, Thread>({ max: REMEMBERED_OWNERS })
  readonly #turns: Gate
  readonly #store: Store
  readonly #computeMs: number
  #closed = false

  constructor(settings: WorkerSettings, store: Store, workerFile: URL) {
    const { serviceFiles, workers, limits, onError } = settings
    const data = { serviceFiles, cachedKeyBytes: limits.cachedKeyBytes }
    this.#threads = Array.from({ length: workers }, () => new Thread({ workerFile, data, onError }))
    this.#idle = [...this.#threads]
    this.#turns = new Gate(workers, limits)
    this.#store = store
    this.#computeMs = limits.computeMs
  }

  get waiting(): number {
    return this.#turns.waiting
  }

  get busy(): number {
    return this.#threads.length - this.#idle.length
  }

  /** Has a thread open a service's file, so that a bad one is refused before any client comes. */
  async describe(service: string): Promise<Description> {
    try {
      return await this.#idle[this.#idle.length - 1].run({ kind: 'describe', service })
    } catch (cause) {
      const code = cause instanceof CipherloomError ? cause.code : 'SERVER_ERROR'
      const reason = cause instanceof Error ? cause.message : String(cause)
      throw new CipherloomError(code, `Cannot load service ${service}: ${reason}`, { cause })
    }
  }

  /** Throws if the service refuses the keys. */
  async open(owner: Owner, keys: Uint8Array, signal: AbortSignal): Promise<void> {
    await this.#onWarmThread(owner, signal, (thread) => {
      const copy = keys.slice()
      return this.#inTime(thread, { kind: 'open', owner, keys: copy }, [copy])
    })
  }

  respond({ owner, request, isLarge }: Job, signal: AbortSignal): Promise<Answer> {
    const work = async (thread: Thread): Promise<Answer> => {
      let result = await this.#inTime(thread, { kind: 'respond', owner, request }, [request])
      while ('unanswered' in result) {
        const keys = (await this.#store.registration(owner)) ?? ownerGone(owner)
        const request = result.unanswered
        result = await this.#inTime(thread, { kind: 'respond', owner, request, keys }, [
          request,
          keys,
        ])
      }
      return result
    }
    return isLarge ? this.#onFreshThread(signal, work) : this.#onWarmThread(owner, signal, work)
  }

  async close(): Promise<void> {
    this.#closed = true
    await Promise.all(this.#threads.map((thread) => thread.stop()))
  }

  async #inTime<T extends Task>(
    thread: Thread,
    task: T,
    moved: Uint8Array<ArrayBuffer>[],
  ): Promise<Results[T['kind']]> {
    this.#checkOpen()
    let stopping: Promise<void> | undefined
    const timer = setTimeout(() => {
      stopping = thread.stop()
    }, this.#computeMs)
    try {
      return await thread.run(task, moved)
    } catch (error) {
      throw stopping ? computedTooLong(this.#computeMs) : error
    } finally {
      clearTimeout(timer)
      await stopping
    }
  }

  #onWarmThread<T>(
    owner: Owner,
    signal: AbortSignal,
    work: (thread: Thread) => Promise<T>,
  ): Promise<T> {
    return this.#turns.run(1, signal, async () => {
      this.#checkOpen()
      const home = this.#homes.get(nameOf(owner))
      // An index of -1 takes the last.
      const [thread] = this.#idle.splice(home ? this.#idle.indexOf(home) : -1, 1)
      this.#homes.set(nameOf(owner), thread)
      return work(thread).finally(() => this.#idle.push(thread))
    })
  }

  /**
   * WebAssembly memory never shrinks, so large requests would leave every thread large in turn.
   * Stopping the thread before and after is the only way to get its memory back.
   */
  #onFreshThread<T>(signal: AbortSignal, work: (thread: Thread) => Promise<T>): Promise<T> {
    return this.#turns.run(1, signal, async () => {
      const [thread] = this.#idle.splice(0, 1)
      try {
        await thread.stop()
        return await work(thread)
      } finally {
        await thread.stop().finally(() => this.#idle.unshift(thread))
      }
    })
  }

  /** A thread would start again for any task. */
  #checkOpen(): void {
    if (this.#closed) throw new CipherloomError('CLOSED', 'The server is closed.')
  }
}

export function computedTooLong(ms: number): CipherloomError {
  const message = `The server stopped the request after ${ms / 1000} s. Ask for less, or have its operator raise limits.computeMs.`
  return new CipherloomError('TIMED_OUT', message)
}
