// One study, kept in this thread, so that its readers can be watched.
import { CipherloomError } from 'cipherloom'
import * as statistics from 'cipherloom/statistics'
import { loadBoardRules } from '../../../dist/protocols/hosts.js'
import { memoryStore, startStudy } from '../../protocols/statistics/support.js'
import type { Target } from './campaign.js'

const rules = await loadBoardRules()
const slots = new Map<string, Uint8Array>()
const stored = { id: '', record: new Uint8Array(), read: async (slot: string) => slots.get(slot) }

async function answer(url: string, body?: Uint8Array): Promise<Uint8Array | string> {
  const [, rest] = url.split('/messages')
  if (!body && rest === undefined) return stored.record
  if (!body && rest.startsWith('/')) return slots.get(rest.slice(1))
  if (!body) return JSON.stringify({ slots: [...slots.keys()].slice(Number(rest.split('=')[1])) })
  if (rest === undefined) Object.assign(stored, { id: await rules.idOf(body), record: body })
  else {
    const slot = await rules.slotFor(stored, body)
    if (!slots.has(slot)) slots.set(slot, body)
  }
  return '{}'
}

const fetcher = async (url, init) => new Response(await answer(url, init.body))
const study = await startStudy('http://localhost', { parties: 3 }, fetcher)
await study.submit()
const halfway = study.stores[0].saved
for (let round = 0; round < 3; round++) await study.advance(study.everyone)

export const studyTargets: Target[] = [
  {
    name: "a study's board",
    cases: 8,
    async run({ forge }) {
      await rules.idOf(forge(stored.record))
      for (const [slot, message] of slots)
        if (slot.endsWith('0')) await rules.slotFor(stored, forge(message))
    },
  },
  {
    name: "a study's party",
    cases: 4,
    async run({ forge }) {
      // Half of what can be forged is the saved state, which alone has no signature.
      const fetch = async (url, { body }) => {
        const reply = body ? '{}' : await answer(url)
        if (reply === undefined) throw new CipherloomError('NOT_FOUND', 'No such slot.')
        return new Response(url.endsWith('after=0') ? forge(Buffer.from(reply)) : reply)
      }
      const party = await statistics.join(study.invitations[0], {
        store: memoryStore(forge(halfway)),
        fetch,
      })
      await party.advance()
    },
  },
]
