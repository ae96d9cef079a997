// The collections of a search service. A worker gets each search with the stored parts that it names.
import { Hono } from 'hono'
import { loadCollectionRules } from '../../protocols/hosts.js'
import { base64Url } from '../../runtime/base64.js'
import { CipherloomError } from '../../runtime/errors.js'
import { idOf } from '../../runtime/web-crypto.js'
import type { Parts } from '../parts.js'
import { notFound } from '../refusals.js'
import { Entrance } from './entrance.js'
import { type Env, sendBytes, sendStored, timingHeader } from './replies.js'

const COLLECTIONS = {
  protocol: 'search',
  serviceNoun: 'search service',
  noun: 'collection',
  refusal: "Only the collection's owner may read, search or change it.",
  loadRules: loadCollectionRules,
} as const

export function collectionRoutes(parts: Parts): Hono<Env> {
  const { store, intake, evaluator } = parts
  const entrance = new Entrance(COLLECTIONS, parts)
  const app = new Hono<Env>({ strict: false })
  app.post('/collections', (c) => entrance.register(c))
  app.delete('/collections/:address', async (c) => {
    await store.destroy((await entrance.openOwn(c)).owner)
    return c.body(null, 204)
  })
  app.get('/collections/:address/documents', async (c) => {
    const { owner } = await entrance.openOwn(c)
    return sendStored(c, async () => {
      const listed = await store.list(owner)
      return {
        documents: listed.map(({ name, note, ...sizes }) => ({ id: name, tag: note, ...sizes })),
      }
    })
  })
  app.post('/collections/:address/documents', async (c) => {
    const { owner, rules } = await entrance.openOwn(c)
    const expected = { what: 'document', mostBytes: rules.limits.documentBytes }
    return intake.receive(c.var.caller, expected, async (bytes) => {
      const { body, tag, parts } = rules.readDocument(bytes)
      const id = await idOf(body)
      await store.add(owner, { name: id, note: base64Url(tag), bytes: body, parts })
      return c.json({ id }, 201)
    })
  })
  app.delete('/collections/:address/documents/:id', async (c) => {
    await store.remove((await entrance.openOwn(c)).owner, c.req.param('id'))
    return c.body(null, 204)
  })
  app.get('/collections/:address/bodies/:ids', async (c) => {
    const { owner, rules } = await entrance.openOwn(c)
    const { bodies, bodyBytes } = rules.limits
    const tooMuch = `Ask for at most ${bodies} documents at a time, of ${bodyBytes} bytes in all.`
    const ids = c.req.param('ids').split(',')
    if (ids.length > bodies) throw new CipherloomError('LIMIT_EXCEEDED', tooMuch)
    return sendStored(c, async () => {
      const found: Uint8Array[] = []
      for (const id of ids) {
        const body = await store.item(owner, id)
        if (body) found.push(body)
        if (found.reduce((sum, { length }) => sum + length, 0) > bodyBytes)
          throw new CipherloomError('LIMIT_EXCEEDED', tooMuch)
      }
      return rules.writeBodies(found)
    })
  })
  app.post('/collections/:address/searches', async (c) => {
    const { owner, rules } = await entrance.openOwn(c)
    const { requestBytes, indexBytes } = rules.limits
    const expected = { what: 'search', mostBytes: requestBytes, extraBytes: indexBytes }
    const partAt = async (id: string, place: number) =>
      (await store.part(owner, id, place)) ?? notFound('document')
    const { reply, computeMs } = await intake.receive(c.var.caller, expected, async (search) => {
      const request = await rules.attachParts(search, partAt)
      return evaluator.respond({ owner, request, isLarge: false }, c.req.raw.signal)
    })
    return sendBytes(c, reply, timingHeader(computeMs))
  })
  return app
}
