// The board on which a study's parties leave messages for each other.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Hono } from 'hono'
import { loadBoardRules } from '../../protocols/hosts.js'
import { invalidArgument } from '../../runtime/arguments.js'
import { equalArrays } from '../../runtime/bytes.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { Parts } from '../parts.js'
import { notFound } from '../refusals.js'
import type { Owner } from '../storage/owner.js'
import { type Env, sendStored } from './replies.js'

const studyAt = (address: string): Owner => ({ kind: 'study', service: '', address })

export function studyRoutes({
  store,
  intake,
  settings: { tokens, staticFolder },
}: Parts): Hono<Env> {
  const find = async (id: string): Promise<Owner> => {
    if (!(await store.has(studyAt(id)))) notFound('study')
    store.touch(studyAt(id))
    return studyAt(id)
  }
  const recordOf = async (id: string): Promise<Uint8Array> =>
    (await store.registration(studyAt(id))) ?? notFound('study')

  const app = new Hono<Env>({ strict: false })
  app.post('/', async (c) => {
    tokens.admit('studies', c.req.header('authorization'))
    const rules = await loadBoardRules()
    const expected = { what: 'study', mostBytes: rules.limits.recordBytes }
    return intake.receive(c.var.caller, expected, async (record) => {
      const id = await rules.idOf(record)
      await store.register(studyAt(id), record, c.var.caller.client)
      return c.json({ id }, 201)
    })
  })
  app.get('/:id', async (c) => {
    const { address: id } = await find(c.req.param('id'))
    // Browsers keep the invitation's secret, which follows the #, across the redirection.
    const root = c.req.url.split('?')[0].endsWith('/') ? '../..' : '..'
    if (staticFolder && existsSync(join(staticFolder, 'study/index.html')))
      return c.redirect(`${root}/study/?id=${id}`)
    return c.text(
      'This link is an invitation to a study. Paste it into a study page, or run: cipherloom stats join LINK SHEET',
    )
  })
  app.get('/:id/record', (c) => sendStored(c, () => recordOf(c.req.param('id'))))
  app.get('/:id/messages', async (c) => {
    const after = c.req.query('after') ?? '0'
    if (!/^\d{1,9}$/.test(after)) throw invalidArgument('after must be a count of messages.')
    return sendStored(c, async () => {
      const listed = await store.list(await find(c.req.param('id')), Number(after))
      return { slots: listed.map(({ name }) => name) }
    })
  })
  app.get('/:id/messages/:slot', (c) => {
    const { id, slot } = c.req.param()
    return sendStored(c, async () => (await store.item(studyAt(id), slot)) ?? notFound('message'))
  })
  app.post('/:id/messages', async (c) => {
    const id = c.req.param('id')
    const [study, rules] = [await find(id), await loadBoardRules()]
    const read = (slot: string) => store.item(study, slot)
    const expected = { what: 'message', mostBytes: rules.limits.messageBytes }
    return intake.receive(c.var.caller, expected, async (bytes) => {
      const slot = await rules.slotFor({ id, record: await recordOf(id), read }, bytes)
      if (await store.add(study, { name: slot, bytes })) return c.json({ slot }, 201)
      if (equalArrays((await read(slot)) ?? [], bytes)) return c.json({ slot })
      throw new CipherloomError(
        'PROTOCOL_VIOLATION',
        `The study has its ${slot} already, and takes no second one.`,
      )
    })
  })
  return app
}
