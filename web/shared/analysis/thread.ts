// A queue for one analysis worker. Most tasks never yield, so only ending the worker stops one.
import { type Call, RemoteWorker } from '../remote-worker.js'
import type { Tasks } from './worker.js'

export type Request<T> = Call<Tasks, T>

export class Thread {
  readonly #graceMs: number
  readonly #worker = new RemoteWorker<Tasks>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  )
  #queue: Promise<unknown> = Promise.resolve()

  /** A cancelled task gets `graceMs` to finish, which saves starting and warming a new worker. */
  constructor(graceMs: number) {
    this.#graceMs = graceMs
  }

  /** Requests run one at a time. One that is cancelled rejects, even if its task finished. */
  async run<T>(request: Request<T>, signal: AbortSignal): Promise<T> {
    const answer = this.#queue.then(() => this.#send(request, signal))
    this.#queue = answer.catch(() => undefined)
    const value = await answer
    signal.throwIfAborted()
    return value
  }

  async #send<T>(request: Request<T>, signal: AbortSignal): Promise<T> {
    signal.throwIfAborted()
    let grace: ReturnType<typeof setTimeout> | undefined
    const cancelSoon = () => {
      grace = setTimeout(() => this.#worker.cancel(), this.#graceMs)
    }
    signal.addEventListener('abort', cancelSoon)
    try {
      return await this.#worker.call(request)
    } finally {
      signal.removeEventListener('abort', cancelSoon)
      clearTimeout(grace)
    }
  }
}
