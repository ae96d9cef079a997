// One party's cost in a large study. The server is a process of its own, and the parties take turns.
import * as statistics from 'cipherloom/statistics'
import { withHosts } from '../../lib/hosts.mjs'
import { median, printTable, short, size } from '../report.mjs'
import { timeUnit } from '../seal.mjs'
import { timed } from '../timing.mjs'

const PARTIES = 50
const GROUPS = 5000

/** @param {import('../settings.mjs').Settings} settings */
export function benchmarkStudy(settings) {
  return withHosts(async (hosts) => {
    const { url } = await hosts.start('serve', {}, { flags: ['--data', 'data'] })
    const count = settings.isQuick ? 3 : PARTIES
    const rows = []
    for (const threshold of [count, Math.ceil((2 * count) / 3)]) {
      rows.push(await measure(url, count, threshold))
    }
    printTable('', rows)
  })
}

/**
 * @param {string} url
 * @param {number} count of parties
 * @param {number} threshold
 */
async function measure(url, count, threshold) {
  const categories = Array.from({ length: GROUPS }, (_, group) => `group ${group}`)
  const columns = { loss: { min: -1e6, max: 1e6, decimals: 2 }, group: { categories } }
  const { invitations } = await statistics.createStudy(url, {
    parties: count,
    threshold,
    columns,
    groups: ['group'],
  })
  const sheet = categories.map((group, at) => ({ group, loss: `${at}.01` }))
  const unitMs = []
  const [ms, bytes] = [invitations.map(() => 0), invitations.map(() => 0)]
  /** @type {<T>(party: number, step: () => Promise<T>) => Promise<T>} */
  const charge = async (party, step) => {
    const [result, spent] = await timed(step)
    ms[party] += spent
    return result
  }

  const parties = []
  for (const [index, invitation] of invitations.entries()) {
    /** @type {typeof fetch} */
    const counting = async (address, init) => {
      const response = await fetch(address, init)
      const sent = init?.body instanceof Uint8Array ? init.body.length : 0
      bytes[index] += sent + Number(response.headers.get('content-length'))
      return response
    }
    const options = {
      store: { load: () => undefined, save() {} },
      fetch: counting,
      patienceMs: 1e9,
    }
    const party = await charge(index, () => statistics.join(invitation, options))
    await charge(index, () => party.submit(sheet))
    parties.push(party)
  }
  for (const waiting = new Set(parties); waiting.size > 0; ) {
    for (const party of waiting) {
      const { results } = await charge(party.index, () => party.advance())
      if (party.index % 5 === 0) unitMs.push(timeUnit())
      if (!results) continue
      if (results.groups?.[0].groups[7].totals.loss !== ((701 * count) / 100).toFixed(2))
        throw new Error('A total is wrong')
      waiting.delete(party)
    }
  }
  return {
    'Needed to decrypt': threshold,
    'Median time (s)': short(median(ms) / 1000),
    'Median (R)': short(median(ms) / median(unitMs)),
    'Slowest (R)': short(Math.max(...ms) / median(unitMs)),
    'Most traffic': size(Math.max(...bytes)),
  }
}
