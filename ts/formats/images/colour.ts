import type { DecodedImage, Plane } from './image.js'

export type Background = 'black' | 'white'

/** With at least this share of it transparent, an image is a drawing and not a trimmed picture. */
const DRAWING_TRANSPARENCY = 0.25

/** ITU-R 601 luma, rounded as Pillow's convert('L') does. */
function luma(red: number, green: number, blue: number): number {
  return (red * 19595 + green * 38470 + blue * 7471 + 0x8000) >> 16
}

/**
 * What to put behind transparent pixels, if there are any. No fixed colour will do: a canvas saves
 * black or white strokes on nothing, and one or the other would vanish. So a drawing gets the
 * colour that contrasts with it, and a picture with trimmed corners the one that blends in.
 */
export function chooseBackground({ rgba }: DecodedImage): Background | undefined {
  let opacity = 0
  let lightness = 0
  for (let i = 0; i < rgba.length; i += 4) {
    opacity += rgba[i + 3]
    lightness += rgba[i + 3] * luma(rgba[i], rgba[i + 1], rgba[i + 2])
  }
  const transparency = 1 - opacity / (255 * (rgba.length / 4))
  if (transparency === 0) return undefined
  const isDark = lightness < 127.5 * opacity
  const isDrawing = transparency >= DRAWING_TRANSPARENCY
  return isDark === isDrawing ? 'white' : 'black'
}

/** The red, green and blue planes, laid over the background. */
export function colourPlanes(image: DecodedImage, background: Background | undefined): Plane[] {
  const { width, height, rgba } = image
  const behind = background === 'white' ? 255 : 0
  return [0, 1, 2].map((channel) => {
    const pixels = new Uint8Array(width * height)
    for (let i = 0; i < pixels.length; i++) {
      const alpha = rgba[4 * i + 3]
      pixels[i] = Math.round((rgba[4 * i + channel] * alpha + behind * (255 - alpha)) / 255)
    }
    return { width, height, pixels }
  })
}

export function hasColour([red, green, blue]: readonly Plane[]): boolean {
  return red.pixels.some((value, i) => value !== green.pixels[i] || value !== blue.pixels[i])
}

export function toGrey([red, green, blue]: readonly Plane[]): Plane {
  return {
    ...red,
    pixels: red.pixels.map((value, i) => luma(value, green.pixels[i], blue.pixels[i])),
  }
}

export function inverted(plane: Plane): Plane {
  return { ...plane, pixels: plane.pixels.map((value) => 255 - value) }
}

export function hasLightBorder({ width, height, pixels }: Plane): boolean {
  const border = pixels.filter(
    (_, i) => i < width || i >= width * (height - 1) || i % width === 0 || i % width === width - 1,
  )
  return border.reduce((sum, value) => sum + value, 0) > 127.5 * border.length
}
