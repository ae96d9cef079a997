// Unpacks parts of a zip archive, within limits, and checks them.
import { unzipSync, ZipPassThrough } from 'fflate'
import { CipherloomError } from '../../runtime/errors.js'
import { MAX_PARTS } from './sheet.js'

const MAX_UNPACKED_BYTES = 128 * 2 ** 20
const DIRECTORY_END = 0x06054b50
const ZIP64_LOCATOR = 0x07064b50

/** fflate writes no more of a part than its stated size, so the stated sizes bound the memory. */
export function unpack(bytes: Uint8Array, needed: RegExp): Record<string, Uint8Array> {
  const listed = listedChecksums(bytes)
  const checksums = new Map<string, number>()
  let unpacked = 0
  let count = 0
  const parts = unzipSync(bytes, {
    filter: ({ name, size, originalSize }) => {
      if (++count > MAX_PARTS) throw new Error('too many parts')
      checksums.set(name, listed.next().value)
      if (!needed.test(name)) return false
      unpacked += Math.max(size, originalSize)
      if (unpacked <= MAX_UNPACKED_BYTES) return true
      throw new CipherloomError(
        'LIMIT_EXCEEDED',
        `The workbook unpacks to more than ${MAX_UNPACKED_BYTES / 2 ** 20} MiB. Save the table as CSV.`,
      )
    },
  })
  for (const [name, part] of Object.entries(parts))
    if (checksumOf(part) !== checksums.get(name)) throw new Error(`${name} fails its checksum`)
  return parts
}

/** The CRC-32 of each entry in turn, which fflate neither checks nor shows (APPNOTE 4.3.12 to 4.3.16). */
function* listedChecksums(bytes: Uint8Array): Generator<number, never> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const u16 = (at: number): number => view.getUint16(at, true)
  const u32 = (at: number): number => view.getUint32(at, true)
  let end = bytes.length - 22
  while (u32(end) !== DIRECTORY_END) end--
  let entry = u32(end - 20) === ZIP64_LOCATOR ? u32(u32(end - 12) + 48) : u32(end + 16)
  for (;;) {
    yield u32(entry + 16)
    entry += 46 + u16(entry + 28) + u16(entry + 30) + u16(entry + 32)
  }
}

function checksumOf(part: Uint8Array): number {
  const stream = new ZipPassThrough('')
  stream.ondata = () => {}
  stream.push(part, true)
  return stream.crc >>> 0
}
