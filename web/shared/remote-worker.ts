// A page's handle on one worker, which starts on first use and again after it has ended.
import { type Remote, wrap } from 'comlink'

export type Call<Tasks, T> = (tasks: Remote<Tasks>) => Promise<T>

export class Cancelled extends Error {}

interface Listeners {
  readonly onMessage?: (event: MessageEvent) => void
  /** Whatever the worker remembered is gone. */
  readonly onEnd?: () => void
}

const STOPPED = 'The worker stopped or did not start. Try again, or reload the page.'

export class RemoteWorker<Tasks> {
  readonly #create: () => Worker
  readonly #listeners: Listeners
  /** Rejects each unanswered call, which would otherwise wait for ever. */
  readonly #waiting = new Set<(error: Error) => void>()
  #running: { readonly worker: Worker; readonly tasks: Remote<Tasks> } | undefined

  /** Bundlers find a worker's script only where `new Worker(new URL(…))` is written out. */
  constructor(create: () => Worker, listeners: Listeners = {}) {
    this.#create = create
    this.#listeners = listeners
  }

  call<T>(send: Call<Tasks, T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#running ??= this.#start()
      const answer = send(this.#running.tasks)
      this.#waiting.add(reject)
      answer.finally(() => this.#waiting.delete(reject)).then(resolve, reject)
    })
  }

  /** Only ending a worker stops a task that never yields. An idle one is kept, since it is warm. */
  cancel(): void {
    if (this.#waiting.size > 0) this.#end(new Cancelled('Cancelled.'))
  }

  #end(reason: Error): void {
    this.#running?.worker.terminate()
    this.#running = undefined
    for (const reject of this.#waiting) reject(reason)
    this.#waiting.clear()
    this.#listeners.onEnd?.()
  }

  #start() {
    const worker = this.#create()
    const isCurrent = () => this.#running?.worker === worker
    worker.addEventListener('message', (event) => isCurrent() && this.#listeners.onMessage?.(event))
    worker.addEventListener('error', () => isCurrent() && this.#end(new Error(STOPPED)))
    return { worker, tasks: wrap<Tasks>(worker) }
  }
}
