// Changes one field of an ONNX file, at any depth, and writes the lengths around it anew.
import { isAscii } from 'node:buffer'
import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire'
import { type Dice, pick } from './campaign.js'
import { REAL_NUMBERS, WHOLE_NUMBERS } from './mutate-bytes.js'

/** For each message of onnx.proto that holds others: their types, by field number. */
const NESTED: Record<string, Record<number, string>> = {
  model: { 7: 'graph', 8: 'opset' },
  graph: { 1: 'node', 5: 'tensor', 11: 'value', 12: 'value' },
  node: { 5: 'attribute' },
  attribute: { 5: 'tensor' },
  value: { 2: 'type' },
  type: { 1: 'tensorType' },
  tensorType: { 2: 'shape' },
  shape: { 1: 'dimension' },
}
const OPERATORS =
  'Add Sub Mul Div Pow Neg Relu Clip Max Min MatMul Gemm Conv MaxPool AveragePool GlobalAveragePool Flatten Reshape Squeeze Concat Identity Softmax ReduceMean'.split(
    ' ',
  )

interface Field {
  readonly number: number
  readonly wireType: WireType
  readonly siblings: Field[]
  value: bigint | Uint8Array | Field[]
}

function parse(bytes: Uint8Array, type: string, all: Field[]): Field[] {
  const [reader, siblings] = [new BinaryReader(bytes), [] as Field[]]
  while (reader.pos < reader.len) {
    const [number, wireType] = reader.tag()
    const field: Field = { number, wireType, siblings, value: 0n }
    if (wireType === WireType.Varint) field.value = BigInt(reader.int64())
    else if (wireType !== WireType.LengthDelimited) field.value = reader.skip(wireType)
    else if (NESTED[type]?.[number]) field.value = parse(reader.bytes(), NESTED[type][number], all)
    else field.value = reader.bytes()
    siblings.push(field)
    all.push(field)
  }
  return siblings
}

function write(fields: readonly Field[]): Uint8Array {
  const writer = new BinaryWriter()
  for (const { number, wireType, value } of fields) {
    writer.tag(number, wireType)
    if (typeof value === 'bigint') writer.int64(BigInt.asIntN(64, value))
    else if (wireType !== WireType.LengthDelimited) writer.raw(value as Uint8Array)
    else writer.bytes(Array.isArray(value) ? write(value) : value)
  }
  return writer.finish()
}

function changedValue(
  { value, wireType, number }: Field,
  all: Field[],
  dice: Dice,
): Field['value'] {
  const whole = pick(dice, [
    BigInt(pick(dice, WHOLE_NUMBERS)),
    pick(dice, [2n ** 53n, 2n ** 63n - 1n, -(2n ** 63n), -3n, 5n]),
  ])
  if (typeof value === 'bigint') return pick(dice, [value + 1n, value - 1n, whole, whole])
  if (Array.isArray(value)) return []
  const copy = Buffer.from(value)
  const isText = isAscii(copy) && !copy.includes(0) && wireType === WireType.LengthDelimited
  if (isText || copy.length < 4) {
    const peers = all.filter(
      (each) => each.number === number && each.wireType === wireType && !Array.isArray(each.value),
    )
    return number === 4 && dice(2) ? Buffer.from(pick(dice, OPERATORS)) : pick(dice, peers).value
  }
  const float = Buffer.from(Float32Array.of(pick(dice, REAL_NUMBERS)).buffer)
  const way = dice(4)
  if (way === 0) copy.fill(float)
  else if (way === 1 && copy.length >= 8) copy.writeBigInt64LE(whole, 8 * dice(copy.length >> 3))
  else copy.set(float, 4 * dice(copy.length >> 2))
  return copy
}

export function mutateProtobuf(bytes: Uint8Array, dice: Dice): Uint8Array {
  const all: Field[] = []
  const model = parse(bytes, 'model', all)
  for (let count = pick(dice, [1, 1, 2]); count > 0; count--) {
    const [field, way] = [pick(dice, all), dice(8)]
    const at = field.siblings.indexOf(field)
    if (way === 0) field.siblings.splice(at, 1)
    else if (way === 1) field.siblings.splice(at, 0, ...Array(pick(dice, [1, 1, 9])).fill(field))
    else field.value = changedValue(field, all, dice)
  }
  return write(model)
}
