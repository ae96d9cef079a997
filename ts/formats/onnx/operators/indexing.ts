import { Affine } from '../../../compiler/affine.js'
import { sizeOf } from '../../../runtime/shape.js'
import { sameShape, stridesOf } from '../../shape.js'
import { describeShape } from '../../wording.js'
import { invalid } from '../failures.js'
import { missing } from '../node.js'
import type { Operator } from '../step.js'
import {
  broadcast,
  broadcastShapes,
  checkedSize,
  rearrange,
  reshape,
  resolveAxes,
  resolveAxis,
  transpose,
} from '../tensor.js'

export const permute: Operator = (step) => {
  const input = step.input(0)
  const rank = input.shape.length
  const order = step.node.ints('perm') ?? input.shape.map((_, axis) => rank - 1 - axis)
  if (order.length !== rank) throw invalid(`Its permutation must list all ${rank} axes.`)
  return transpose(input, resolveAxes(order, rank))
}

export const expand: Operator = (step) => {
  const input = step.input(0)
  const shape = broadcastShapes(input.shape, step.list(1) ?? missing('shape'))
  return { ...input, shape, data: broadcast(input, shape) }
}

export const gather: Operator = (step) => {
  const input = step.input(0)
  const axis = resolveAxis(step.node.int('axis') ?? 0, input.shape.length)
  const length = input.shape[axis]
  const indices = step.constant(1).map((index) => {
    if (Number.isInteger(index) && index >= -length && index < length) {
      return index < 0 ? index + length : index
    }
    throw invalid(`Index ${index} is outside an axis of length ${length}.`)
  })
  const strides = stridesOf(input.shape)
  const gathered = rearrange(
    input,
    input.shape.with(axis, indices.length),
    (other, position) => (other === axis ? indices[position] : position) * strides[other],
  )
  return reshape(gathered, input.shape.toSpliced(axis, 1, ...step.input(1).shape))
}

export const slice: Operator = (step) => {
  const input = step.input(0)
  const starts = step.attributeOrList('starts', 1) ?? missing('list of starts')
  const ends = step.attributeOrList('ends', 2) ?? missing('list of ends')
  const givenAxes = step.attributeOrList('axes', 3) ?? starts.map((_, axis) => axis)
  const steps = step.list(4) ?? starts.map(() => 1)
  if ([ends, givenAxes, steps].some((list) => list.length !== starts.length) || steps.includes(0)) {
    throw invalid('Its starts, ends, axes and non-zero steps must be equal in number.')
  }
  const axes = resolveAxes(givenAxes, input.shape.length)
  const ranges = input.shape.map((length, axis) => {
    const i = axes.indexOf(axis)
    return i < 0 ? sliceAxis(length, 0, length, 1) : sliceAxis(length, starts[i], ends[i], steps[i])
  })
  const strides = stridesOf(input.shape)
  return rearrange(
    input,
    ranges.map((range) => range.count),
    (axis, position) => (ranges[axis].first + position * ranges[axis].step) * strides[axis],
  )
}

interface Range {
  readonly first: number
  readonly step: number
  readonly count: number
}

function sliceAxis(length: number, start: number, end: number, step: number): Range {
  const highest = step > 0 ? length : length - 1
  const clamp = (bound: number, lowest: number): number =>
    Math.min(Math.max(bound < 0 ? bound + length : bound, lowest), highest)
  const first = clamp(start, 0)
  const count = Math.max(0, Math.ceil((clamp(end, step > 0 ? 0 : -1) - first) / step))
  return { first, step, count }
}

export const concat: Operator = (step) => {
  const parts = step.allInputs()
  const [first] = parts
  const axis = resolveAxis(step.node.int('axis') ?? missing('axis'), first.shape.length)
  for (const { shape } of parts) {
    if (!sameShape(shape, first.shape.with(axis, shape[axis]))) {
      throw invalid(`Shapes ${describeShape(first.shape)} and ${describeShape(shape)} don't match.`)
    }
  }
  const length = parts.reduce((sum, part) => sum + part.shape[axis], 0)
  const shape = first.shape.with(axis, length)
  // The parts are joined end to end, and then their blocks are interleaved.
  const picks = new Int32Array(checkedSize(shape))
  const joinedBlock = sizeOf(shape.slice(axis))
  let source = 0
  let offset = 0
  for (const part of parts) {
    const block = sizeOf(part.shape.slice(axis))
    for (let i = 0; i < part.data.size; i++) {
      picks[Math.floor(i / block) * joinedBlock + offset + (i % block)] = source++
    }
    offset += block
  }
  const data = Affine.concatenate(parts.map((part) => part.data)).select(picks)
  return { ...first, shape, data }
}
