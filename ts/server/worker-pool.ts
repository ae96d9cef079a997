import { CipherloomError } from '../runtime/errors.js'
import { Gate } from './gate.js'
import type { Settings } from './options.js'
import type { SessionName } from './session-name.js'
import type { Answer, Description } from './tasks.js'
import { Thread } from './thread.js'

export interface Job {
  readonly session: SessionName
  /** The pool takes over its buffer. */
  readonly request: Uint8Array<ArrayBuffer>
  /** Called only if the thread doesn't have the session open. */
  readonly readKeys: () => Promise<Uint8Array<ArrayBuffer>>
  readonly isLarge: boolean
}

/** Runs services' code off the main thread, one job to a thread. */
export class WorkerPool {
  readonly #threads: readonly Thread[]
  /** The most recently used comes last. Its caches are warm, and the others may never start. */
  readonly #idle: Thread[]
  readonly #turns: Gate
  #closed = false

  constructor({ serviceFiles, workers, limits, onError }: Settings, workerFile: URL) {
    const settings = { workerFile, data: { serviceFiles }, onError }
    this.#threads = Array.from({ length: workers }, () => new Thread(settings))
    this.#idle = [...this.#threads]
    this.#turns = new Gate(workers, limits.queueLength)
  }

  get closed(): boolean {
    return this.#closed
  }

  describe(service: string): Promise<Description> {
    const never = new AbortController().signal
    return this.#onWarmThread(never, (thread) => thread.run({ kind: 'describe', service }))
  }

  /** Throws if the service refuses the keys. */
  async open(session: SessionName, keys: Uint8Array, signal: AbortSignal): Promise<void> {
    await this.#onWarmThread(signal, (thread) => {
      const copy = keys.slice()
      return thread.run({ kind: 'open', session, keys: copy }, [copy])
    })
  }

  respond({ session, request, readKeys, isLarge }: Job, signal: AbortSignal): Promise<Answer> {
    const work = async (thread: Thread): Promise<Answer> => {
      let result = await thread.run({ kind: 'respond', session, request }, [request])
      while ('unanswered' in result) {
        const [request, keys] = [result.unanswered, await readKeys()]
        this.#checkOpen()
        result = await thread.run({ kind: 'respond', session, request, keys }, [request, keys])
      }
      return result
    }
    return isLarge ? this.#onFreshThread(signal, work) : this.#onWarmThread(signal, work)
  }

  async close(): Promise<void> {
    this.#closed = true
    await Promise.all(this.#threads.map((thread) => thread.stop()))
  }

  #onWarmThread<T>(signal: AbortSignal, work: (thread: Thread) => Promise<T>): Promise<T> {
    return this.#turns.run(1, signal, async () => {
      this.#checkOpen()
      const [thread] = this.#idle.splice(-1)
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
        this.#checkOpen()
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
