// All the work for one view with one choice of settings.
import type { Request, Thread } from '../../shared/analysis/thread.js'

export interface Crew {
  /** Theory can take seconds, so it has a worker to itself and no sample waits for it. */
  readonly theorist: Pick<Thread, 'run'>
  readonly samplers: readonly Pick<Thread, 'run'>[]
}

export type Ask = <T>(request: Request<T>) => Promise<T>

export class Job {
  /** The messages of failed tasks. The other tasks carry on. */
  readonly problems = new Set<string>()
  readonly #crew: Crew
  readonly #onChange: () => void
  readonly #cancelled = new AbortController()
  #theories = 0
  #samplings = 0
  #pause: { readonly over: Promise<void>; end(): void } | undefined

  constructor(crew: Crew, onChange: () => void) {
    this.#crew = crew
    this.#onChange = onChange
  }

  get state(): 'sampling' | 'paused' | 'computing' | 'failed' | 'done' {
    if (this.#samplings > 0) return this.#pause ? 'paused' : 'sampling'
    if (this.#theories > 0) return 'computing'
    return this.problems.size > 0 ? 'failed' : 'done'
  }

  compute<T>(request: Request<T>, keep: (value: T) => void): void {
    this.run((signal) => this.#crew.theorist.run(request, signal).then(keep))
  }

  /** For work that can't be paused. It calls `onChange` when it has more to show. */
  run(work: (signal: AbortSignal, onChange: () => void) => Promise<void>): void {
    this.#theories++
    this.#watch(work(this.#cancelled.signal, this.#onChange), () => this.#theories--)
  }

  /** Runs the loop once for each sampling worker. While the job is paused, `ask` waits. */
  sample(loop: (ask: Ask, worker: number, workers: number) => Promise<void>): void {
    const { samplers } = this.#crew
    samplers.forEach((sampler, worker) => {
      const ask: Ask = async (request) => {
        await this.#pause?.over
        const value = await sampler.run(request, this.#cancelled.signal)
        // An answer that comes during a pause is held back, so that the plot stops at once.
        await this.#pause?.over
        this.#onChange()
        return value
      }
      this.#samplings++
      this.#watch(loop(ask, worker, samplers.length), () => this.#samplings--)
    })
  }

  togglePause(): void {
    if (this.#pause) {
      this.#pause.end()
      this.#pause = undefined
    } else {
      let end = () => {}
      const over = new Promise<void>((resolve) => {
        end = resolve
      })
      this.#pause = { over, end }
    }
    this.#onChange()
  }

  cancel(): void {
    this.#cancelled.abort()
  }

  async #watch(work: Promise<void>, onEnd: () => void): Promise<void> {
    await work.catch((error: Error) => this.problems.add(error.message))
    onEnd()
    if (!this.#cancelled.signal.aborted) this.#onChange()
  }
}
