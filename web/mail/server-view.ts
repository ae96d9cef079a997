import type { Receipt } from 'cipherloom/spam'
import { byId, contextOf, element, numbersTable, setText, tableRow } from '../shared/dom.js'
import { formatCount } from '../shared/format.js'
import { formatBytes } from '../shared/units.js'
import type { Exchange } from './wire.js'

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
  const { method, path, status, requestBytes, responseBytes } = exchange
  const route = `${method} ${path.replace(ID, '…')}`
  const purpose = `${PURPOSES[route] ?? 'A request'}${status < 400 ? '' : ` (error ${status})`}`
  const heading = element('div', {}, purpose, element('small', {}, route))
  rows = [...rows, tableRow(heading, formatCount(requestBytes), formatCount(responseBytes))]
  rows = rows.slice(-MOST_ROWS)
  byId('traffic').replaceChildren(
    numbersTable('The latest requests', ['Latest requests', 'Bytes in', 'Out'], rows),
  )
  if (route === SENDING) showBytes(exchange)
}

export function showLearned(address: string, { wordBytes, sealedBytes }: Receipt): void {
  setText(
    'learned',
    `Mailbox ${address.slice(0, 8)}… got a mail at ${new Date().toLocaleTimeString('en')}. Sealed, ` +
      `it has ${formatCount(sealedBytes)} bytes, which gives away its length. Its encrypted words ` +
      `have ${formatCount(wordBytes)} bytes, as every mail's do.`,
  )
}

function showBytes({ requestStart, requestBytes }: Exchange): void {
  const canvas = byId<HTMLCanvasElement>('noise')
  const image = new ImageData(canvas.width, canvas.height)
  const pixels = Math.min(canvas.width * canvas.height, Math.floor(requestStart.length / 3))
  for (let pixel = 0; pixel < pixels; pixel++) {
    image.data.set([...requestStart.subarray(3 * pixel, 3 * pixel + 3), 255], 4 * pixel)
  }
  contextOf(canvas).putImageData(image, 0, 0)
  byId('noise-hint').hidden = true
  setText(
    'noise-note',
    `The first ${formatBytes(3 * pixels)} of the ${formatBytes(requestBytes)} that arrived, three ` +
      'bytes to a pixel. After a short header it is noise, and new noise each time.',
  )
  const start = Array.from(requestStart.subarray(0, HEX_BYTES))
  setText('hex', start.map((byte) => byte.toString(16).padStart(2, '0')).join(' '))
}
