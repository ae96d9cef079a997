// Where a party's secrets are, whom it trusts with them, and how to copy or delete them.
import { byId, setText } from '../../shared/dom.js'
import { onClick, saveText, worker } from '../page.js'
import type { Seat } from '../storage/database.js'

const OWN_SERVER =
  "This page comes from that same server, so you trust its operator, who could change the page to read your invitation, sheet and key. If you don't, stop here. Ask for a new study whose links open a page hosted by someone you trust, or use such links with the command cipherloom stats join."
const FORGET_UNFINISHED =
  "Delete your key and invitation from this browser? Without a backup you can't come back, and the study may never finish for anyone."
const FORGET_FINISHED = 'Delete this study and its results from this browser?'

export function showKeys({ study, server, invitation, index }: Seat): void {
  setText('server-name', server)
  setText(
    'trust',
    new URL(server).origin === location.origin
      ? OWN_SERVER
      : `It sees only encrypted data. This page comes from ${location.origin}, so you trust whoever runs that, who should not be the server's operator.`,
  )
  setText(
    'storage',
    'This browser has saved your invitation. It makes your key when you take part.',
  )
  onClick('copy-own', async () => {
    await navigator.clipboard.writeText(invitation)
    setText('copied-own', 'Copied. Keep it secret.')
  })
  onClick('save-backup', async () => {
    const backup = await worker.call((tasks) => tasks.backup())
    saveText(`${study.names[index]} ${study.title}`, 'backup.json', backup)
  })
  onClick('forget', async () => {
    if (!confirm(byId('results').hidden ? FORGET_UNFINISHED : FORGET_FINISHED)) return
    await worker.call((tasks) => tasks.forget())
    location.replace(location.pathname)
  })
}

/** For a party that has a key. */
export async function showKeyStorage(): Promise<void> {
  const show = (risk: string) =>
    setText(
      'storage',
      `Your key is only in this browser${risk}. Until the study ends, download a backup after each round, and keep it secret: it holds your key and your totals.`,
    )
  byId('save-backup').hidden = false
  // Firefox asks the user, who may never answer.
  show(', which may delete it to free space or when a private window closes')
  if (await navigator.storage.persist().catch(() => false)) show('')
}
