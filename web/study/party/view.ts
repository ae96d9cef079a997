// One party's view of one study.
import type { Results, Status } from 'cipherloom/statistics'
import { proxy } from 'comlink'
import { byId, setText } from '../../shared/dom.js'
import { readInvitation } from '../address.js'
import { onClick, saveText, showRetry, showView, worker } from '../page.js'
import { resultsView } from '../results/view.js'
import type { Seat } from '../storage/database.js'
import { termsOf } from '../terms-view.js'
import type { News } from '../work/session.js'
import { showKeyStorage, showKeys } from './keys-view.js'
import { showProgress } from './progress-view.js'
import { showInputState, showSheet } from './sheet-view.js'

const NOTICES = {
  locked: 'This study is open in another tab. Close that one, and this one takes over.',
  offline: "The study's server can't be reached. Nothing is lost, and this page keeps trying.",
}
const BACKUP_NOTICES = {
  none: '',
  restored: 'The backup is restored. From now on, use only this browser for this study.',
  ignored:
    'The backup was not used. This browser already has a key for this study, and an older copy would forget what it has signed.',
}

export async function showParty(link: string, backupState?: Uint8Array): Promise<void> {
  const invitation = await readInvitation(link)
  let onStatus = (_: Status) => {}
  const onNews = (news: News) => {
    if (news.kind === 'status') onStatus(news.status)
    else if (news.kind === 'failed') showFailure(news.message)
    else setText('notice', NOTICES[news.kind])
  }
  setText('notice', 'Opening the study…')
  const { seat, hasJoined, backup } = await worker.call((tasks) =>
    tasks.open(invitation, backupState, proxy(onNews)),
  )
  // The invitation is stored now, so its secret can leave the address bar.
  history.replaceState(null, '', `?seat=${seat.key}`)
  setText('notice', BACKUP_NOTICES[backup])
  onStatus = (status) => {
    setText('notice', BACKUP_NOTICES[backup])
    showStatus(seat, status)
  }

  const { study, index, status } = seat
  byId('terms').replaceChildren(termsOf(study))
  byId('welcome').hidden = hasJoined
  showKeys(seat)
  showSheet(study, showJoined)
  onClick('take-part', async () => {
    await worker.call((tasks) => tasks.follow())
    showJoined()
    byId('progress-title').focus()
  })
  onClick('close-early', closeEarly, 'close-error')
  if (hasJoined) showJoined()
  else setText('submit', 'Take part, encrypt and submit')
  if (status) showStatus(seat, status)
  showView('party', study.title, `Your place in this study: ${study.names[index]}.`)
  if (hasJoined && !status?.results) await worker.call((tasks) => tasks.follow())
}

function showJoined(): void {
  byId('welcome').hidden = true
  byId('progress').hidden = false
  if (!byId('stage').textContent) setText('stage', 'Contacting the server…')
  setText('submit', 'Encrypt and submit')
  showKeyStorage()
}

function showFailure(message: string): void {
  setText('stage', 'Stopped. The message at the top of the page says why.')
  showRetry(message)
}

function showStatus(seat: Seat, status: Status): void {
  showProgress(seat, status)
  showInputState(status, seat.index)
  if (status.results && byId('results').hidden) showResults(seat, status.results)
}

async function closeEarly(): Promise<void> {
  setText('close-error', '')
  const question =
    'Close the study with the inputs that have arrived? The other parties can then never submit.'
  if (confirm(question)) await worker.call((tasks) => tasks.closeEarly())
}

function showResults({ study }: Seat, results: Results): void {
  byId('joint').replaceChildren(resultsView(results, { isJoint: true }))
  byId('results').hidden = false
  byId('fingerprint-advice').hidden = true
  onClick('save-csv', async () =>
    saveText(study.title, 'results.csv', await worker.call((tasks) => tasks.resultsToCsv(results))),
  )
  onClick('save-json', () =>
    saveText(study.title, 'results.json', JSON.stringify(results, null, 2)),
  )
}
