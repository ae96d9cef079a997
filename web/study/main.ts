import { byId } from '../shared/dom.js'
import { invitationInAddress } from './address.js'
import { showCreate } from './create/view.js'
import { showHome } from './home-view.js'
import { showPageError } from './page.js'
import { showParty } from './party/view.js'
import { findSeat } from './storage/database.js'

// A second invitation to the same page differs only after the #, which loads nothing by itself.
addEventListener('hashchange', () => location.reload())
// The browser would leave the page to show a file that misses the drop zone.
for (const type of ['dragover', 'drop'] as const) {
  addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault()
  })
}
byId('retry').addEventListener('click', () => location.reload())

route().catch(showPageError)

async function route(): Promise<void> {
  if (!isSecureContext)
    throw new Error('Browsers allow encryption only over https or on localhost. Use either.')
  // A meta element can't set frame-ancestors, and a framing page could steer the user's clicks.
  if (window.top !== window) throw new Error('Open this page in a tab of its own.')

  const query = new URLSearchParams(location.search)
  const invitation = invitationInAddress(new URL(location.href))
  if (invitation) return showParty(invitation)
  if (query.has('new')) return showCreate()
  const key = query.get('seat')
  const seat = key ? await findSeat(key) : undefined
  if (seat) return showParty(seat.invitation)
  await showHome()
  if (key || query.has('id'))
    throw new Error(
      'This address is not a whole invitation. Paste yours, with the part after the #, or restore a backup.',
    )
}
