import { serveStatic } from '@hono/node-server/serve-static'
import { Hono } from 'hono'
import { cors } from 'hono/cors'
import { CipherloomError } from '../runtime/errors.js'
import { HTTP_STATUS, isServerCode } from '../runtime/http-status.js'
import { collectionRoutes } from './collection-routes.js'
import { CollectionStore } from './collection-store.js'
import type { Database } from './database.js'
import type { Dispatcher } from './dispatcher.js'
import { mailRoutes } from './mail-routes.js'
import { MailStore } from './mail-store.js'
import type { Settings } from './options.js'
import { sendBytes, sendError, timingHeader } from './replies.js'
import { allowStudyPages, studyRoutes } from './study-routes.js'
import { StudyStore } from './study-store.js'

/** The HTTP interface, as docs/server.md describes it. */
export function createApp(dispatcher: Dispatcher, database: Database, settings: Settings): Hono {
  const app = new Hono({ strict: false })
  app.use((c, next) => {
    c.header('x-content-type-options', 'nosniff')
    return next()
  })
  const allowOthers =
    settings.corsOrigins.length > 0 ? allowOrigins(settings.corsOrigins) : undefined
  app.use(
    (c, next) =>
      (/^\/studies\/./.test(c.req.path) ? allowStudyPages : allowOthers)?.(c, next) ?? next(),
  )
  app.route('/studies', studyRoutes(new StudyStore(database), settings))
  if (settings.staticFolder) {
    const servePage = serveStatic({ root: settings.staticFolder })
    app.get('*', (c, next) => (isPagePath(c.req.path, dispatcher) ? servePage(c, next) : next()))
  }

  app.get('/', (c) => {
    const services = [...dispatcher.services].map(([name, { plan }]) => ({
      name,
      protocol: plan.protocol,
    }))
    return c.json({ services })
  })
  app.get('/:service', (c) => c.json(dispatcher.describe(c.req.param('service')).plan))
  app.get('/:service/manifest', (c) =>
    sendBytes(c, dispatcher.describe(c.req.param('service')).manifest),
  )
  app.post('/:service/sessions', async (c) => {
    const { id } = await dispatcher.openSession(c.req.param('service'), c.req.raw)
    return c.json({ session: id }, 201)
  })
  app.post('/:service/sessions/:id/requests', async (c) => {
    const { reply, computeMs } = await dispatcher.respond(c.req.param(), c.req.raw)
    return sendBytes(c, reply, timingHeader(computeMs))
  })
  app.delete('/:service/sessions/:id', (c) => {
    dispatcher.closeSession(c.req.param())
    return c.body(null, 204)
  })

  app.route('/:service', mailRoutes(new MailStore(database), dispatcher))
  app.route('/:service', collectionRoutes(new CollectionStore(database), dispatcher))

  app.notFound((c) => {
    return sendError(c, 'NOT_FOUND', `There is no ${c.req.method} route at this path.`)
  })
  app.onError((error, c) => {
    if (error instanceof CipherloomError && isServerCode(error.code)) {
      if (HTTP_STATUS[error.code] === 500) settings.onError(error)
      return sendError(c, error.code, error.message)
    }
    // Closing the server cuts its connections and fails their work, which is no fault.
    if (!dispatcher.closed) settings.onError(error)
    return sendError(c, 'SERVER_ERROR', 'The server failed on this request. Its log says why.')
  })
  return app
}

function allowOrigins(origins: readonly string[]) {
  return cors({
    origin: origins.includes('*') ? '*' : [...origins],
    allowMethods: ['GET', 'POST', 'DELETE'],
    exposeHeaders: ['server-timing', 'retry-after'],
    maxAge: 600,
  })
}

/** Services come before files of the same name, and hidden files such as .env stay private. */
function isPagePath(path: string, dispatcher: Dispatcher): boolean {
  const segments = path.split('/').slice(1)
  const isHidden = (segment: string) => segment.startsWith('.') && segment !== '.well-known'
  return !dispatcher.services.has(segments[0] ?? '') && !segments.some(isHidden)
}
