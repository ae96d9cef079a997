import { byId, contextOf } from '../shared/dom.js'
import { formatBytes } from '../shared/units.js'

const HEX_BYTES = 96

/** Draws the start of the request that the server got. */
export function showRequest(request: Uint8Array): void {
  const canvas = byId<HTMLCanvasElement>('noise')
  const image = new ImageData(canvas.width, canvas.height)
  const pixels = Math.min(canvas.width * canvas.height, Math.floor(request.length / 3))
  for (let pixel = 0; pixel < pixels; pixel++) {
    image.data.set(request.subarray(3 * pixel, 3 * pixel + 3), 4 * pixel)
    image.data[4 * pixel + 3] = 255
  }
  contextOf(canvas).putImageData(image, 0, 0)
  byId('noise-hint').hidden = true
  byId('request-note').textContent =
    `The first ${formatBytes(3 * pixels)} of the ${formatBytes(request.length)} request, three ` +
    'bytes to a pixel. After a short header it is noise, and new noise each time, even for the ' +
    'same digit.'
  const hex = Array.from(request.subarray(0, HEX_BYTES), (byte) =>
    byte.toString(16).padStart(2, '0'),
  )
  byId('hex').textContent = hex.join(' ')
}

export function clearRequest(): void {
  const canvas = byId<HTMLCanvasElement>('noise')
  contextOf(canvas).clearRect(0, 0, canvas.width, canvas.height)
  byId('noise-hint').hidden = false
  byId('request-note').textContent =
    "The request's real bytes appear here, as pixels and in hexadecimal."
  byId('hex').textContent = ''
}
