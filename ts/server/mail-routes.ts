// The mailboxes of a filtering service. A worker scores each mail, and the result is stored.
import { type Context, Hono } from 'hono'
import { loadMailRules } from '../protocols/hosts.js'
import { CipherloomError } from '../runtime/errors.js'
import { idOf } from '../runtime/web-crypto.js'
import type { Dispatcher } from './dispatcher.js'
import type { Mailbox, MailStore } from './mail-store.js'
import { notFound, sendBytes } from './replies.js'

export function mailRoutes(store: MailStore, dispatcher: Dispatcher): Hono {
  const serviceOf = (c: Context): string => {
    const service = c.req.param('service') ?? ''
    return dispatcher.describe(service).plan.protocol === 'spam'
      ? service
      : notFound('mail service')
  }
  const open = (c: Context) => {
    const mailbox = { service: serviceOf(c), address: c.req.param('address') ?? '' }
    return { mailbox, registration: store.registration(mailbox) ?? notFound('mailbox') }
  }
  const openOwn = async (c: Context): Promise<Mailbox> => {
    const { mailbox, registration } = open(c)
    if ((await loadMailRules()).admits(registration, c.req.header('mailbox-token') ?? ''))
      return mailbox
    throw new CipherloomError(
      'ACCESS_DENIED',
      "Only the mailbox's recipient may read or delete its mail.",
    )
  }

  const app = new Hono({ strict: false })
  app.post('/mailboxes', async (c) => {
    const service = serviceOf(c)
    const registration = await dispatcher.checkKeys(service, c.req.raw)
    const address = await idOf(registration)
    store.register({ service, address }, registration)
    return c.json({ address }, 201)
  })
  app.get('/mailboxes/:address', (c) => sendBytes(c, open(c).registration))
  app.post('/mailboxes/:address/mails', async (c) => {
    const { mailbox, registration } = open(c)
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
    return c.json({ id }, 201, { 'server-timing': `compute;dur=${computeMs.toFixed(3)}` })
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
