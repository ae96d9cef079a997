import exifr from 'exifr'
import type { Plane } from './image.js'

export const UPRIGHT = 1

/** From a JPEG file or an EXIF block. As in viewers, unreadable metadata counts as absent. */
export async function readOrientation(bytes: Uint8Array): Promise<number> {
  const orientation = await exifr.orientation(bytes).catch(() => undefined)
  return orientation !== undefined && orientation >= 1 && orientation <= 8 ? orientation : UPRIGHT
}

/** The plane as a viewer shows it. */
export function turnUpright(plane: Plane, orientation: number): Plane {
  if (orientation === UPRIGHT) return plane
  const reversesColumns = [2, 3, 7, 8].includes(orientation)
  const reversesRows = [3, 4, 6, 7].includes(orientation)
  const transposes = orientation >= 5
  const [width, height] = transposes ? [plane.height, plane.width] : [plane.width, plane.height]
  const pixels = new Uint8Array(plane.pixels.length)
  for (let row = 0; row < plane.height; row++) {
    const y = reversesRows ? plane.height - 1 - row : row
    for (let column = 0; column < plane.width; column++) {
      const x = reversesColumns ? plane.width - 1 - column : column
      pixels[transposes ? x * width + y : y * width + x] = plane.pixels[row * plane.width + column]
    }
  }
  return { width, height, pixels }
}
