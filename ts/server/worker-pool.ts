import { Piscina } from 'piscina'
import { CipherloomError } from '../runtime/errors.js'
import { Gate } from './gate.js'
import type { SessionName } from './key-store.js'
import type { Answer, Description, Outcome, Results, Task, WorkerData } from './tasks.js'

export interface PoolSettings {
  readonly workerFile: URL
  readonly data: WorkerData
  readonly minThreads: number
  readonly maxThreads: number
  /** Threads beyond the minimum stop after this long without work, which frees their memory. */
  readonly idleMs: number
  readonly queueLength: number
  readonly onError: (error: unknown) => void
}

/** Runs services' code off the main thread, and replaces threads that crash. */
export class WorkerPool {
  readonly #pool: Piscina
  /** Jobs wait here and not in the pool, so that a job keeps its turn across two tasks. */
  readonly #turns: Gate

  constructor(settings: PoolSettings) {
    this.#turns = new Gate(settings.maxThreads, settings.queueLength)
    this.#pool = new Piscina({
      filename: settings.workerFile.href,
      workerData: settings.data,
      minThreads: settings.minThreads,
      maxThreads: settings.maxThreads,
      idleTimeout: settings.idleMs,
      // With atomics a thread sleeps between tasks, and its finalizers never run.
      atomics: 'disabled',
      // Flags of the parent, such as --input-type, can keep a worker from starting.
      execArgv: [],
      recordTiming: false,
    })
    this.#pool.on('error', settings.onError)
  }

  describe(service: string): Promise<Description> {
    return this.#run({ kind: 'describe', service })
  }

  /** Throws if the service refuses the keys. */
  async open(session: SessionName, keys: Uint8Array, signal: AbortSignal): Promise<void> {
    await this.#turns.run(1, signal, () => this.#run({ kind: 'open', session, keys }))
  }

  /** Takes over the request's buffer. `loadKeys` is called only if the thread lacks the keys. */
  respond(
    session: SessionName,
    request: Uint8Array<ArrayBuffer>,
    loadKeys: () => Uint8Array,
    signal: AbortSignal,
  ): Promise<Answer> {
    return this.#turns.run(1, signal, async () => {
      let result = await this.#run({ kind: 'respond', session, request })
      while ('unanswered' in result) {
        const request = result.unanswered
        result = await this.#run({ kind: 'respond', session, request, keys: loadKeys() })
      }
      return result
    })
  }

  close(): Promise<void> {
    return this.#pool.destroy()
  }

  async #run<T extends Task>(task: T): Promise<Results[T['kind']]> {
    const transferList = task.kind === 'respond' ? [task.request.buffer] : []
    const outcome: Outcome<Results[T['kind']]> = await this.#pool.run(task, { transferList })
    if ('result' in outcome) return outcome.result
    throw new CipherloomError(outcome.refusal.code, outcome.refusal.message)
  }
}
