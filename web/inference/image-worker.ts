// Decodes an image file and fits it to each network. It has its own thread, which no run holds up.
import { expose } from 'comlink'
import { formatBytes } from '../shared/format.js'
import type { Digit } from './digit.js'
import { findDigit } from './ink.js'
import { PHOTO_SIDE, type Photo, toPhoto } from './photo.js'

export interface Upload {
  readonly photo: Photo
  /** Undefined if the image is blank. */
  readonly digit: Digit | undefined
}

const MOST_BYTES = 25e6
const MOST_PIXELS = 100e6
/** Ink is sought at this size, where a pen's line is still a pixel or more wide. */
const INK_SIDE = 320

async function readImage(file: File): Promise<Upload> {
  if (file.size > MOST_BYTES) {
    const [size, most] = [file.size, MOST_BYTES].map(formatBytes)
    throw new Error(`${file.name} has ${size}. Choose an image of at most ${most}.`)
  }
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(
      `${file.name} is not an image that this browser can read. Choose a PNG, JPEG or WebP file.`,
    )
  })
  try {
    const { width, height } = image
    if (width * height > MOST_PIXELS) {
      throw new Error(
        `${file.name} has ${width} by ${height} pixels. ` +
          `Choose an image of at most ${MOST_PIXELS / 1e6} megapixels.`,
      )
    }
    return { photo: toPhoto(flatten(middleSquare(image), 255)), digit: findDigit(forInk(image)) }
  } finally {
    image.close()
  }
}

function middleSquare(image: ImageBitmap): ImageData {
  const side = Math.min(image.width, image.height)
  const [left, top] = [image.width, image.height].map((length) => Math.floor((length - side) / 2))
  const context = blank(PHOTO_SIDE, PHOTO_SIDE)
  context.drawImage(image, left, top, side, side, 0, 0, PHOTO_SIDE, PHOTO_SIDE)
  return context.getImageData(0, 0, PHOTO_SIDE, PHOTO_SIDE)
}

function forInk(image: ImageBitmap): ImageData {
  const scale = INK_SIDE / Math.max(image.width, image.height)
  const [width, height] = [image.width, image.height].map((length) => Math.ceil(scale * length))
  const context = blank(width, height)
  context.drawImage(image, 0, 0, width, height)
  const scaled = context.getImageData(0, 0, width, height)
  // Ink on a clear ground needs paper of the opposite tone. Clear corners need the paper's own.
  let [lightness, cover] = [0, 0]
  for (let at = 0; at < scaled.data.length; at += 4) {
    lightness += (scaled.data[at + 1] - 128) * scaled.data[at + 3]
    cover += scaled.data[at + 3] / 255
  }
  const hasPaper = cover > (width * height) / 2
  return flatten(scaled, lightness > 0 === hasPaper ? 255 : 0)
}

function blank(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext('2d')
  if (!context) throw new Error('This browser cannot draw on a canvas.')
  context.imageSmoothingQuality = 'high'
  return context
}

/** Lays the image on a grey of this level, in place. */
function flatten(image: ImageData, ground: number): ImageData {
  const { data } = image
  for (let at = 0; at < data.length; at += 4) {
    const opacity = data[at + 3] / 255
    for (let colour = at; colour < at + 3; colour++) {
      data[colour] = opacity * data[colour] + (1 - opacity) * ground
    }
    data[at + 3] = 255
  }
  return image
}

export type ReadImage = typeof readImage

expose(readImage)
