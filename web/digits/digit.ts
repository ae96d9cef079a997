import { contextOf } from '../shared/dom.js'

export const SIDE = 28

export interface Digit {
  /** Row by row, from 0 for paper to 255 for ink. */
  readonly pixels: Uint8Array
  /** What MNIST says it is; a drawing has none. */
  readonly label?: number
}

/** Fills the canvas with the digit, in white on a clear ground. */
export function paintDigit(canvas: HTMLCanvasElement, { pixels }: Digit): void {
  const context = contextOf(canvas)
  const size = canvas.width / SIDE
  context.clearRect(0, 0, canvas.width, canvas.height)
  pixels.forEach((level, at) => {
    context.fillStyle = `rgb(255 255 255 / ${level / 255})`
    context.fillRect((at % SIDE) * size, Math.floor(at / SIDE) * size, size, size)
  })
}
