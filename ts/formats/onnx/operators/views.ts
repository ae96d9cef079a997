import { sizeOf } from '../../../runtime/shape.js'
import { describeShape } from '../../wording.js'
import { invalid, unsupported } from '../failures.js'
import { missing } from '../node.js'
import type { Operator } from '../step.js'
import { reshape, resolveAxes, resolveAxis } from '../tensor.js'

export const identity: Operator = (step) => step.input(0)

export const dropout: Operator = (step) => {
  if (step.list(2)?.some(Boolean)) {
    throw unsupported('It is in training mode. Export the model in evaluation mode.')
  }
  return step.input(0)
}

export const flatten: Operator = (step) => {
  const input = step.input(0)
  const { shape } = input
  const given = step.node.int('axis') ?? 1
  const axis = given === shape.length ? given : resolveAxis(given, shape.length)
  return reshape(input, [sizeOf(shape.slice(0, axis)), sizeOf(shape.slice(axis))])
}

export const reshapeTo: Operator = (step) => {
  const input = step.input(0)
  const copiesZeros = !step.node.int('allowzero')
  const shape = (step.list(1) ?? missing('shape')).map((length, axis) =>
    length === 0 && copiesZeros ? (input.shape[axis] ?? 0) : length,
  )
  const free = shape.indexOf(-1)
  if (free < 0) return reshape(input, shape)
  const length = input.data.size / sizeOf(shape.with(free, 1))
  if (!Number.isInteger(length)) {
    throw invalid(`Shape ${describeShape(input.shape)} can't become ${describeShape(shape)}.`)
  }
  return reshape(input, shape.with(free, length))
}

export const squeeze: Operator = (step) => {
  const input = step.input(0)
  const axes = resolveAxes(step.attributeOrList('axes', 1) ?? [], input.shape.length)
  const shape = input.shape.filter((length, axis) =>
    axes.length > 0 ? !axes.includes(axis) : length !== 1,
  )
  return reshape(input, shape)
}

export const unsqueeze: Operator = (step) => {
  const input = step.input(0)
  const given = step.attributeOrList('axes', 1) ?? missing('list of axes')
  const shape = [...input.shape]
  const axes = resolveAxes(given, shape.length + given.length)
  for (const axis of axes.sort((a, b) => a - b)) shape.splice(axis, 0, 1)
  return reshape(input, shape)
}
