import type { CipherloomError } from '../runtime/errors.js'
import { hungUp, queueFull, waitedTooLong } from './refusals.js'

/** For a job that nobody can withdraw. */
export const NEVER = new AbortController().signal

interface Waiter {
  readonly weight: number
  readonly admit: () => void
}

/** Runs jobs in order of arrival, as many at once as their total weight allows. */
export class Gate {
  readonly #capacity: number
  readonly #maxWaiting: number
  readonly #waitMs: number
  readonly #waiting = new Set<Waiter>()
  #used = 0

  constructor(
    capacity: number,
    { queueLength, queueMs }: { queueLength: number; queueMs: number },
  ) {
    this.#capacity = capacity
    this.#maxWaiting = queueLength
    this.#waitMs = queueMs
  }

  get waiting(): number {
    return this.#waiting.size
  }

  /** Throws if a job of this weight would be refused now. */
  checkRoom(weight: number): void {
    if (!this.isFree(weight) && this.waiting >= this.#maxWaiting) throw queueFull()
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

  /** Whether a job of this weight would start at once. */
  isFree(weight: number): boolean {
    return this.waiting === 0 && this.#used + Math.min(weight, this.#capacity) <= this.#capacity
  }

  #enter(weight: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      if (signal.aborted) throw hungUp()
      this.checkRoom(weight)
      const stopWaiting = () => {
        signal.removeEventListener('abort', withdraw)
        clearTimeout(timer)
      }
      const leave = (reason: CipherloomError) => {
        stopWaiting()
        this.#waiting.delete(waiter)
        reject(reason)
        this.#admitWaiting()
      }
      const withdraw = () => leave(hungUp())
      const timer = setTimeout(() => leave(waitedTooLong()), this.#waitMs)
      const admit = () => {
        stopWaiting()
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
