import type { CipherloomError } from '../../runtime/errors.js'
import { invalidFile } from '../failures.js'

export interface DecodedImage {
  readonly width: number
  readonly height: number
  /** Red, green, blue and alpha for each pixel, row by row, as stored. */
  readonly rgba: Uint8Array
  /** The EXIF orientation, 1 to 8. */
  readonly orientation: number
}

/** One 8-bit channel of an image, row by row. */
export interface Plane {
  readonly width: number
  readonly height: number
  readonly pixels: Uint8Array
}

export function damagedImage(format: string, cause?: unknown): CipherloomError {
  const message = `The ${format} image is damaged, cut short or of a rare kind. Save it again as PNG.`
  return invalidFile(message, { cause })
}
