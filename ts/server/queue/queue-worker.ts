import { setTimeout as sleep } from 'node:timers/promises'
import type { Job as QueuedJob } from 'bullmq'
import { invalidArgument } from '../../runtime/arguments.js'
import { Catalog } from '../catalog.js'
import { WorkerPool } from '../compute/worker-pool.js'
import { Gate, NEVER } from '../gate.js'
import { type CloseOptions, closeOnce } from '../grace.js'
import { MOST_TIMER_MS } from '../limits.js'
import { Monitor } from '../monitor.js'
import { readWorkerOptions, type WorkerOptions } from '../options.js'
import { Store } from '../storage/store.js'
import { startTaskThread } from '../thread-files.js'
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

export interface Worker {
  /** Takes no more jobs and finishes those it has. Others take over what is left after `graceMs`. */
  close(options?: CloseOptions): Promise<void>
}

/** A job goes to another worker once its own has been silent for about the sum of these. */
const LOCK = { lockDuration: 6000, stalledInterval: 3000 }
const OUTCOME_SECONDS = 60

/** @internal */
export async function startWorker(options: WorkerOptions): Promise<Worker> {
  const settings = readWorkerOptions(options)
  const { queueUrl, serviceFiles, workers } = settings
  if (!queueUrl || serviceFiles.size === 0)
    throw invalidArgument("A worker needs the servers' queue, and at least one of their services.")
  const monitor = new Monitor(settings)
  const store = await Store.open(settings)
  // Each service's queue hands over at most `workers` jobs, and the server keeps their time.
  const limits = { ...settings.limits, queueLength: Infinity, queueMs: MOST_TIMER_MS }
  const pool = new WorkerPool({ ...settings, limits }, store, startTaskThread)
  let redis: Connections
  try {
    await Catalog.load(serviceFiles.keys(), pool)
    redis = await connectRedis(queueUrl, monitor)
  } catch (error) {
    await Promise.all([pool.close(), store.close()])
    throw error
  }

  const compute = async ({ id = '', data }: QueuedJob<JobData>): Promise<void> => {
    const [keys, started] = [keysOf(id), performance.now()]
    const stored = await redis.patient.getBuffer(keys.request)
    // Its client has left.
    if (!stored) return
    const writes = redis.patient.multi()
    let outcome: Outcome
    try {
      const job = { ...data, request: new Uint8Array(stored) }
      const { reply, computeMs } = await pool.respond(job, NEVER)
      writes.set(keys.reply, bufferOf(reply), 'EX', OUTCOME_SECONDS)
      outcome = { computeMs }
    } catch (error) {
      if (monitor.isClosed) throw error
      outcome = { refusal: monitor.explain(error) }
    }
    await writes.set(keys.outcome, JSON.stringify(outcome), 'EX', OUTCOME_SECONDS).exec()
    const code = 'refusal' in outcome ? outcome.refusal.code : undefined
    monitor.record({ event: 'job', service: data.owner.service, code }, started)
  }
  const large = new Gate(1, limits)
  const takers = [...serviceFiles].map(([service, file]) =>
    new redis.bullmq.Worker<JobData>(
      queueName(service, file),
      (job) => (job.data.isLarge ? large.run(1, NEVER, () => compute(job)) : compute(job)),
      { connection: redis.patient, prefix: PREFIX, concurrency: workers, ...LOCK },
    ).on('error', redis.onError),
  )
  await Promise.all(takers.map((taker) => taker.waitUntilReady()))

  const stop = async (graceMs: number): Promise<void> => {
    const finished = Promise.allSettled(takers.map((taker) => taker.pause()))
    await Promise.race([finished, sleep(graceMs, undefined, { ref: false })])
    monitor.isClosed = true
    await Promise.allSettled(takers.map((taker) => taker.close(true)))
    redis.close()
    await pool.close()
    await store.close()
  }
  return { close: closeOnce(stop) }
}
