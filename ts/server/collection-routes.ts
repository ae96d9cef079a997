// The collections of a search service. A worker gets each search with the stored parts that it names.
import { Hono } from 'hono'
import { loadCollectionRules } from '../protocols/hosts.js'
import { CipherloomError } from '../runtime/errors.js'
import { idOf } from '../runtime/web-crypto.js'
import type { CollectionStore } from './collection-store.js'
import type { Dispatcher } from './dispatcher.js'
import { Entrance } from './entrance.js'
import { notFound, sendBytes, timingHeader } from './replies.js'

const COLLECTIONS = {
  protocol: 'search',
  serviceNoun: 'search service',
  noun: 'collection',
  refusal: "Only the collection's owner may read, search or change it.",
  loadRules: loadCollectionRules,
}

export function collectionRoutes(store: CollectionStore, dispatcher: Dispatcher): Hono {
  const entrance = new Entrance(COLLECTIONS, store, dispatcher)
  const app = new Hono({ strict: false })
  app.post('/collections', (c) => entrance.register(c))
  app.delete('/collections/:address', async (c) => {
    store.destroy((await entrance.openOwn(c)).place)
    return c.body(null, 204)
  })
  app.get('/collections/:address/documents', async (c) => {
    const documents = store.list((await entrance.openOwn(c)).place)
    return c.json({ documents }, 200, { 'cache-control': 'no-store' })
  })
  app.post('/collections/:address/documents', async (c) => {
    const { place, rules } = await entrance.openOwn(c)
    const room = { what: 'document', mostBytes: rules.limits.documentBytes, extraBytes: 0 }
    return dispatcher.receive(c.req.raw, room, async (bytes) => {
      const document = rules.readDocument(bytes)
      const id = await idOf(document.body)
      store.add(place, id, document)
      return c.json({ id }, 201)
    })
  })
  app.delete('/collections/:address/documents/:id', async (c) => {
    store.remove((await entrance.openOwn(c)).place, c.req.param('id'))
    return c.body(null, 204)
  })
  app.get('/collections/:address/bodies/:ids', async (c) => {
    const { place, rules } = await entrance.openOwn(c)
    const { bodies, bodyBytes } = rules.limits
    const ids = c.req.param('ids').split(',')
    const addLength = (sum: number, id: string): number => sum + (store.bodyLength(place, id) ?? 0)
    if (ids.length > bodies || ids.reduce(addLength, 0) > bodyBytes) {
      const message = `Ask for at most ${bodies} documents at a time, of ${bodyBytes} bytes in all.`
      throw new CipherloomError('LIMIT_EXCEEDED', message)
    }
    return sendBytes(c, rules.writeBodies(ids.flatMap((id) => store.body(place, id) ?? [])))
  })
  app.post('/collections/:address/searches', async (c) => {
    const { place, registration, rules } = await entrance.openOwn(c)
    const { requestBytes, indexBytes } = rules.limits
    const room = { what: 'search', mostBytes: requestBytes, extraBytes: indexBytes }
    const { reply, computeMs } = await dispatcher.receive(c.req.raw, room, (request) => {
      const job = rules.attachParts(
        request,
        (id, position) => store.part(place, id, position) ?? notFound('document'),
      )
      const session = { service: place.service, id: place.address }
      return dispatcher.evaluate(session, registration, job, c.req.raw.signal)
    })
    return sendBytes(c, reply, timingHeader(computeMs))
  })
  return app
}
