import jpeg from 'jpeg-js'
import { CipherloomError } from '../../runtime/errors.js'
import { invalidFile } from '../failures.js'
import { checkPixelCount, MAX_PIXELS } from '../input-limits.js'
import { type DecodedImage, damagedImage } from './image.js'
import { readOrientation } from './orientation.js'

/** Baseline, extended and progressive Huffman coding. */
const SUPPORTED_FRAMES = [0xc0, 0xc1, 0xc2]
/** Lossless, hierarchical and arithmetic coding. */
const OTHER_FRAMES = [0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf]
const ADOBE_SEGMENT = 0xee
const START_OF_SCAN = 0xda
const FILL = 0xff

/** jpeg-js counts about 28 bytes for a pixel of four components. */
const MAX_MEMORY_MB = (32 * MAX_PIXELS) / 2 ** 20

export async function decodeJpeg(bytes: Uint8Array): Promise<DecodedImage> {
  try {
    const { width, height, data } = jpeg.decode(bytes, {
      colorTransform: checkHeaders(bytes).colorTransform,
      useTArray: true,
      // Without this, a valid file whose last restart interval is short is refused.
      tolerantDecoding: true,
      maxResolutionInMP: MAX_PIXELS / 1e6,
      maxMemoryUsageInMB: MAX_MEMORY_MB,
    })
    if (width * height === 0) throw damagedImage('JPEG')
    return { width, height, rgba: data, orientation: await readOrientation(bytes) }
  } catch (error) {
    throw error instanceof CipherloomError ? error : damagedImage('JPEG', error)
  }
}

/** Looks for what jpeg-js would decode wrongly without a word: 12-bit samples and plain RGB. */
function checkHeaders(bytes: Uint8Array): { colorTransform?: boolean } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  let colorTransform: boolean | undefined
  let at = 2
  while (bytes[at] === FILL && bytes[at + 1] !== START_OF_SCAN) {
    const marker = bytes[at + 1]
    if (SUPPORTED_FRAMES.includes(marker) || OTHER_FRAMES.includes(marker)) {
      if (OTHER_FRAMES.includes(marker) || view.getUint8(at + 4) !== 8) {
        throw invalidFile(
          'Lossless, 12-bit and arithmetic-coded JPEG are not supported. Save the image as PNG.',
        )
      }
      checkPixelCount(view.getUint16(at + 7), view.getUint16(at + 5))
    }
    const isAdobe =
      marker === ADOBE_SEGMENT && String.fromCharCode(...bytes.subarray(at + 4, at + 9)) === 'Adobe'
    if (isAdobe) colorTransform = view.getUint8(at + 15) !== 0
    at += marker === FILL ? 1 : 2 + view.getUint16(at + 2)
  }
  return { colorTransform }
}
