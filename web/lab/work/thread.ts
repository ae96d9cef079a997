// The page's handle on one worker. Most tasks never yield, so only ending the worker stops one.
import { type Remote, wrap } from 'comlink'
import type { Tasks } from './worker.js'

export type Request<T> = (tasks: Remote<Tasks>) => Promise<T>

export class Thread {
  readonly #graceMs: number
  #running: { worker: Worker; tasks: Remote<Tasks> } | undefined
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
    this.#running ??= startWorker()
    const { worker, tasks } = this.#running
    const listening = new AbortController()
    let grace: ReturnType<typeof setTimeout> | undefined
    try {
      return await new Promise<T>((resolve, reject) => {
        const end = () => {
          worker.terminate()
          this.#running = undefined
          reject(new Error('A worker stopped or did not start. Change a setting, or reload.'))
        }
        const endSoon = () => {
          grace = setTimeout(end, this.#graceMs)
        }
        worker.addEventListener('error', end, { signal: listening.signal })
        signal.addEventListener('abort', endSoon, { signal: listening.signal })
        request(tasks).then(resolve, reject)
      })
    } finally {
      listening.abort()
      clearTimeout(grace)
    }
  }
}

function startWorker() {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
  return { worker, tasks: wrap<Tasks>(worker) }
}
