import { crc32, deflateSync } from 'node:zlib'
import jpeg from 'jpeg-js'

export interface PngSpec {
  width: number
  /** Row by row, one number for each channel of each pixel. */
  samples: ArrayLike<number>
  /** 0 grey (the default), 2 RGB, 3 palette, 4 grey and alpha, 6 RGBA. */
  colourType?: number
  depth?: number
  interlaced?: boolean
  /** Overrides the height that follows from the samples. */
  claimedHeight?: number
  /** Written between the header and the image data. */
  chunks?: Readonly<Record<string, ArrayLike<number>>>
}

export const PNG_CHANNELS: Readonly<Record<number, number>> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 }

/** The Adam7 pass of each pixel in an 8x8 tile, as the PNG specification draws it. */
const ADAM7 = '16462646 77777777 56565656 77777777 36463646 77777777 56565656 77777777'.split(' ')

export function pngFile(spec: PngSpec): Buffer {
  const { width, samples, colourType = 0, depth = 8, interlaced = false } = spec
  const channels = PNG_CHANNELS[colourType]
  const height = samples.length / channels / width
  const data: number[] = []
  for (const pass of interlaced ? '1234567' : '0') {
    for (let y = 0; y < height; y++) {
      let bits = ''
      for (let i = 0; i < width * channels; i++) {
        if (interlaced && ADAM7[y % 8][Math.floor(i / channels) % 8] !== pass) continue
        bits += samples[y * width * channels + i].toString(2).padStart(depth, '0')
      }
      const bytes = bits.match(/.{1,8}/g)?.map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2))
      if (bytes) data.push(0, ...bytes)
    }
  }
  const format = Buffer.of(depth, colourType, 0, 0, Number(interlaced))
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([uint32(width), uint32(spec.claimedHeight ?? height), format])),
    ...Object.entries(spec.chunks ?? {}).map(([type, body]) => chunk(type, Uint8Array.from(body))),
    chunk('IDAT', deflateSync(Buffer.from(data))),
    chunk('IEND', Buffer.of()),
  ])
}

function chunk(type: string, data: Uint8Array): Buffer {
  const body = Buffer.concat([Buffer.from(type), data])
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))])
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}

/** A big-endian TIFF directory whose one entry is the orientation. */
export function exifBlock(orientation: number): Buffer {
  return Buffer.from(`4d4d002a0000000800010112000300000001000${orientation}000000000000`, 'hex')
}

/** Each grey level becomes a flat 8x8 block, which JPEG stores almost exactly. */
export function jpegOfBlocks(levels: readonly number[][], orientation?: number): Buffer {
  const [width, height] = [8 * levels[0].length, 8 * levels.length]
  const data = new Uint8Array(4 * width * height).map((_, i) => {
    const pixel = i >> 2
    return levels[Math.floor(pixel / width / 8)][(pixel % width) >> 3]
  })
  const file = jpeg.encode({ width, height, data }, 100).data
  if (orientation === undefined) return file
  const exif = Buffer.concat([Buffer.from('Exif\0\0'), exifBlock(orientation)])
  const segment = Buffer.concat([Buffer.of(0xff, 0xe1, 0, exif.length + 2), exif])
  return Buffer.concat([file.subarray(0, 2), segment, file.subarray(2)])
}
