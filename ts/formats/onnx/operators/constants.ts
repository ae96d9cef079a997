import { invalid, unsupported } from '../failures.js'
import { missing } from '../node.js'
import type { Operator } from '../step.js'
import { checkedSize, constantTensor, type Tensor } from '../tensor.js'
import { decodeTensor, type ElementType, elementType, requireFinite } from '../tensor-data.js'

function listTensor(values: number | readonly number[], integer: boolean): Tensor {
  const data = requireFinite(Float64Array.from([values].flat()), 'Its value')
  return constantTensor(typeof values === 'number' ? [] : [data.length], data, integer)
}

export const constant: Operator = ({ node }) => {
  const tensor = node.tensor('value')
  if (tensor) return decodeTensor(tensor)
  const floats = node.float('value_float') ?? node.floats('value_floats')
  if (floats !== undefined) return listTensor(floats, false)
  const ints = node.int('value_int') ?? node.ints('value_ints')
  if (ints !== undefined) return listTensor(ints, true)
  throw unsupported('Only dense numeric constants are supported.')
}

export const constantOfShape: Operator = (step) => {
  const shape = step.list(0) ?? missing('shape')
  const attribute = step.node.tensor('value')
  const { data, integer } = attribute ? decodeTensor(attribute) : listTensor(0, false)
  if (data.size !== 1) throw invalid('Its value must be one number.')
  return constantTensor(shape, new Float64Array(checkedSize(shape)).fill(data.bias[0]), integer)
}

export const shapeOf: Operator = (step) =>
  listTensor(step.input(0).shape.slice(step.node.int('start'), step.node.int('end')), true)

/** A cast to a float type keeps the value in double precision. */
export const cast: Operator = (step) => {
  const input = step.input(0)
  const type = elementType(step.node.int('to') ?? missing('target type'), 'Its target')
  if (type.kind === 'float') return { ...input, integer: false }
  const values = requireFinite(step.constant(0), 'Its input').map((value) => toInteger(value, type))
  return constantTensor(input.shape, values, true)
}

function toInteger(value: number, { kind, raw }: ElementType): number {
  if (kind === 'bool') return Number(value !== 0)
  // 2^63 - 1, the usual "to the end" bound of a slice, is 2^63 as a double and must not wrap.
  if (raw.bytes === 8) return Math.trunc(value)
  const wrap = kind === 'signed' ? BigInt.asIntN : BigInt.asUintN
  return Number(wrap(8 * raw.bytes, BigInt(Math.trunc(value))))
}
