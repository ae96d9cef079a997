// Logs, metrics, and what clients may know of faults.
import { Counter, Gauge, Histogram, Registry } from 'prom-client'
import { CipherloomError } from '../runtime/errors.js'
import { HTTP_STATUS, isServerCode, type ServerCode } from '../runtime/http-status.js'
import type { WorkerSettings } from './options.js'

export interface LogEntry {
  readonly time: string
  readonly event: 'request' | 'link' | 'job'
  readonly method?: string
  /** The pattern, such as `/:service/sessions/:id`, since paths hold secrets. */
  readonly route?: string
  /** Empty unless the server has it. */
  readonly service: string
  readonly status?: number
  /** The error's, if there was one. */
  readonly code?: string | undefined
  readonly ms: number
}

export interface Refusal {
  readonly code: ServerCode
  readonly message: string
}

const SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60, 300]

export class Monitor {
  /** Closing cuts connections and fails their work, which is no fault. */
  isClosed = false
  readonly registry = new Registry()
  readonly #settings: WorkerSettings
  readonly #reported = new WeakSet<object>()
  readonly #requests = new Counter({
    name: 'cipherloom_requests_total',
    help: 'Answered requests.',
    labelNames: ['service', 'route', 'status'],
    registers: [this.registry],
  })
  readonly #seconds = new Histogram({
    name: 'cipherloom_request_seconds',
    help: 'From the headers of a request to its answer.',
    labelNames: ['service', 'route'],
    buckets: SECONDS,
    registers: [this.registry],
  })
  readonly #faults = new Counter({
    name: 'cipherloom_faults_total',
    help: "The server's own faults.",
    registers: [this.registry],
  })

  constructor(settings: WorkerSettings) {
    this.#settings = settings
  }

  /** `read` gives a number, or one for each value of the label `kind`. */
  gauge(name: string, help: string, read: () => number | Promise<[string, number][]>): void {
    new Gauge({
      name,
      help,
      labelNames: ['kind'],
      registers: [this.registry],
      async collect() {
        // The other metrics matter most while the database is down.
        const value = await Promise.resolve(read()).catch(() => [])
        this.reset()
        if (typeof value === 'number') this.set(value)
        else for (const [kind, each] of value) this.set({ kind }, each)
      },
    })
  }

  record(entry: Omit<LogEntry, 'time' | 'ms'>, startedAt: number): void {
    const ms = performance.now() - startedAt
    const { service, route = '', status } = entry
    if (status) {
      this.#requests.inc({ service, route, status })
      this.#seconds.observe({ service, route }, ms / 1000)
    }
    try {
      this.#settings.log({ time: new Date().toISOString(), ...entry, ms: Math.round(ms) })
    } catch (error) {
      this.fault(error)
    }
  }

  /** What a client may know of an error. */
  explain(error: unknown): Refusal {
    if (error instanceof CipherloomError && isServerCode(error.code)) {
      const status = HTTP_STATUS[error.code]
      if (status === 500) this.fault(error)
      else if (status > 500 && error.cause) this.fault(error.cause)
      return { code: error.code, message: error.message }
    }
    this.fault(error)
    return { code: 'SERVER_ERROR', message: 'The server failed. Its log says why.' }
  }

  readonly fault = (error: unknown): void => {
    // All of a worker's links end with its crash, which is one fault.
    if (this.isClosed || this.#reported.has(error as object)) return
    if (error instanceof Object) this.#reported.add(error)
    this.#faults.inc()
    this.#settings.onError(error)
  }
}
