import { CipherloomError } from '../../runtime/errors.js'
import {
  bfloat16FromBits,
  float16FromBits,
  NUMBER_TYPES,
  type NumberType,
  readNumbers,
} from '../number-types.js'
import { describeShape, quote } from '../wording.js'
import { invalid, unsupported } from './failures.js'
import type { Message, ScalarKind } from './protobuf.js'
import { checkedSize, constantTensor, type Tensor } from './tensor.js'

/** Field numbers of TensorProto in onnx.proto. */
export const TENSOR = {
  dims: 1,
  dataType: 2,
  name: 8,
  rawData: 9,
  externalData: 13,
  dataLocation: 14,
}
const FLOAT_DATA = { field: 4, kind: 'float' } as const
const INT32_DATA = { field: 5, kind: 'int64' } as const
const INT64_DATA = { field: 7, kind: 'int64' } as const
const DOUBLE_DATA = { field: 10, kind: 'double' } as const
const UINT64_DATA = { field: 11, kind: 'uint64' } as const
const EXTERNAL = 1

export interface ElementType {
  readonly raw: NumberType
  /** The list that holds the values when there is no raw data. */
  readonly list: { readonly field: number; readonly kind: ScalarKind }
  /** 16-bit floats are listed as their bit patterns. */
  readonly fromBits?: (bits: number) => number
  readonly kind: 'float' | 'signed' | 'unsigned' | 'bool'
}

/** By TensorProto.DataType. */
const ELEMENT_TYPES: Readonly<Record<number, ElementType>> = {
  1: { raw: NUMBER_TYPES.float32, list: FLOAT_DATA, kind: 'float' },
  2: { raw: NUMBER_TYPES.uint8, list: INT32_DATA, kind: 'unsigned' },
  3: { raw: NUMBER_TYPES.int8, list: INT32_DATA, kind: 'signed' },
  4: { raw: NUMBER_TYPES.uint16, list: INT32_DATA, kind: 'unsigned' },
  5: { raw: NUMBER_TYPES.int16, list: INT32_DATA, kind: 'signed' },
  6: { raw: NUMBER_TYPES.int32, list: INT32_DATA, kind: 'signed' },
  7: { raw: NUMBER_TYPES.int64, list: INT64_DATA, kind: 'signed' },
  9: { raw: NUMBER_TYPES.uint8, list: INT32_DATA, kind: 'bool' },
  10: { raw: NUMBER_TYPES.float16, list: INT32_DATA, fromBits: float16FromBits, kind: 'float' },
  11: { raw: NUMBER_TYPES.float64, list: DOUBLE_DATA, kind: 'float' },
  12: { raw: NUMBER_TYPES.uint32, list: UINT64_DATA, kind: 'unsigned' },
  13: { raw: NUMBER_TYPES.uint64, list: UINT64_DATA, kind: 'unsigned' },
  16: { raw: NUMBER_TYPES.bfloat16, list: INT32_DATA, fromBits: bfloat16FromBits, kind: 'float' },
}

export function elementType(dataType: number, owner: string): ElementType {
  const type = ELEMENT_TYPES[dataType]
  if (type) return type
  throw unsupported(
    `${owner} has ONNX data type ${dataType}, which is not supported. Export the model in float32.`,
  )
}

export function tensorName(proto: Message): string {
  return proto.string(TENSOR.name)
}

export function requireFinite(values: Float64Array, owner: string): Float64Array {
  const index = values.findIndex((value) => !Number.isFinite(value))
  if (index < 0) return values
  throw new CipherloomError(
    'NOT_A_NUMBER',
    `${owner} holds ${values[index]} at index ${index}. Weights must be finite: check the training.`,
  )
}

/** Field numbers in onnx.proto. */
const ENTRY = { key: 1, value: 2 }

/** Where a tensor lies that is stored in another file. */
export interface Place {
  readonly location: string
  readonly offset: string
  readonly length: string | undefined
}

export function placeOf(tensor: Message): Place | undefined {
  if (tensor.number(TENSOR.dataLocation) !== EXTERNAL) return undefined
  const entries = new Map(
    tensor
      .messages(TENSOR.externalData)
      .map((entry) => [entry.string(ENTRY.key), entry.string(ENTRY.value)]),
  )
  return {
    location: entries.get('location') ?? '',
    offset: entries.get('offset') ?? '0',
    length: entries.get('length'),
  }
}

/** Decodes a TensorProto. */
export function decodeTensor(proto: Message): Tensor {
  const owner = `Tensor ${quote(tensorName(proto))}`
  const place = placeOf(proto)
  if (place) {
    const file = quote(place.location)
    throw unsupported(
      `${owner} is stored in another file. Pass it as externalData: { ${file}: bytes }, ` +
        'or save the model as one file with onnx.save(onnx.load(path), newPath).',
    )
  }
  const type = elementType(proto.number(TENSOR.dataType) ?? 0, owner)
  const shape = proto.numbers(TENSOR.dims)
  const size = checkedSize(shape)
  const raw = proto.bytes(TENSOR.rawData)
  const values = raw?.length ? readRaw(raw, type, size) : readList(proto, type, size)
  if (!values)
    throw invalid(`${owner} has data that doesn't fit its shape ${describeShape(shape)}.`)
  return constantTensor(shape, requireFinite(values, owner), type.kind !== 'float')
}

function readRaw(raw: Uint8Array, type: ElementType, size: number): Float64Array | undefined {
  return raw.length === size * type.raw.bytes ? readNumbers(raw, type.raw, true) : undefined
}

function readList(proto: Message, type: ElementType, size: number): Float64Array | undefined {
  const values = new Float64Array(size)
  let count = 0
  proto.forEachNumber(type.list.field, type.list.kind, (value) => {
    if (count < size) values[count] = type.fromBits ? type.fromBits(value) : value
    count++
  })
  return count === size ? values : undefined
}
