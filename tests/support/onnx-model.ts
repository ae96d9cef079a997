import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire'

/** TensorProto.DataType, and for each type its raw layout and the field that lists its values. */
const TYPES = {
  float32: { code: 1, array: Float32Array, field: 4 },
  uint8: { code: 2, array: Uint8Array, field: 5 },
  int8: { code: 3, array: Int8Array, field: 5 },
  uint16: { code: 4, array: Uint16Array, field: 5 },
  int16: { code: 5, array: Int16Array, field: 5 },
  int32: { code: 6, array: Int32Array, field: 5 },
  int64: { code: 7, array: BigInt64Array, field: 7 },
  bool: { code: 9, array: Uint8Array, field: 5 },
  float16: { code: 10, array: Uint16Array, field: 5 },
  float64: { code: 11, array: Float64Array, field: 10 },
  uint32: { code: 12, array: Uint32Array, field: 11 },
  uint64: { code: 13, array: BigUint64Array, field: 11 },
  bfloat16: { code: 16, array: Uint16Array, field: 5 },
} as const

export type TensorType = keyof typeof TYPES

export interface TensorSpec {
  shape: readonly number[]
  /** Bit patterns for the 16-bit float types. */
  values: ArrayLike<number | bigint>
  /** float32 unless given. */
  type?: TensorType
  /** raw unless given. */
  encoding?: 'raw' | 'packed' | 'unpacked' | 'external'
  /** For 'external': location, offset and length. */
  place?: Record<string, string>
}

/** Numbers are integers unless wrapped as `{ float }` or `{ floats }`. */
export type Attribute =
  | number
  | string
  | readonly number[]
  | { float: number }
  | { floats: readonly number[] }
  | { strings: readonly string[] }
  | TensorSpec

export interface NodeSpec {
  op: string
  inputs: readonly string[]
  outputs: readonly string[]
  attributes?: Readonly<Record<string, Attribute | undefined>>
  name?: string
  domain?: string
}

export interface ModelSpec {
  /** Shapes by name; a string is a symbolic length. */
  inputs: Readonly<Record<string, readonly (number | string)[]>>
  nodes: readonly NodeSpec[]
  initializers?: Readonly<Record<string, TensorSpec>>
  /** The last node's first output unless given. */
  outputs?: readonly string[]
  /** 17 unless given. */
  opset?: number
  /** The version of ai.onnx.ml, if the model uses it. */
  mlOpset?: number
  /** float32 unless given. */
  inputType?: TensorType
}

export function node(
  op: string,
  inputs: readonly string[],
  output: string,
  attributes?: NodeSpec['attributes'],
): NodeSpec {
  return { op, inputs, outputs: [output], attributes }
}

export function floats(shape: readonly number[], values: ArrayLike<number>): TensorSpec {
  return { shape, values }
}

export function ints(
  values: readonly (number | bigint)[],
  shape: readonly number[] = [values.length],
): TensorSpec {
  return { shape, values, type: 'int64' }
}

/** Encodes a model as an ONNX file. The field numbers are those of onnx.proto. */
export function writeModel(model: ModelSpec): Uint8Array {
  const outputs = model.outputs ?? [model.nodes[model.nodes.length - 1].outputs[0]]
  const graph = join(
    ...model.nodes.map((spec) => nested(1, encodeNode(spec))),
    text(2, 'test'),
    ...Object.entries(model.initializers ?? {}).map(([name, tensor]) =>
      nested(5, encodeTensor(tensor), text(8, name)),
    ),
    ...Object.entries(model.inputs).map(([name, shape]) => {
      const type = model.initializers?.[name]?.type ?? model.inputType ?? 'float32'
      const dims = shape.map((length) =>
        nested(1, typeof length === 'string' ? text(2, length) : integer(1, length)),
      )
      const tensorType = nested(1, integer(1, TYPES[type].code), nested(2, ...dims))
      return nested(11, text(1, name), nested(2, tensorType))
    }),
    ...outputs.map((name) => nested(12, text(1, name))),
  )
  const opsets = [nested(8, integer(2, model.opset ?? 17))]
  if (model.mlOpset) opsets.push(nested(8, text(1, 'ai.onnx.ml'), integer(2, model.mlOpset)))
  return join(integer(1, 8), nested(7, graph), ...opsets)
}

function encodeNode(spec: NodeSpec): Uint8Array {
  return join(
    ...spec.inputs.map((name) => text(1, name)),
    ...spec.outputs.map((name) => text(2, name)),
    text(3, spec.name ?? ''),
    text(4, spec.op),
    ...Object.entries(spec.attributes ?? {}).flatMap(([name, value]) =>
      value === undefined ? [] : [nested(5, text(1, name), encodeAttribute(value))],
    ),
    text(7, spec.domain ?? ''),
  )
}

function encodeAttribute(value: Attribute): Uint8Array {
  const typed = (type: number, ...parts: Uint8Array[]): Uint8Array =>
    join(...parts, integer(20, type))
  if (typeof value === 'number') return typed(2, integer(3, value))
  if (typeof value === 'string') return typed(3, text(4, value))
  if ('float' in value) return typed(1, float(2, value.float))
  if ('floats' in value) return typed(6, ...value.floats.map((item) => float(7, item)))
  if ('strings' in value) return typed(8, ...value.strings.map((item) => text(9, item)))
  if ('shape' in value) return typed(4, nested(5, encodeTensor(value)))
  return typed(7, ...value.map((item) => integer(8, item)))
}

function encodeTensor(tensor: TensorSpec): Uint8Array {
  const { shape, values, type = 'float32', encoding = 'raw' } = tensor
  const { code, array, field } = TYPES[type]
  const header = join(...shape.map((length) => integer(1, length)), integer(2, code))
  if (encoding === 'external') {
    const entries = Object.entries({ location: 'weights.bin', ...tensor.place })
    return join(
      header,
      ...entries.map(([key, value]) => nested(13, text(1, key), text(2, value))),
      integer(14, 1),
    )
  }
  if (encoding === 'raw') {
    const data = new array(values.length)
    const convert = type === 'int64' || type === 'uint64' ? BigInt : Number
    for (let i = 0; i < values.length; i++) data[i] = convert(values[i])
    return join(header, nested(9, new Uint8Array(data.buffer)))
  }
  const wireType =
    type === 'float32' ? WireType.Bit32 : type === 'float64' ? WireType.Bit64 : WireType.Varint
  const writer = new BinaryWriter()
  for (const value of Array.from(values)) {
    if (encoding === 'unpacked') writer.tag(field, wireType)
    if (type === 'float32') writer.float(Number(value))
    else if (type === 'float64') writer.double(Number(value))
    else writer.int64(BigInt.asIntN(64, BigInt(value)))
  }
  return join(header, encoding === 'packed' ? nested(field, writer.finish()) : writer.finish())
}

function join(...parts: Uint8Array[]): Uint8Array {
  return parts.reduce((writer, part) => writer.raw(part), new BinaryWriter()).finish()
}

function nested(field: number, ...parts: Uint8Array[]): Uint8Array {
  const writer = new BinaryWriter().tag(field, WireType.LengthDelimited)
  return writer.bytes(join(...parts)).finish()
}

function text(field: number, value: string): Uint8Array {
  return nested(field, new TextEncoder().encode(value))
}

function integer(field: number, value: number): Uint8Array {
  return new BinaryWriter().tag(field, WireType.Varint).int64(BigInt(value)).finish()
}

function float(field: number, value: number): Uint8Array {
  return new BinaryWriter().tag(field, WireType.Bit32).float(value).finish()
}
