import type { Receipt } from 'cipherloom/spam'
import { drawBytes, hexOf } from '../shared/bytes-view.js'
import { byId, element, numbersTable, setText, tableRow } from '../shared/dom.js'
import { formatBytes, formatCount } from '../shared/format.js'
import type { Exchange } from '../shared/wire.js'

const HEX_BYTES = 64
const MOST_ROWS = 10
const ID = /[\w-]{43}/g
const SENDING = 'POST mailboxes/…/mails'
const PURPOSES: Readonly<Record<string, string>> = {
  'GET manifest': "The filter's words",
  'GET manifests/…': "The filter's words",
  'POST mailboxes': 'A new mailbox',
  'GET mailboxes/…': "The mailbox's keys",
  [SENDING]: 'The encrypted mail',
  'GET mailboxes/…/mails': 'The list of mail',
  'GET mailboxes/…/mails/…': 'The scored mail',
  'DELETE mailboxes/…/mails/…': 'Acknowledgement',
}

let rows: HTMLElement[] = []

/** The next request begins a new table. */
export function restartTraffic(): void {
  rows = []
}

export function showExchange(exchange: Exchange): void {
  const { method, path, status, request, response } = exchange
  const route = `${method} ${path.replace(ID, '…')}`
  const purpose = `${PURPOSES[route] ?? 'A request'}${status < 400 ? '' : ` (error ${status})`}`
  const heading = element('div', {}, purpose, element('small', {}, route))
  rows = [...rows, tableRow(heading, formatCount(request.length), formatCount(response.length))]
  rows = rows.slice(-MOST_ROWS)
  byId('traffic').replaceChildren(
    numbersTable('The latest requests', ['Latest requests', 'Bytes in', 'Out'], rows),
  )
  if (route === SENDING) showBytes(request)
}

export function showLearned(address: string, { wordBytes, sealedBytes }: Receipt): void {
  setText(
    'learned',
    `Mailbox ${address.slice(0, 8)}… got a mail at ${new Date().toLocaleTimeString('en')}. Sealed, ` +
      `it has ${formatCount(sealedBytes)} bytes, which gives away its length. Its encrypted words ` +
      `have ${formatCount(wordBytes)} bytes, as every mail's do.`,
  )
}

function showBytes(request: Uint8Array): void {
  const drawn = drawBytes(byId<HTMLCanvasElement>('noise'), request)
  byId('noise-hint').hidden = true
  setText(
    'noise-note',
    `The first ${formatBytes(drawn)} of the ${formatBytes(request.length)} that arrived, three ` +
      'bytes to a pixel. After a short header it is noise, and new noise each time.',
  )
  setText('hex', hexOf(request.subarray(0, HEX_BYTES)))
}
