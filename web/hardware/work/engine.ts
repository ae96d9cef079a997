// One request at a time to a worker that keeps Yosys loaded.
import { type Call, Cancelled, RemoteWorker } from '../../shared/remote-worker.js'
import type { Answer, Tasks } from './worker.js'

export type Request<T> = Call<Tasks, Answer<T>>

export class Engine {
  readonly #worker: RemoteWorker<Tasks>

  constructor(onStep: (step: string) => void = () => {}) {
    this.#worker = new RemoteWorker(
      () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
      { onMessage: ({ data }) => data.step && onStep(data.step) },
    )
  }

  /** Replaces any request that is under way. A cancelled request gives undefined. */
  ask<T>(request: Request<T>): Promise<Answer<T> | undefined> {
    this.cancel()
    return this.#worker
      .call(request)
      .catch((error: Error) =>
        error instanceof Cancelled ? undefined : { message: error.message },
      )
  }

  cancel(): void {
    this.#worker.cancel()
  }
}
