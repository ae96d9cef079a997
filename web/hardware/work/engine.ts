// The page's handle on one worker, which starts on first use and keeps Yosys loaded.
import { type Remote, wrap } from 'comlink'
import type { Answer, Tasks } from './worker.js'

export type Request<T> = (tasks: Remote<Tasks>) => Promise<Answer<T>>

const STOPPED = 'The worker stopped or did not start. Try again, or reload the page.'

export class Engine {
  readonly #onStep: (step: string) => void
  #thread: { readonly worker: Worker; readonly tasks: Remote<Tasks> } | undefined
  #settle: ((answer: Answer<never> | undefined) => void) | undefined

  constructor(onStep: (step: string) => void = () => {}) {
    this.#onStep = onStep
  }

  /** Replaces any request that is under way. A cancelled request gives undefined. */
  ask<T>(request: Request<T>): Promise<Answer<T> | undefined> {
    this.cancel()
    this.#thread ??= this.#start()
    const { tasks } = this.#thread
    return new Promise((resolve) => {
      const settle = (answer: Answer<T> | undefined) => {
        if (this.#settle === settle) this.#settle = undefined
        resolve(answer)
      }
      this.#settle = settle
      request(tasks).then(settle, (error: Error) => settle({ message: error.message }))
    })
  }

  /** Yosys never yields, so only ending the worker stops it. An idle worker is kept. */
  cancel(): void {
    if (this.#settle) this.#end(undefined)
  }

  #end(answer: Answer<never> | undefined): void {
    this.#thread?.worker.terminate()
    this.#thread = undefined
    this.#settle?.(answer)
  }

  #start() {
    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
    const isCurrent = () => this.#thread?.worker === worker
    worker.addEventListener('message', ({ data }) => {
      if (isCurrent() && data.step) this.#onStep(data.step)
    })
    worker.addEventListener('error', () => isCurrent() && this.#end({ message: STOPPED }))
    return { worker, tasks: wrap<Tasks>(worker) }
  }
}
