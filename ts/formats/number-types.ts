/** How one number is laid out in a binary file. */
export interface NumberType {
  readonly bytes: number
  read(view: DataView, offset: number, littleEndian: boolean): number
}

/** IEEE 754 binary16: a sign, 5 exponent bits and 10 fraction bits. */
export function float16FromBits(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1
  const exponent = (bits >> 10) & 0x1f
  const fraction = bits & 0x3ff
  if (exponent === 0x1f) return fraction === 0 ? sign * Infinity : Number.NaN
  return sign * (exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25))
}

const scratch = new DataView(new ArrayBuffer(4))

/** bfloat16 is the upper half of a float32. */
export function bfloat16FromBits(bits: number): number {
  scratch.setUint16(0, bits)
  return scratch.getFloat32(0)
}

export const NUMBER_TYPES = {
  int8: { bytes: 1, read: (view, at) => view.getInt8(at) },
  uint8: { bytes: 1, read: (view, at) => view.getUint8(at) },
  int16: { bytes: 2, read: (view, at, little) => view.getInt16(at, little) },
  uint16: { bytes: 2, read: (view, at, little) => view.getUint16(at, little) },
  int32: { bytes: 4, read: (view, at, little) => view.getInt32(at, little) },
  uint32: { bytes: 4, read: (view, at, little) => view.getUint32(at, little) },
  int64: { bytes: 8, read: (view, at, little) => Number(view.getBigInt64(at, little)) },
  uint64: { bytes: 8, read: (view, at, little) => Number(view.getBigUint64(at, little)) },
  float16: { bytes: 2, read: (view, at, little) => float16FromBits(view.getUint16(at, little)) },
  bfloat16: { bytes: 2, read: (view, at, little) => bfloat16FromBits(view.getUint16(at, little)) },
  float32: { bytes: 4, read: (view, at, little) => view.getFloat32(at, little) },
  float64: { bytes: 8, read: (view, at, little) => view.getFloat64(at, little) },
} satisfies Record<string, NumberType>

/** Reads all of `bytes`, whose length must be a multiple of the type's. */
export function readNumbers(bytes: Uint8Array, type: NumberType, little: boolean): Float64Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const values = new Float64Array(bytes.length / type.bytes)
  for (let i = 0; i < values.length; i++) values[i] = type.read(view, i * type.bytes, little)
  return values
}
