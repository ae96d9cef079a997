// The invitations of a new study, which exist only on this page until they are saved.
import type { Study } from 'cipherloom/statistics'
import { byId, element, setText } from '../../shared/dom.js'
import { onClick, saveText, showView } from '../page.js'

export function showInvitations({ title, names }: Study, links: readonly string[]): void {
  const unsaved = new Set(links)
  addEventListener('beforeunload', (event) => unsaved.size > 0 && event.preventDefault())

  const entries = links.map((link, party) => {
    const name = names[party]
    const field = element('input', { type: 'text', readOnly: true, value: link, className: 'code' })
    field.addEventListener('focus', () => field.select())
    field.addEventListener('copy', () => unsaved.delete(link))
    const copy = element(
      'button',
      { type: 'button', className: 'secondary', ariaLabel: `Copy the link for ${name}` },
      'Copy',
    )
    copy.addEventListener('click', async () => {
      try {
        await navigator.clipboard.writeText(link)
        unsaved.delete(link)
        setText('copied', `The link for ${name} is copied.`)
      } catch {
        field.focus()
        setText('copied', 'The browser refused to copy. The link is selected, for you to copy.')
      }
    })
    return element('li', {}, element('label', { className: 'field' }, name, field), copy)
  })
  byId('invitations').replaceChildren(...entries)

  onClick('save-invitations', () => {
    const parts = links.map((link, party) => `For ${names[party]}:\n${link}\n`)
    saveText(title, 'invitations.txt', [`Invitations to ${title}\n`, ...parts].join('\n'))
    unsaved.clear()
  })
  showView('invite', title, 'The study is created. It starts once every party has joined.')
}
