import { contextOf } from './dom.js'

/** Three bytes make a pixel, until either runs out. Gives the number of bytes drawn. */
export function drawBytes(canvas: HTMLCanvasElement, bytes: Uint8Array): number {
  const image = new ImageData(canvas.width, canvas.height)
  const pixels = Math.min(canvas.width * canvas.height, Math.floor(bytes.length / 3))
  for (let pixel = 0; pixel < pixels; pixel++) {
    image.data.set([...bytes.subarray(3 * pixel, 3 * pixel + 3), 255], 4 * pixel)
  }
  contextOf(canvas).putImageData(image, 0, 0)
  return 3 * pixels
}

export function hexOf(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(' ')
}
