// The stage that a study has reached, and who is holding it up.
import type { Status } from 'cipherloom/statistics'
import { byId, element, numbersTable, setText, tableRow } from '../../shared/dom.js'
import type { Seat } from '../storage/database.js'

type Stage = Status['stage']

const STAGES: Record<Stage, { readonly name: string; readonly task: string }> = {
  enrolling: { name: 'Joining', task: 'to join' },
  'making keys': { name: 'Making the key', task: 'to help make the joint key' },
  'collecting inputs': { name: 'Collecting sheets', task: 'to submit' },
  'signing the list': { name: 'Agreeing on the inputs', task: 'to sign the list of inputs' },
  decrypting: { name: 'Decrypting', task: 'to help decrypt' },
  done: { name: 'Done', task: '' },
}
const MOST_NAMED = 4

export function stageName(stage: Stage): string {
  return STAGES[stage].name
}

export function showProgress(seat: Seat, status: Status): void {
  const { stage, fingerprint = '', canClose } = status
  const { parties, minParties } = seat.study
  const stages = (Object.keys(STAGES) as Stage[]).filter(
    (each) => each !== 'signing the list' || minParties < parties,
  )
  byId('stages').replaceChildren(
    ...stages.map((each, at) => {
      const className = at < stages.indexOf(stage) ? 'passed' : ''
      const ariaCurrent = each === stage ? 'step' : null
      return element('li', { className, ariaCurrent }, stageName(each))
    }),
  )
  setText('stage', sentenceOf(seat, status))
  setText('fingerprint', fingerprint)
  byId('roster').replaceChildren(rosterOf(seat, status))
  byId('fingerprint-part').hidden = !fingerprint
  byId('keep-open').hidden = stage === 'done'
  byId('close-early').hidden = !canClose
}

function sentenceOf({ study, index }: Seat, { stage, awaited, contributors }: Status): string {
  if (stage === 'done') return `Done, with the inputs of ${contributors.length} parties.`
  const names = awaited.map((party) => (party === index ? 'you' : study.names[party]))
  const who =
    names.length > MOST_NAMED ? `${names.length} parties` : new Intl.ListFormat('en').format(names)
  return `Waiting for ${who} ${STAGES[stage].task}.`
}

function rosterOf({ study, index }: Seat, { stage, awaited, contributors }: Status): HTMLElement {
  const isClosed = ['signing the list', 'decrypting', 'done'].includes(stage)
  const [present, absent] = isClosed ? ['Counted', 'Not counted'] : ['Arrived', 'Not yet']
  const rows = study.names.map((name, party) => {
    const isAwaited = awaited.includes(party)
    const row = tableRow(
      party === index ? `${name} (you)` : name,
      isAwaited ? 'Awaited' : 'Not awaited',
      contributors.includes(party) ? present : absent,
    )
    row.cells[1].className = isAwaited ? 'awaited' : 'note'
    return row
  })
  return numbersTable('Parties', ['Party', 'This round', 'Input'], rows)
}
