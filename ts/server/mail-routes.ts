// The mailboxes of a filtering service. A worker scores each mail, and the result is stored.
import { type Context, Hono } from 'hono'
import { loadMailRules } from '../protocols/hosts.js'
import type { OwnerRules } from '../runtime/service.js'
import { idOf } from '../runtime/web-crypto.js'
import type { Dispatcher } from './dispatcher.js'
import { Entrance, type PlaceKind } from './entrance.js'
import type { MailStore } from './mail-store.js'
import { notFound, sendBytes, timingHeader } from './replies.js'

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

export function mailRoutes(store: MailStore, dispatcher: Dispatcher): Hono {
  const entrance = new Entrance(MAILBOXES, store, dispatcher)
  const openOwn = async (c: Context) => (await entrance.openOwn(c)).place

  const app = new Hono({ strict: false })
  app.post('/mailboxes', (c) => entrance.register(c))
  app.get('/mailboxes/:address', async (c) =>
    sendBytes(c, (await MAILBOXES.loadRules(entrance.open(c).registration)).published),
  )
  app.post('/mailboxes/:address/mails', async (c) => {
    const { place: mailbox, registration } = entrance.open(c)
    const { service, address } = mailbox
    let id = ''
    const { reply, computeMs } = await dispatcher.respondWith(
      { service, id: address },
      registration,
      c.req.raw,
      async (mail) => {
        // A mail that is sent again, because its receipt was lost, is kept once.
        id = await idOf(mail)
      },
    )
    const { manifest } = dispatcher.describe(service)
    store.add(mailbox, id, { id: await idOf(manifest), bytes: manifest }, reply)
    return c.json({ id }, 201, timingHeader(computeMs))
  })
  app.get('/mailboxes/:address/mails', async (c) =>
    c.json({ mails: store.list(await openOwn(c)) }, 200, { 'cache-control': 'no-store' }),
  )
  app.get('/mailboxes/:address/mails/:id', async (c) =>
    sendBytes(c, store.mail(await openOwn(c), c.req.param('id')) ?? notFound('mail')),
  )
  app.delete('/mailboxes/:address/mails/:id', async (c) => {
    store.remove(await openOwn(c), c.req.param('id'))
    return c.body(null, 204)
  })
  app.get('/manifests/:id', (c) =>
    sendBytes(c, store.manifest(c.req.param('id')) ?? notFound('manifest')),
  )
  return app
}
