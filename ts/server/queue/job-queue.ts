import { randomUUID } from 'node:crypto'
import type { Queue, QueueEvents } from 'bullmq'
import { CipherloomError } from '../../runtime/errors.js'
import type { Answer, Evaluator, Job } from '../compute/tasks.js'
import type { ServerLimits } from '../limits.js'
import type { Monitor } from '../monitor.js'
import type { WorkerSettings } from '../options.js'
import { computedTooLong, hungUp, queueFull, waitedTooLong } from '../refusals.js'
import {
  bufferOf,
  type Connections,
  connectRedis,
  type JobData,
  keysOf,
  type Outcome,
  PREFIX,
  queueName,
} from './redis.js'

/** Events can be missed and jobs lost while Redis restarts, so each job is also looked up this often. */
const LOOK_MS = 500
const KEPT_EVENTS = 1000

/** A server's end of the queue. Jobs change nothing, so one that runs twice does no harm. */
export class JobQueue implements Evaluator {
  readonly #redis: Connections
  readonly #limits: ServerLimits
  readonly #queues = new Map<string, Queue<JobData>>()
  readonly #listeners: QueueEvents[] = []
  readonly #wakers = new Map<string, () => void>()

  static async open(url: string, settings: WorkerSettings, monitor: Monitor): Promise<JobQueue> {
    return new JobQueue(await connectRedis(url, monitor), settings)
  }

  private constructor(redis: Connections, { serviceFiles, limits }: WorkerSettings) {
    this.#redis = redis
    this.#limits = limits
    const { bullmq, hasty, patient, onError } = redis
    const wake = ({ jobId }: { jobId: string }): void => this.#wakers.get(jobId)?.()
    for (const [service, file] of serviceFiles) {
      const name = queueName(service, file)
      const queue = new bullmq.Queue<JobData>(name, {
        connection: hasty,
        prefix: PREFIX,
        streams: { events: { maxLen: KEPT_EVENTS } },
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      })
      this.#queues.set(service, queue.on('error', onError))
      const listener = new bullmq.QueueEvents(name, { connection: patient, prefix: PREFIX })
      this.#listeners.push(listener.on('error', onError).on('completed', wake).on('failed', wake))
    }
  }

  async respond({ request, ...data }: Job, signal: AbortSignal): Promise<Answer> {
    const { queueLength, queueMs, computeMs } = this.#limits
    const queue = this.#queues.get(data.owner.service) as Queue<JobData>
    const jobId = randomUUID()
    const keys = keysOf(jobId)
    try {
      if ((await queue.getWaitingCount()) >= Math.max(1, queueLength)) throw queueFull()
      await this.#redis.hasty.set(keys.request, bufferOf(request), 'PX', queueMs + computeMs)
      await queue.add('respond', data, { jobId })
      return await this.#answerTo(queue, jobId, signal)
    } catch (error) {
      queue.remove(jobId).catch(() => {})
      throw error instanceof CipherloomError ? error : interrupted()
    } finally {
      this.#wakers.delete(jobId)
      // They expire anyway.
      this.#redis.hasty.del(Object.values(keys)).catch(() => {})
    }
  }

  async ping(): Promise<void> {
    await this.#redis.hasty.ping()
  }

  /** How many jobs of each service wait, on all servers. */
  waiting(): Promise<[string, number][]> {
    return Promise.all(
      [...this.#queues].map(async ([service, queue]) => [service, await queue.getWaitingCount()]),
    )
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.#queues.values(), ...this.#listeners].map((each) => each.close()),
    )
    this.#redis.close()
  }

  async #answerTo(queue: Queue<JobData>, job: string, signal: AbortSignal): Promise<Answer> {
    const { queueMs, computeMs } = this.#limits
    const [keys, started] = [keysOf(job), performance.now()]
    for (;;) {
      const woken = new Promise<void>((resolve) => {
        this.#wakers.set(job, resolve)
        setTimeout(resolve, LOOK_MS).unref()
      })
      // In this order, since a worker leaves the outcome before its job is removed.
      const state = await queue.getJobState(job)
      const [outcome, reply] = await this.#redis.hasty.mgetBuffer(keys.outcome, keys.reply)
      if (outcome) return answerOf(JSON.parse(String(outcome)), reply)
      if (state === 'unknown') throw interrupted()
      if (signal.aborted) throw hungUp()
      const waitedMs = performance.now() - started
      if (state !== 'active' && waitedMs > queueMs) throw waitedTooLong()
      if (waitedMs > queueMs + computeMs) throw computedTooLong(computeMs)
      await woken
    }
  }
}

function answerOf(outcome: Outcome, reply: Buffer | null): Answer {
  if ('refusal' in outcome) throw new CipherloomError(outcome.refusal.code, outcome.refusal.message)
  if (!reply) throw interrupted()
  return { reply, computeMs: outcome.computeMs }
}

function interrupted(): CipherloomError {
  return new CipherloomError(
    'SERVER_BUSY',
    "The server's queue lost the request. Try again shortly.",
  )
}
