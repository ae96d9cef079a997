import { crc32 } from 'node:zlib'

/** A copy, changed by `edit` and given a right checksum again, as a dishonest sender could. */
export function resealed(bytes: Uint8Array, edit: (copy: Buffer) => void): Uint8Array {
  const copy = Buffer.from(bytes)
  edit(copy)
  copy.writeUInt32LE(crc32(copy.subarray(0, -4)), copy.length - 4)
  return copy
}

/** Where an object's body starts. */
export function bodyOffset(bytes: Uint8Array): number {
  return 12 + Buffer.from(bytes).readUInt32LE(8)
}
