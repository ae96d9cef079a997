// Health, metrics and the description of the routes.
import { setTimeout as sleep } from 'node:timers/promises'
import { Hono } from 'hono'
import { CipherloomError } from '../../runtime/errors.js'
import type { Parts } from '../parts.js'
import { describeRoutes } from './openapi.js'
import { type Env, NO_STORE } from './replies.js'

const PROBE_MS = 3000
const LOOPBACK = /^(::1|(::ffff:)?127\.[\d.]+)$/

export function operatorRoutes(parts: Parts): Hono<Env> {
  const { settings, store, queue, monitor } = parts
  addGauges(parts)
  const probes = { database: probe(() => store.ping()), queue: queue && probe(() => queue.ping()) }

  const app = new Hono<Env>({ strict: false })
  app.get('/health', async (c) => {
    const [database, queue] = await Promise.all([probes.database(), probes.queue?.()])
    const isWell = database === 'ok' && queue !== 'down'
    return c.json({ status: isWell ? 'ok' : 'down', database, queue }, isWell ? 200 : 503, NO_STORE)
  })
  app.get('/metrics', async (c) => {
    const isLocal =
      LOOPBACK.test(c.env.incoming?.socket.remoteAddress ?? '') &&
      settings.proxies === 0 &&
      !c.req.header('x-forwarded-for')
    if (!settings.tokens.admit('metrics', c.req.header('authorization')) && !isLocal) {
      const message = 'Other machines get the metrics only with a token. Set tokens.metrics.'
      throw new CipherloomError('ACCESS_DENIED', message)
    }
    const headers = { 'content-type': monitor.registry.contentType, ...NO_STORE }
    return c.body(await monitor.registry.metrics(), 200, headers)
  })
  app.get('/openapi.json', (c) => c.json(describeRoutes()))
  return app
}

/** Checks that come together share one ping, since the route has no rate limit. */
function probe(ping: () => Promise<void>): () => Promise<'ok' | 'down'> {
  let answer: Promise<'ok' | 'down'> | undefined
  return () => {
    answer ??= Promise.race([
      ping().then(() => 'ok' as const),
      sleep(PROBE_MS, 'down' as const, { ref: false }),
    ])
      .catch(() => 'down' as const)
      .finally(() => {
        answer = undefined
      })
    return answer
  }
}

function addGauges({ monitor, intake, outflow, pool, store, queue }: Parts): void {
  const usage = (column: 1 | 2) => async (): Promise<[string, number][]> =>
    (await store.usage()).map((row) => [row[0], row[column]])
  monitor.gauge(
    'cipherloom_uploads',
    'Uploads that arrive, wait or are being answered.',
    () => intake.uploads,
  )
  monitor.gauge(
    'cipherloom_waiting',
    'Uploads that wait for memory or a thread.',
    () => intake.waiting + pool.waiting,
  )
  monitor.gauge(
    'cipherloom_outgoing_bytes',
    'Answers that clients have yet to read.',
    () => outflow.bytes,
  )
  monitor.gauge('cipherloom_busy_threads', 'Threads that are computing.', () => pool.busy)
  monitor.gauge('cipherloom_stored', 'Sessions, studies, mailboxes and collections.', usage(1))
  monitor.gauge('cipherloom_stored_bytes', 'What they hold.', usage(2))
  if (queue)
    monitor.gauge('cipherloom_queued_jobs', 'Jobs that wait for a worker, by service.', () =>
      queue.waiting(),
    )
  monitor.gauge('process_resident_memory_bytes', 'Resident memory.', () =>
    process.memoryUsage.rss(),
  )
}
