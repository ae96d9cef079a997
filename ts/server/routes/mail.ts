// The mailboxes of a filtering service. A worker scores each mail, and the result is stored.
import { type Context, Hono } from 'hono'
import { loadMailRules } from '../../protocols/hosts.js'
import type { OwnerRules } from '../../runtime/service.js'
import { idOf } from '../../runtime/web-crypto.js'
import type { Parts } from '../parts.js'
import { notFound } from '../refusals.js'
import { Entrance, type PlaceKind } from './entrance.js'
import { type Env, sendBytes, sendStored, timingHeader } from './replies.js'

const MAILBOXES: PlaceKind<OwnerRules> = {
  protocol: 'spam',
  serviceNoun: 'mail service',
  noun: 'mailbox',
  refusal: "Only the mailbox's recipient may read or delete its mail.",
  async loadRules(registration) {
    const rules = await loadMailRules()
    return {
      get published() {
        return rules.publish(registration)
      },
      admits: (token) => rules.admits(registration, token),
    }
  },
}

export function mailRoutes(parts: Parts): Hono<Env> {
  const { catalog, store, intake, evaluator } = parts
  const entrance = new Entrance(MAILBOXES, parts)
  const openOwn = async (c: Context<Env>) => (await entrance.openOwn(c)).owner

  const app = new Hono<Env>({ strict: false })
  app.post('/mailboxes', (c) => entrance.register(c))
  app.get('/mailboxes/:address', async (c) =>
    sendBytes(c, (await entrance.open(c)).rules.published),
  )
  app.post('/mailboxes/:address/mails', async (c) => {
    const { owner } = await entrance.open(c)
    const { limits, version } = catalog.get(owner.service)
    const expected = { what: 'mail', mostBytes: limits.requestBytes, mayBeLarge: true }
    return intake.receive(c.var.caller, expected, async (request, isLarge) => {
      // A mail that is sent again, because its receipt was lost, is kept once.
      const id = await idOf(request)
      const job = { owner, request, isLarge }
      const { reply, computeMs } = await evaluator.respond(job, c.req.raw.signal)
      await store.add(owner, { name: id, note: version, bytes: reply })
      return c.json({ id }, 201, timingHeader(computeMs))
    })
  })
  app.get('/mailboxes/:address/mails', async (c) => {
    const owner = await openOwn(c)
    return sendStored(c, async () => {
      const listed = await store.list(owner)
      return { mails: listed.map(({ name, note, bytes }) => ({ id: name, manifest: note, bytes })) }
    })
  })
  app.get('/mailboxes/:address/mails/:id', async (c) => {
    const owner = await openOwn(c)
    return sendStored(
      c,
      async () => (await store.item(owner, c.req.param('id'))) ?? notFound('mail'),
    )
  })
  app.delete('/mailboxes/:address/mails/:id', async (c) => {
    await store.remove(await openOwn(c), c.req.param('id'))
    return c.body(null, 204)
  })
  app.get('/manifests/:id', async (c) => {
    // A manifest is found only under its own service, whose token was checked.
    const name = `${c.req.param('service')}/${c.req.param('id')}`
    return sendStored(c, async () => (await store.manifest(name)) ?? notFound('manifest'))
  })
  return app
}
