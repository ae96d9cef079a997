// One client's keys for one service, and its requests under them.
import { randomBytes } from 'node:crypto'
import { type Context, Hono } from 'hono'
import type { Parts } from '../parts.js'
import { ownerGone } from '../refusals.js'
import { release } from '../release.js'
import type { Owner } from '../storage/owner.js'
import { digestOf } from '../tokens.js'
import { type Env, sendBytes, timingHeader } from './replies.js'

export const newSessionId = (): string => randomBytes(24).toString('base64url')

export function sessionRoutes({ catalog, store, intake, pool, evaluator }: Parts): Hono<Env> {
  /** A session opens only with its id and its token, under one build. The database has neither secret. */
  const ownerOf = (c: Context<Env>, id: string): Owner => {
    const service = c.req.param('service') ?? ''
    const address = digestOf(`${catalog.get(service).version} ${c.var.token} ${id}`)
    return { kind: 'session', service, address }
  }

  const app = new Hono<Env>({ strict: false })
  app.post('/sessions', (c) => {
    const id = newSessionId()
    const owner = ownerOf(c, id)
    const expected = { what: 'key upload', mostBytes: catalog.get(owner.service).limits.keyBytes }
    return intake.receive(c.var.caller, expected, async (keys) => {
      try {
        await pool.open(owner, keys, c.req.raw.signal)
        await store.register(owner, keys, c.var.caller.client)
        return c.json({ session: id }, 201)
      } finally {
        release(keys)
      }
    })
  })
  app.post('/sessions/:id/requests', async (c) => {
    const owner = ownerOf(c, c.req.param('id'))
    const mostBytes = catalog.get(owner.service).limits.requestBytes
    const expected = { what: 'request', mostBytes, mayBeLarge: true }
    if (!(await store.has(owner))) {
      await intake.discard(c.var.caller, expected)
      ownerGone(owner)
    }
    store.touch(owner)
    const { reply, computeMs } = await intake.receive(c.var.caller, expected, (request, isLarge) =>
      evaluator.respond({ owner, request, isLarge }, c.req.raw.signal),
    )
    return sendBytes(c, reply, timingHeader(computeMs))
  })
  app.delete('/sessions/:id', async (c) => {
    await store.destroy(ownerOf(c, c.req.param('id')))
    return c.body(null, 204)
  })
  return app
}
