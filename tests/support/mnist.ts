import { readMnist } from '../../scripts/lib/mnist.mjs'
// The benchmarks load this file without a compiler, hence the real extension.
import { resizeBilinear } from '../../ts/formats/images/resize.ts'

/** An MNIST image (Yann LeCun, Corinna Cortes, Christopher Burges) and its class. */
export interface Digit {
  /** 28 x 28 bytes, row by row; the background is 0. */
  readonly pixels: Uint8Array
  readonly label: number
}

const SIDE = 28

/** The first `count` of the 10,000 test images. */
export function testDigits(count: number = 10_000): Digit[] {
  return readMnist('t10k', count)
}

/** The first `count` of the 60,000 training images, for use as samples. */
export function trainingDigits(count: number): Digit[] {
  return readMnist('train', count)
}

/** A model's input: pixels in [0, 1], resized if `side` isn't 28. */
export function toInput({ pixels }: Digit, side: number = SIDE): Float64Array {
  const plane = { width: SIDE, height: SIDE, pixels }
  const sized = side === SIDE ? pixels : resizeBilinear(plane, side, side).pixels
  return Float64Array.from(sized).map((pixel) => pixel / 255)
}

export function argmax(scores: ArrayLike<number | bigint>): number {
  let best = 0
  for (let i = 1; i < scores.length; i++) if (scores[i] > scores[best]) best = i
  return best
}
