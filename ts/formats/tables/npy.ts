import type { CipherloomError } from '../../runtime/errors.js'
import { sizeOf } from '../../runtime/shape.js'
import { invalidFile } from '../failures.js'
import { checkValueCount } from '../input-limits.js'
import { NUMBER_TYPES, type NumberType, readNumbers } from '../number-types.js'
import { positionOf, type Shape, stridesOf } from '../shape.js'
import { describeShape, quote } from '../wording.js'
import type { Table } from './table.js'

/** NumPy's own limit for files that it doesn't trust. */
const MAX_HEADER_BYTES = 10_000
const MAX_AXES = 64

const DTYPES: Readonly<Record<string, NumberType>> = {
  b1: NUMBER_TYPES.uint8,
  i1: NUMBER_TYPES.int8,
  i2: NUMBER_TYPES.int16,
  i4: NUMBER_TYPES.int32,
  i8: NUMBER_TYPES.int64,
  u1: NUMBER_TYPES.uint8,
  u2: NUMBER_TYPES.uint16,
  u4: NUMBER_TYPES.uint32,
  u8: NUMBER_TYPES.uint64,
  f2: NUMBER_TYPES.float16,
  f4: NUMBER_TYPES.float32,
  f8: NUMBER_TYPES.float64,
}

function damaged(): CipherloomError {
  return invalidFile('The .npy file is damaged or cut short. Save it again.')
}

/** Reads the format that numpy.lib.format specifies. */
export function readNpy(bytes: Uint8Array): Table {
  const { header, data } = splitFile(bytes)
  // The header is a Python dictionary with these three keys.
  const descr = /['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)/.exec(header)
  const order = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(header)
  const lengths = /['"]shape['"]\s*:\s*\(([\d\s,L]*)\)/.exec(header)
  if (!descr || !order || !lengths) throw damaged()
  const [, byteOrder, code] = /^([<>|=]?)([a-z]\d+)$/.exec(descr[1] ?? '') ?? []
  const type = DTYPES[code]
  if (!type) {
    throw invalidFile(
      `The array's dtype is ${descr[1] === undefined ? 'a record' : quote(descr[1])}, not a ` +
        "plain number type. Save it after .astype('float32').",
    )
  }
  const shape = (lengths[1].match(/\d+/g) ?? []).map(Number)
  checkValueCount(sizeOf(shape))
  if (shape.length > MAX_AXES || data.length !== sizeOf(shape) * type.bytes) throw damaged()

  const stored = readNumbers(data, type, byteOrder !== '>')
  const values = order[1] === 'True' ? fromFortranOrder(stored, shape) : stored
  const locate = (index: number): string =>
    `The value at ${describeShape(positionOf(index, shape))}`
  return { shape, values, notes: [], locate }
}

/** After the magic string come the version, the header's length and the header. */
function splitFile(bytes: Uint8Array): { header: string; data: Uint8Array } {
  if (bytes.length < 12) throw damaged()
  const version = bytes[6]
  if (version < 1 || version > 3) {
    throw invalidFile(`The .npy format version is ${version}. Save the array in version 1, 2 or 3.`)
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const [start, length] =
    version === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)]
  if (length > MAX_HEADER_BYTES || start + length > bytes.length) throw damaged()
  const header = new TextDecoder().decode(bytes.subarray(start, start + length))
  return { header, data: bytes.subarray(start + length) }
}

/** In Fortran order the first axis varies fastest. */
function fromFortranOrder(stored: Float64Array, shape: Shape): Float64Array {
  const strides = stridesOf(shape)
  const values = new Float64Array(stored.length)
  const position = shape.map(() => 0)
  let index = 0
  for (const value of stored) {
    values[index] = value
    for (let axis = 0; axis < shape.length; axis++) {
      index += strides[axis]
      if (++position[axis] < shape[axis]) break
      index -= strides[axis] * shape[axis]
      position[axis] = 0
    }
  }
  return values
}
