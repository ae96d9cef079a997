import type { Worker } from 'node:worker_threads'
import { CipherloomError } from '../../runtime/errors.js'
import type { ThreadStarter } from '../thread-files.js'
import type { Outcome, Results, Task, WorkerData } from './tasks.js'

export interface ThreadSettings {
  readonly start: ThreadStarter
  readonly data: WorkerData
  /** Told of a crash that fails no task. */
  readonly onError: (error: unknown) => void
}

interface Started {
  readonly worker: Worker
  readonly tasks: Map<number, { resolve(result: unknown): void; reject(error: Error): void }>
}

/** A worker thread that starts with its first task, and again after a crash or a stop. */
export class Thread {
  readonly #settings: ThreadSettings
  #current: Started | undefined
  #lastId = 0
  #hasEnded = false

  constructor(settings: ThreadSettings) {
    this.#settings = settings
  }

  /** The buffers of `moved` go to the thread without a copy, and are then empty here. */
  async run<T extends Task>(
    task: T,
    moved: readonly (Uint8Array<ArrayBuffer> | undefined)[] = [],
  ): Promise<Results[T['kind']]> {
    if (this.#hasEnded) throw new CipherloomError('CLOSED', 'The server is closed.')
    this.#current ??= this.#start()
    const { worker, tasks } = this.#current
    const id = ++this.#lastId
    worker.postMessage({ id, task }, [
      ...moved.flatMap((bytes) => bytes?.buffer ?? []),
      ...('port' in task && task.port ? [task.port] : []),
    ])
    worker.ref()
    return new Promise((resolve, reject) => tasks.set(id, { resolve, reject }))
  }

  /** Fails its tasks, and resolves once all of the thread's memory is free. */
  async stop(): Promise<void> {
    const worker = this.#current?.worker
    this.#current = undefined
    await worker?.removeAllListeners('message').terminate()
  }

  /** Stops it for good. */
  end(): Promise<void> {
    this.#hasEnded = true
    return this.stop()
  }

  #start(): Started {
    const { start, data, onError } = this.#settings
    const worker = start(data)
    const tasks: Started['tasks'] = new Map()
    worker.on('message', (outcome: Outcome) => {
      const task = tasks.get(outcome.id)
      tasks.delete(outcome.id)
      // An idle thread doesn't keep the process alive.
      if (tasks.size === 0) worker.unref()
      if ('result' in outcome) task?.resolve(outcome.result)
      else task?.reject(new CipherloomError(outcome.refusal.code, outcome.refusal.message))
    })
    const fail = (error: Error): void => {
      if (this.#current?.worker === worker) {
        this.#current = undefined
        if (tasks.size === 0) onError(error)
      }
      for (const { reject } of tasks.values()) reject(error)
      tasks.clear()
    }
    worker.on('error', fail)
    worker.on('exit', (code) => fail(new Error(`A thread exited with code: ${code}`)))
    return { worker, tasks }
  }
}
