import { Buffer } from 'node:buffer'
import { inflateSync } from 'node:zlib'
import { PNG } from 'pngjs'
import { CipherloomError } from '../../runtime/errors.js'
import { checkPixelCount } from '../input-limits.js'
import { type DecodedImage, damagedImage } from './image.js'
import { readOrientation, UPRIGHT } from './orientation.js'

const SIGNATURE_BYTES = 8
const MAX_CHUNKS = 100_000
const CHANNELS_BY_COLOUR_TYPE: Readonly<Record<number, number>> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 }

/** The first column, first row, column step and row step of each pass. */
const SINGLE_PASS = [[0, 0, 1, 1]]
const ADAM7_PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
]

interface Chunk {
  readonly type: string
  readonly data: Buffer
  readonly end: number
}

export async function decodePng(bytes: Uint8Array): Promise<DecodedImage> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  try {
    const chunks = splitChunks(file)
    const dataOf = (type: string): Buffer[] =>
      chunks.filter((chunk) => chunk.type === type).map((chunk) => chunk.data)
    const headers = dataOf('IHDR')
    if (headers.length !== 1) throw damagedImage('PNG')
    // pngjs neither bounds what it inflates nor notices when rows are missing.
    const expected = filteredBytes(headers[0])
    const inflated = inflateSync(Buffer.concat(dataOf('IDAT')), { maxOutputLength: expected })
    if (inflated.length !== expected) throw damagedImage('PNG')
    // It also refuses bytes after the last chunk, which some screenshot tools leave.
    const { width, height, data } = PNG.sync.read(file.subarray(0, chunks.at(-1)?.end))
    const [exif] = dataOf('eXIf')
    return { width, height, rgba: data, orientation: exif ? await readOrientation(exif) : UPRIGHT }
  } catch (error) {
    throw error instanceof CipherloomError ? error : damagedImage('PNG', error)
  }
}

/** Each chunk is a length, a type, the data and a checksum. */
function splitChunks(file: Buffer): Chunk[] {
  const chunks: Chunk[] = []
  let start = SIGNATURE_BYTES
  while (chunks.at(-1)?.type !== 'IEND') {
    const end = start + 12 + file.readUInt32BE(start)
    if (end > file.length || chunks.length === MAX_CHUNKS) throw damagedImage('PNG')
    const type = file.toString('latin1', start + 4, start + 8)
    chunks.push({ type, data: file.subarray(start + 8, end - 4), end })
    start = end
  }
  return chunks
}

/** The size of the image data once inflated: each row of each pass, after a filter byte. */
function filteredBytes(header: Buffer): number {
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)]
  checkPixelCount(width, height)
  const pixelBits = header.readUInt8(8) * CHANNELS_BY_COLOUR_TYPE[header.readUInt8(9)]
  if (!(pixelBits <= 64) || width * height === 0) throw damagedImage('PNG')
  let total = 0
  for (const [x, y, xStep, yStep] of header.readUInt8(12) ? ADAM7_PASSES : SINGLE_PASS) {
    const [columns, rows] = [Math.ceil((width - x) / xStep), Math.ceil((height - y) / yStep)]
    if (columns > 0 && rows > 0) total += rows * (1 + Math.ceil((columns * pixelBits) / 8))
  }
  return total
}
