// Puts a view's report, and the state of its job, on the page.
import { byId, element, numbersTable, setText, tableRow } from '../shared/dom.js'
import { formatCount, PENDING } from '../shared/format.js'
import { showChart } from '../shared/plot/draw.js'
import type { Report, Table } from './views/view.js'
import type { Job } from './work/job.js'

const STATES = {
  sampling: 'Sampling…',
  paused: 'Paused.',
  computing: 'Computing…',
  failed: 'Stopped.',
  done: 'Done.',
}

/** What each table's card now shows. One that hasn't changed is kept, with any selected text. */
const shownTables = new WeakMap<Element, string>()

export function showReport(report: Report, job: Job): void {
  showFigure(report, job)
  showProgress(report, job)
  setText('error', [...job.problems].join(' '))
  const parent = byId('tables')
  const isOver = job.state === 'failed'
  report.tables.forEach((table, at) => {
    const card =
      parent.children[at] ?? parent.appendChild(element('section', { className: 'card' }))
    const key = JSON.stringify([table, isOver])
    if (shownTables.get(card) !== key) card.replaceChildren(...tableParts(table, isOver))
    shownTables.set(card, key)
  })
  while (parent.children.length > report.tables.length) parent.lastElementChild?.remove()
}

function showFigure({ chart }: Report, job: Job): void {
  showChart(byId('chart'), chart)
  if (!chart && job.state === 'failed') byId('chart').replaceChildren()
  // Unlike `disabled`, this attribute leaves the keyboard's focus where it is.
  for (const button of byId('downloads').children) button.ariaDisabled = String(!chart)
}

function showProgress({ progress }: Report, { state }: Job): void {
  setText('status', STATES[state])
  setText('pause', state === 'paused' ? 'Resume' : 'Pause')
  byId('pause').ariaDisabled = String(state !== 'paused' && state !== 'sampling')
  byId('pause').hidden = byId('progress').hidden = !progress
  const { done = 0, target = 1, unit } = progress ?? {}
  setText('count', unit ? `${formatCount(done)} of ${formatCount(target)} ${unit}` : '')
  byId<HTMLProgressElement>('progress').value = done / target
}

function tableParts({ title, columns, rows, note }: Table, isOver: boolean): HTMLElement[] {
  const settle = (cell: string) => (isOver && cell === PENDING ? 'not available' : cell)
  const lines = rows.map(([name, ...cells]) => tableRow(name, ...cells.map(settle)))
  const table = numbersTable(title, columns, lines)
  return [element('h2', {}, title), table, element('p', { className: 'note' }, note)]
}
