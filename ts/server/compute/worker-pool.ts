import { LRUCache } from 'lru-cache'
import { CipherloomError } from '../../runtime/errors.js'
import { Gate, NEVER } from '../gate.js'
import type { WorkerSettings } from '../options.js'
import { nameOf, type Owner } from '../storage/owner.js'
import type { Store } from '../storage/store.js'
import { checkThreadFile, type ThreadStarter } from '../thread-files.js'
import { Demand } from './demand.js'
import { SessionTasks } from './session-tasks.js'
import type { Answer, Description, Evaluator, Job } from './tasks.js'
import type { Helper, Recruiter } from './team-port.js'
import { Thread, type ThreadSettings } from './thread.js'

const REMEMBERED_OWNERS = 4096
/** A shorter request would be over before a helper has started and expanded the keys. */
const LEAST_COLD_WORK_MS = 1000

/** Runs services' code off the main thread, one job to a thread. Idle threads help with a job. */
export class WorkerPool implements Evaluator {
  readonly #settings: ThreadSettings
  readonly #threads: readonly Thread[]
  /** The most recently used comes last. Its caches are warm, and the others may never start. */
  readonly #idle: Thread[]
  /** Started for the large request that they help with. */
  readonly #extra = new Set<Thread>()
  /** The threads that last had each owner's keys. The first answers, if it is idle. */
  readonly #homes = new LRUCache<string, Set<Thread>>({ max: REMEMBERED_OWNERS })
  readonly #demand: Demand
  readonly #turns: Gate
  readonly #tasks: SessionTasks

  constructor(settings: WorkerSettings, store: Store, start: ThreadStarter) {
    const { serviceFiles, workers, limits, onError } = settings
    const data = { serviceFiles, cachedKeyBytes: limits.cachedKeyBytes }
    this.#settings = { start, data, onError }
    this.#threads = Array.from({ length: workers }, () => new Thread(this.#settings))
    this.#demand = new Demand(workers)
    this.#idle = [...this.#threads]
    this.#turns = new Gate(workers, limits)
    this.#tasks = new SessionTasks(store, limits.computeMs)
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
      checkThreadFile(cause)
      const code = cause instanceof CipherloomError ? cause.code : 'SERVER_ERROR'
      const reason = cause instanceof Error ? cause.message : String(cause)
      throw new CipherloomError(code, `Cannot load service ${service}: ${reason}`, { cause })
    }
  }

  /** Throws if the service refuses the keys. */
  async open(owner: Owner, keys: Uint8Array, signal: AbortSignal): Promise<void> {
    await this.#onWarmThread(owner, signal, (thread) =>
      this.#tasks.open(thread, owner, keys.slice()),
    )
  }

  respond(job: Job, signal: AbortSignal): Promise<Answer> {
    return job.isLarge
      ? this.#onFreshThread(signal, (thread) => this.#leadExtra(thread, job))
      : this.#onWarmThread(job.owner, signal, (thread) => this.#leadIdle(thread, job))
  }

  async close(): Promise<void> {
    await Promise.all([...this.#threads, ...this.#extra].map((thread) => thread.end()))
  }

  get #spareThreads(): number {
    return Math.min(this.#idle.length, this.#demand.fairShare - 1)
  }

  /** An ordinary request borrows idle threads. One that comes meanwhile waits for it to end. */
  async #leadIdle(lead: Thread, job: Job): Promise<Answer> {
    const { owner } = job
    const loans: (() => void)[] = []
    const recruit = (wanted: number, workMs: number, hadKeys: boolean): Helper[] => {
      // If the keys were dropped here, they were elsewhere too.
      const homes = (hadKeys && this.#homes.get(nameOf(owner))) || new Set([lead])
      this.#homes.set(nameOf(owner), homes)
      const warmFirst = this.#idle.toReversed().sort((x, y) => +homes.has(y) - +homes.has(x))
      return warmFirst.slice(0, Math.min(wanted, this.#spareThreads)).flatMap((thread) => {
        const helps = homes.has(thread) || workMs >= LEAST_COLD_WORK_MS
        if (!(helps || hadKeys) || !this.#turns.isFree(1)) return []
        homes.add(thread)
        if (!helps) {
          // It gets ready for the client's next request.
          this.#borrow(thread, this.#tasks.prepare(thread, owner))
          return []
        }
        const { helper, settled } = this.#tasks.helperOn(thread, owner)
        this.#borrow(thread, new Promise<void>((end) => loans.push(end)).then(settled))
        return [helper]
      })
    }
    try {
      return await this.#tasks.respond(lead, job, this.#spareThreads > 0 ? recruit : undefined)
    } finally {
      for (const end of loans) end()
    }
  }

  /**
   * A large request gets a new thread for each idle one, which stays free for ordinary requests.
   * They start now, while the lead thread does.
   */
  async #leadExtra(lead: Thread, job: Job): Promise<Answer> {
    const { owner } = job
    const { data } = this.#settings
    const serviceFiles = new Map([...data.serviceFiles].filter(([name]) => name === owner.service))
    const settings = { ...this.#settings, data: { ...data, serviceFiles } }
    const threads = Array.from({ length: this.#spareThreads }, () => new Thread(settings))
    for (const thread of threads) this.#extra.add(thread)
    const helpers = threads.map(
      (thread) => this.#tasks.helperOn(thread, owner, this.#tasks.prepare(thread, owner)).helper,
    )
    try {
      const recruit: Recruiter = (wanted) => {
        const hired = helpers.slice(0, wanted)
        // The helpers take the memory of as many idle threads, which start again when needed.
        for (const idle of this.#idle.slice(0, hired.length)) idle.stop().catch(settings.onError)
        return hired
      }
      return await this.#tasks.respond(lead, job, threads.length > 0 ? recruit : undefined)
    } finally {
      await Promise.all(threads.map((thread) => thread.end()))
      for (const thread of threads) this.#extra.delete(thread)
    }
  }

  /** The gate must be free. */
  #borrow(thread: Thread, until: Promise<unknown>): void {
    this.#idle.splice(this.#idle.indexOf(thread), 1)
    this.#turns.run(1, NEVER, () => until.then(() => this.#idle.unshift(thread)))
  }

  #inTurn<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    return this.#demand.count(() => this.#turns.run(1, signal, job))
  }

  #onWarmThread<T>(
    owner: Owner,
    signal: AbortSignal,
    work: (thread: Thread) => Promise<T>,
  ): Promise<T> {
    return this.#inTurn(signal, async () => {
      const homes = [...(this.#homes.get(nameOf(owner)) ?? [])]
      const home = homes.find((thread) => this.#idle.includes(thread))
      // An index of -1 takes the last.
      const [thread] = this.#idle.splice(home ? this.#idle.indexOf(home) : -1, 1)
      this.#homes.set(nameOf(owner), new Set([thread, ...homes]))
      return work(thread).finally(() => this.#idle.push(thread))
    })
  }

  /**
   * WebAssembly memory never shrinks, so large requests would leave every thread large in turn.
   * Stopping the thread before and after is the only way to get its memory back.
   */
  #onFreshThread<T>(signal: AbortSignal, work: (thread: Thread) => Promise<T>): Promise<T> {
    return this.#inTurn(signal, async () => {
      const [thread] = this.#idle.splice(0, 1)
      try {
        await thread.stop()
        return await work(thread)
      } finally {
        await thread.stop().finally(() => this.#idle.unshift(thread))
      }
    })
  }
}
