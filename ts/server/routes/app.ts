import { serveStatic } from '@hono/node-server/serve-static'
import { Hono, type MiddlewareHandler } from 'hono'
import { cors } from 'hono/cors'
import { matchedRoutes } from 'hono/route'
import { CipherloomError } from '../../runtime/errors.js'
import { VERSION_HEADER } from '../../runtime/http-status.js'
import type { Catalog } from '../catalog.js'
import { clientOf } from '../clients.js'
import type { Parts } from '../parts.js'
import { notFound, shuttingDown } from '../refusals.js'
import { collectionRoutes } from './collections.js'
import { mailRoutes } from './mail.js'
import { operatorRoutes } from './operator.js'
import { type Env, sendBytes, sendError } from './replies.js'
import { sessionRoutes } from './sessions.js'
import { studyRoutes } from './studies.js'

const EXPOSED_HEADERS = ['server-timing', 'retry-after', VERSION_HEADER]

/** The HTTP interface, as openapi.ts describes it. */
export function createApp(parts: Parts): Hono<Env> {
  const { settings, catalog, monitor } = parts
  const app = new Hono<Env>({ strict: false })
  app.use(record(parts), allowOrigins(settings.corsOrigins), admit(parts))
  app.route('/', operatorRoutes(parts))
  app.route('/studies', studyRoutes(parts))
  if (settings.staticFolder) {
    const servePage = serveStatic({ root: settings.staticFolder })
    app.use((c, next) =>
      ['GET', 'HEAD'].includes(c.req.method) && isPagePath(c.req.path, catalog)
        ? servePage(c, next)
        : next(),
    )
  }

  app.get('/', (c) => {
    const services = [...catalog.services].map(([name, { plan }]) => ({
      name,
      protocol: plan.protocol,
    }))
    return c.json({ services })
  })
  app.use('/:service/*', (c, next) => {
    const service = c.req.param('service')
    const { version } = catalog.get(service)
    c.set('token', settings.tokens.admit(service, c.req.header('authorization')))
    if ((c.req.header(VERSION_HEADER) ?? version) === version) return next()
    const message = 'The service was replaced after this client connected. Connect again.'
    throw new CipherloomError('SERVICE_CHANGED', message)
  })
  app.get('/:service', (c) => c.json(catalog.get(c.req.param('service')).plan))
  app.get('/:service/manifest', (c) => {
    const { manifest, version } = catalog.get(c.req.param('service'))
    return sendBytes(c, manifest, { [VERSION_HEADER]: version })
  })
  for (const routes of [sessionRoutes, mailRoutes, collectionRoutes])
    app.route('/:service', routes(parts))

  app.notFound((c) =>
    sendError(c, { code: 'NOT_FOUND', message: `There is no ${c.req.method} route at this path.` }),
  )
  app.onError((error, c) => sendError(c, monitor.explain(error)))
  return app
}

function record({ catalog, monitor }: Parts): MiddlewareHandler<Env> {
  return async (c, next) => {
    const started = performance.now()
    c.header('x-content-type-options', 'nosniff')
    await next()
    // Both come from the server's own lists, so that no client can add to a metric's labels.
    const first = c.req.path.split('/')[1]
    const service = catalog.services.has(first) ? first : ''
    const matched = matchedRoutes(c).find(({ method }) => method !== 'ALL')?.path ?? 'other'
    const route = matched.startsWith('/:service') && !service ? 'other' : matched
    const outcome = { status: c.res.status, code: c.get('code') }
    monitor.record({ event: 'request', method: c.req.method, route, service, ...outcome }, started)
  }
}

function allowOrigins(origins: readonly string[]): MiddlewareHandler<Env> {
  const rules = {
    allowMethods: ['GET', 'POST', 'DELETE'],
    exposeHeaders: EXPOSED_HEADERS,
    maxAge: 600,
  }
  const allowAll = cors({ ...rules, origin: '*' })
  const allowListed = origins.includes('*') ? allowAll : cors({ ...rules, origin: [...origins] })
  return (c, next) => {
    // A study's id can't be guessed and its messages are signed, so a page from anywhere may take part.
    if (/^\/studies\/./.test(c.req.path)) return allowAll(c, next)
    return origins.length > 0 ? allowListed(c, next) : next()
  }
}

function admit(parts: Parts): MiddlewareHandler<Env> {
  return (c, next) => {
    if (parts.isDraining) throw shuttingDown()
    const peer = c.env.incoming?.socket.remoteAddress
    const client = clientOf(peer, c.req.header('x-forwarded-for'), parts.settings.proxies)
    c.set('caller', { request: c.req.raw, client })
    c.set('outflow', parts.outflow)
    if (c.req.path !== '/health') parts.clients.count(client)
    // PostgreSQL's text cannot hold this character.
    if (/%00|\0/.test(c.req.path)) notFound('path')
    return next()
  }
}

/** Services come before files of the same name, and hidden files such as .env stay private. */
function isPagePath(path: string, catalog: Catalog): boolean {
  const segments = path.split('/').slice(1)
  const isHidden = (segment: string) => segment.startsWith('.') && segment !== '.well-known'
  return !catalog.services.has(segments[0]) && !segments.some(isHidden)
}
