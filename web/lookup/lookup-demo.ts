import type { Plan, Row } from 'cipherloom/lookup'
import { onPress } from '../shared/actions.js'
import { byId, element, numbersTable, setText, tableRow } from '../shared/dom.js'
import { formatBytes, formatCount, formatMs } from '../shared/format.js'
import { addressOf } from '../shared/server.js'
import { askAll, countOf, setUpForm } from './forms.js'
import { Journal, note, quoted } from './journal.js'

const SERVICE = addressOf('parcels')
const [HIT, MISS] = ['14142', '99999']

const field = byId<HTMLInputElement>('key')
/** Set while the worker is connected. */
let plan: Plan | undefined
const journal = new Journal('lookup-steps', SERVICE, () => {
  plan = undefined
})

export function setUpLookup(): void {
  setUpForm('lookup-form', field)
  onPress('look-up', 'lookup', async () => {
    const key = field.value.trim()
    if (!key) throw new Error('Type a parcel number, or choose an example.')
    await connect()
    await lookUp(key)
  })
  onPress('compare-lookups', 'lookup', async () => {
    await connect()
    await askAll([HIT, HIT, MISS], lookUp)
    setText('lookup-status', 'Three lookups are done. Compare what the server saw.')
  })
}

async function connect(): Promise<void> {
  if (plan) return
  setText('lookup-status', 'Making keys…')
  await journal.record(['Connect'], async () => {
    plan = await journal.call((tasks) => tasks.connect(SERVICE))
    return [
      note(
        `Your browser made keys, and sent the public ones (${formatBytes(plan.keyBytes)}). The ` +
          `table's ${formatCount(plan.rows)} rows stay on the server, in ` +
          `${formatCount(plan.buckets)} buckets. It computes on all of them for every query.`,
      ),
    ]
  })
}

function lookUp(key: string): Promise<void> {
  setText('lookup-status', 'Asking…')
  return journal.record(['Look up ', quoted(key)], async () => {
    const { output, cost } = await journal.call((tasks) => tasks.lookUp(key))
    const found = output.length > 0 ? `${countOf(output.length, 'row')} found.` : 'No row found.'
    setText('lookup-status', found)
    const times = `Encrypted in ${formatMs(cost.encryptMs)}, answered in ${formatMs(cost.serverMs)}, decrypted in ${formatMs(cost.decryptMs)}.`
    return [element('p', { className: 'found' }, found), ...tableOf(output), note(times)]
  })
}

/** Without the key's column, which would only repeat the title. */
function tableOf(rows: readonly Row[]): HTMLElement[] {
  if (!plan || rows.length === 0) return []
  const columns = plan.columns.filter((column) => column !== plan?.key)
  const lines = rows.map((row) => {
    const [first, ...others] = columns.map((column) => row[column] ?? '')
    return tableRow(first, ...others)
  })
  const table = numbersTable('Rows found', columns, lines)
  table.classList.add('rows')
  return [table]
}
