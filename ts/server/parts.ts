import { Catalog } from './catalog.js'
import { Clients } from './clients.js'
import type { Evaluator } from './compute/tasks.js'
import { WorkerPool } from './compute/worker-pool.js'
import { Intake } from './intake.js'
import { Monitor } from './monitor.js'
import type { Settings } from './options.js'
import { Outflow } from './outflow.js'
import { JobQueue } from './queue/job-queue.js'
import { Store } from './storage/store.js'
import type { ThreadStarter } from './thread-files.js'

/** What the routes and the links work with. */
export interface Parts {
  readonly settings: Settings
  readonly catalog: Catalog
  readonly store: Store
  readonly clients: Clients
  readonly intake: Intake
  readonly outflow: Outflow
  /** It checks keys, also where a queue's workers compute. */
  readonly pool: WorkerPool
  readonly queue: JobQueue | undefined
  readonly evaluator: Evaluator
  readonly monitor: Monitor
  isDraining: boolean
  close(): Promise<void>
}

export async function openParts(settings: Settings, start: ThreadStarter): Promise<Parts> {
  const monitor = new Monitor(settings)
  const store = await Store.open(settings)
  const pool = new WorkerPool(settings, store, start)
  let queue: JobQueue | undefined
  const close = async (): Promise<void> => {
    monitor.isClosed = true
    await Promise.all([pool.close(), queue?.close()])
    await store.close()
  }
  try {
    const catalog = await Catalog.load(settings.serviceFiles.keys(), pool)
    for (const [name, { plan, version, manifest }] of catalog.services)
      if (plan.protocol === 'spam') await store.keepManifest(`${name}/${version}`, manifest)
    if (settings.queueUrl) queue = await JobQueue.open(settings.queueUrl, settings, monitor)
    store.expiry.start(monitor.fault)
    const clients = new Clients(settings.limits)
    const intake = new Intake(settings.limits, clients)
    const evaluator = queue ?? pool
    const outflow = new Outflow(settings.limits)
    return {
      settings,
      catalog,
      store,
      clients,
      intake,
      outflow,
      pool,
      queue,
      evaluator,
      monitor,
      isDraining: false,
      close,
    }
  } catch (error) {
    await close()
    throw error
  }
}
