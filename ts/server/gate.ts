import { CipherloomError } from '../runtime/errors.js'

interface Waiter {
  readonly weight: number
  readonly admit: () => void
}

/** Runs jobs in order of arrival, as many at once as their total weight allows. */
export class Gate {
  readonly #capacity: number
  readonly #maxWaiting: number
  readonly #waiting = new Set<Waiter>()
  #used = 0

  constructor(capacity: number, maxWaiting: number) {
    this.#capacity = capacity
    this.#maxWaiting = maxWaiting
  }

  /** A job heavier than the capacity runs alone. `signal` withdraws a job that still waits. */
  async run<T>(weight: number, signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    const share = Math.min(weight, this.#capacity)
    await this.#enter(share, signal)
    try {
      return await job()
    } finally {
      this.#used -= share
      this.#admitWaiting()
    }
  }

  #enter(weight: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const mustWait = this.#waiting.size > 0 || this.#used + weight > this.#capacity
      if (signal.aborted) throw hungUp()
      if (mustWait && this.#waiting.size >= this.#maxWaiting) {
        throw new CipherloomError('SERVER_BUSY', "The server's queue is full. Try again shortly.")
      }
      const withdraw = () => {
        this.#waiting.delete(waiter)
        reject(hungUp())
        this.#admitWaiting()
      }
      const admit = () => {
        signal.removeEventListener('abort', withdraw)
        resolve()
      }
      const waiter = { weight, admit }
      signal.addEventListener('abort', withdraw)
      this.#waiting.add(waiter)
      this.#admitWaiting()
    })
  }

  #admitWaiting(): void {
    for (const waiter of this.#waiting) {
      if (this.#used + waiter.weight > this.#capacity) return
      this.#waiting.delete(waiter)
      this.#used += waiter.weight
      waiter.admit()
    }
  }
}

function hungUp(): CipherloomError {
  return new CipherloomError('NETWORK_ERROR', 'The client hung up before its turn.')
}
