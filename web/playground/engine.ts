// Keeps track of the job that the worker has compiled.
import type { Inspection } from 'cipherloom/program'
import { RemoteWorker } from '../shared/remote-worker.js'
import type { Job, Values } from './job.js'
import type { Compiled, Run, Tasks } from './worker.js'

export class Engine {
  readonly #worker = new RemoteWorker<Tasks>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
    {
      onEnd: () => {
        this.#current = undefined
      },
    },
  )
  #current: { readonly key: string; readonly compiled: Promise<Compiled> } | undefined

  /** The same job again keeps its plan and keys. Another one cancels whatever is running. */
  compile(job: Job): Promise<Compiled> {
    const key = JSON.stringify(job, (_, value) => (typeof value === 'bigint' ? `${value}n` : value))
    if (this.#current?.key !== key) {
      this.cancel()
      this.#current = { key, compiled: this.#worker.call((tasks) => tasks.compile(job)) }
    }
    return this.#current.compiled
  }

  run(values: Values): Promise<Run> {
    return this.#worker.call((tasks) => tasks.run(values))
  }

  inspect(values: Values): Promise<Inspection> {
    return this.#worker.call((tasks) => tasks.inspect(values))
  }

  cancel(): void {
    this.#worker.cancel()
  }
}
