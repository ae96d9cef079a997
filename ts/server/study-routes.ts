// The board on which a study's parties leave messages for each other.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Context, Hono } from 'hono'
import { cors } from 'hono/cors'
import { loadBoardRules } from '../protocols/hosts.js'
import { invalidArgument } from '../runtime/arguments.js'
import { equalArrays } from '../runtime/bytes.js'
import { CipherloomError } from '../runtime/errors.js'
import { Gate } from './gate.js'
import type { Settings } from './options.js'
import { notFound, sendBytes } from './replies.js'
import type { StudyStore } from './study-store.js'
import { Upload } from './upload.js'

/** A study's id can't be guessed and its messages are signed, so a page from anywhere may take part. */
export const allowStudyPages = cors({ origin: '*', allowMethods: ['GET', 'POST'], maxAge: 600 })

export function studyRoutes(store: StudyStore, { limits, staticFolder }: Settings): Hono {
  const gate = new Gate(limits.inFlightBytes, limits.queueLength)
  const receive = (
    c: Context,
    what: string,
    limit: number,
    take: (bytes: Uint8Array) => Promise<Response>,
  ) => {
    const upload = new Upload(c.req.raw, what, limit, limits.uploadStallMs)
    return gate.run(upload.maxLength, c.req.raw.signal, async () => take(await upload.read()))
  }
  const recordOf = (id: string): Uint8Array => store.record(id) ?? notFound('study')

  const app = new Hono({ strict: false })
  app.post('/', async (c) => {
    const rules = await loadBoardRules()
    return receive(c, 'study', rules.limits.recordBytes, async (record) => {
      const id = await rules.idOf(record)
      store.addStudy(id, record)
      return c.json({ id }, 201)
    })
  })
  app.get('/:id', (c) => {
    const id = c.req.param('id')
    recordOf(id)
    // Browsers keep the invitation's secret, which follows the #, across the redirection.
    const root = c.req.url.split('?')[0].endsWith('/') ? '../..' : '..'
    if (staticFolder && existsSync(join(staticFolder, 'study/index.html')))
      return c.redirect(`${root}/study/?id=${id}`)
    return c.text(
      'This link is an invitation to a study. Paste it into a study page, or run: cipherloom stats join LINK SHEET',
    )
  })
  app.get('/:id/record', (c) => sendBytes(c, recordOf(c.req.param('id'))))
  app.get('/:id/messages', (c) => {
    const [id, after = '0'] = [c.req.param('id'), c.req.query('after')]
    if (!/^\d{1,9}$/.test(after)) throw invalidArgument('after must be a count of messages.')
    const slots = store.slots(id, Number(after))
    if (slots.length === 0) recordOf(id)
    return c.json({ slots }, 200, { 'cache-control': 'no-store' })
  })
  app.get('/:id/messages/:slot', (c) =>
    sendBytes(c, store.message(c.req.param('id'), c.req.param('slot')) ?? notFound('message')),
  )
  app.post('/:id/messages', async (c) => {
    const id = c.req.param('id')
    const [record, rules] = [recordOf(id), await loadBoardRules()]
    return receive(c, 'message', rules.limits.messageBytes, async (bytes) => {
      const slot = await rules.slotFor(
        { id, record, read: (name) => store.message(id, name) },
        bytes,
      )
      if (store.addMessage(id, slot, bytes)) return c.json({ slot }, 201)
      if (equalArrays(store.message(id, slot) ?? [], bytes)) return c.json({ slot })
      throw new CipherloomError(
        'PROTOCOL_VIOLATION',
        `The study has its ${slot} already, and takes no second one.`,
      )
    })
  })
  return app
}
