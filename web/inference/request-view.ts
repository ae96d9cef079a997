import { drawBytes, hexOf } from '../shared/bytes-view.js'
import { byId, contextOf } from '../shared/dom.js'
import { formatBytes } from '../shared/format.js'

const HEX_BYTES = 96

/** Draws the start of what the server got: the request, or one message of an interactive run. */
export function showRequest(request: Uint8Array, isWhole: boolean): void {
  const drawn = formatBytes(drawBytes(byId('noise'), request))
  const size = formatBytes(request.length)
  const source = isWhole ? `the ${size} request` : `a ${size} message, one of many in this run`
  byId('noise-hint').hidden = true
  byId('request-note').textContent =
    `The first ${drawn} of ${source}, three bytes to a pixel. After a short header it is noise, ` +
    'and new noise each time, even for the same image.'
  byId('hex').textContent = hexOf(request.subarray(0, HEX_BYTES))
}

export function clearRequest(): void {
  const canvas = byId<HTMLCanvasElement>('noise')
  contextOf(canvas).clearRect(0, 0, canvas.width, canvas.height)
  byId('noise-hint').hidden = false
  byId('request-note').textContent =
    "The request's real bytes appear here, as pixels and in hexadecimal."
  byId('hex').textContent = ''
}
