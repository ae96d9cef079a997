// The page's handle on the worker. A compile never yields, so only ending the worker stops one.
import type { Inspection } from 'cipherloom/program'
import { type Remote, wrap } from 'comlink'
import { Refusal } from './formula/refusal.js'
import type { Job, Values } from './job.js'
import type { Compiled, Outcome, Run, Tasks } from './worker.js'

interface Thread {
  readonly worker: Worker
  readonly tasks: Remote<Tasks>
  /** Rejects each unanswered call. */
  readonly waiting: Set<(error: Error) => void>
}

export class Engine {
  #thread: Thread | undefined
  #current: { readonly key: string; readonly compiled: Promise<Compiled> } | undefined

  /** The same job again keeps its plan and keys. Another one cancels whatever is running. */
  compile(job: Job): Promise<Compiled> {
    const key = JSON.stringify(job, (_, value) => (typeof value === 'bigint' ? `${value}n` : value))
    if (this.#current?.key !== key) {
      this.cancel()
      this.#current = { key, compiled: this.#ask((tasks) => tasks.compile(job)) }
    }
    return this.#current.compiled
  }

  run(values: Values): Promise<Run> {
    return this.#ask((tasks) => tasks.run(values))
  }

  inspect(values: Values): Promise<Inspection> {
    return this.#ask((tasks) => tasks.inspect(values))
  }

  /** An idle worker is kept, since it has the compiler loaded and warm. */
  cancel(): void {
    if (this.#thread?.waiting.size) this.#end(new Error('Cancelled.'))
  }

  #end(reason: Error): void {
    this.#thread?.worker.terminate()
    for (const reject of this.#thread?.waiting ?? []) reject(reason)
    this.#thread = undefined
    this.#current = undefined
  }

  #start(): Thread {
    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
    worker.addEventListener('error', () => {
      if (this.#thread?.worker !== worker) return
      this.#end(new Error('The worker stopped or did not start. Try again, or reload the page.'))
    })
    return { worker, tasks: wrap<Tasks>(worker), waiting: new Set() }
  }

  async #ask<T>(send: (tasks: Remote<Tasks>) => Promise<Outcome<T>>): Promise<T> {
    this.#thread ??= this.#start()
    const { tasks, waiting } = this.#thread
    const outcome = await new Promise<Outcome<T>>((resolve, reject) => {
      waiting.add(reject)
      send(tasks)
        .finally(() => waiting.delete(reject))
        .then(resolve, reject)
    })
    if ('value' in outcome) return outcome.value
    throw new Refusal(outcome.message, outcome.place)
  }
}
