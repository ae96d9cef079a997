import { byId, definitions, element, setText } from '../shared/dom.js'
import { saveFile } from '../shared/save-file.js'
import { excerptOf } from './excerpt.js'
import type { OpenedMail } from './worker.js'

const NO_ADDRESS = byId('address').textContent ?? ''

const shown = new Map<string, HTMLElement>()

export function verdictOf({ problem, spam }: OpenedMail): string {
  if (problem) return 'No verdict'
  return spam ? 'Spam' : 'Not spam'
}

export function showAddress(address: string | undefined): void {
  setText('address', address ?? NO_ADDRESS)
  byId('address').classList.toggle('address', !!address)
}

/** The newest goes on top. */
export function showMail(mail: OpenedMail, onAcknowledge: () => void): void {
  // A restarted worker gives the waiting mail again.
  if (shown.has(mail.id)) return
  const acknowledge = { className: 'secondary', onclick: onAcknowledge }
  const save = { className: 'link', onclick: () => saveMail(mail) }
  const article = element(
    'article',
    { className: mail.spam ? 'mail spam' : 'mail' },
    element('h3', { className: 'verdict' }, verdictOf(mail)),
    ...scoresOf(mail),
    // The keyboard can scroll only what takes the focus.
    element(
      'p',
      { className: 'mail-text passage', dir: 'auto', tabIndex: 0 },
      excerptOf(mail.text),
    ),
    element(
      'div',
      { className: 'row' },
      element('button', acknowledge, 'Acknowledge and delete'),
      element('button', save, 'Save'),
    ),
  )
  shown.set(mail.id, article)
  byId('mails').prepend(article)
  byId('empty').hidden = true
}

export function removeMails(ids: readonly string[] = [...shown.keys()]): void {
  for (const id of ids) {
    shown.get(id)?.remove()
    shown.delete(id)
  }
  byId('empty').hidden = shown.size > 0
}

function scoresOf({ score, clearScore, problem }: OpenedMail): HTMLElement[] {
  if (score === null) return [element('p', { className: 'alert' }, problem ?? '')]
  const scores = definitions([
    ['Decrypted score', formatScore(score)],
    ['Score in the clear', formatScore(clearScore)],
  ])
  const comparison =
    score === clearScore
      ? element('p', { className: 'note' }, 'They are equal. Above 0 is spam.')
      : element(
          'p',
          { className: 'alert' },
          "They differ: the server didn't use this page's filter.",
        )
  return [element('dl', { className: 'scores' }, ...scores), comparison]
}

const formatScore = (score: number) => (score > 0 ? `+${score}` : String(score).replace('-', '−'))

function saveMail({ file, text }: OpenedMail): void {
  // No browser renders this type.
  const content = new Blob([file?.slice() ?? text], { type: 'application/octet-stream' })
  saveFile(file ? 'mail.eml' : 'mail.txt', content)
}
