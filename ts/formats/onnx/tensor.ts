import { Affine } from '../../compiler/affine.js'
import { sizeOf } from '../../runtime/shape.js'
import { type Shape, sameShape, stridesOf } from '../shape.js'
import { describeShape } from '../wording.js'
import { invalid, tooLarge } from './failures.js'
import { MAX_RANK, MAX_TENSOR_VALUES } from './limits.js'

/** A value in the model, in row-major order: a constant, or an expression of the input. */
export interface Tensor {
  readonly shape: Shape
  readonly data: Affine
  /** Division of integers rounds towards zero. */
  readonly integer: boolean
}

/** The number of values in a tensor of this shape. Call it before allocating one. */
export function checkedSize(shape: Shape): number {
  if (shape.length > MAX_RANK) {
    throw tooLarge(`A tensor has ${shape.length} axes, and the limit is ${MAX_RANK}.`)
  }
  if (!shape.every((length) => Number.isInteger(length) && length >= 0)) {
    throw invalid(`${describeShape(shape)} is not a valid shape.`)
  }
  // An empty axis must not hide huge ones, because tables are allocated for each axis.
  if (sizeOf(shape.map((length) => length || 1)) > MAX_TENSOR_VALUES) {
    throw tooLarge(
      `A tensor of shape ${describeShape(shape)} passes the limit of ${MAX_TENSOR_VALUES} ` +
        'values. Use smaller layers or a smaller input.',
    )
  }
  return sizeOf(shape)
}

export function constantTensor(shape: Shape, values: Float64Array, integer: boolean): Tensor {
  return { shape, data: Affine.constant(values), integer }
}

/** Resolves an axis that may count from the end. */
export function resolveAxis(axis: number, rank: number): number {
  if (!Number.isInteger(axis) || axis < -rank || axis >= rank) {
    throw invalid(`Axis ${axis} doesn't exist in a tensor with ${rank} axes.`)
  }
  return axis < 0 ? axis + rank : axis
}

export function resolveAxes(axes: readonly number[], rank: number): number[] {
  const resolved = axes.map((axis) => resolveAxis(axis, rank))
  if (new Set(resolved).size < resolved.length) throw invalid('An axis is listed twice.')
  return resolved
}

export function reshape(tensor: Tensor, shape: Shape): Tensor {
  if (checkedSize(shape) !== tensor.data.size) {
    throw invalid(`Shape ${describeShape(tensor.shape)} can't become ${describeShape(shape)}.`)
  }
  return { ...tensor, shape }
}

/** For each position along an axis, its share of a flat index; negative for no index at all. */
export type AxisOffset = (axis: number, position: number) => number

/** The flat index for every element of `shape`: the sum of its axes' offsets, or -1. */
export function flatIndices(shape: Shape, offsetOf: AxisOffset): Int32Array {
  // An empty tensor costs nothing of the budget, however long its other axes are.
  if (checkedSize(shape) === 0) return new Int32Array()
  let indices = new Int32Array(1)
  shape.forEach((length, axis) => {
    const offsets = new Int32Array(length).map((_, position) => offsetOf(axis, position))
    const next = new Int32Array(indices.length * length)
    let count = 0
    for (const index of indices) {
      for (const offset of offsets) next[count++] = index < 0 || offset < 0 ? -1 : index + offset
    }
    indices = next
  })
  return indices
}

/** A tensor of `shape` whose elements are taken from `source`, or are `fill`. */
export function rearrange(source: Tensor, shape: Shape, offsetOf: AxisOffset, fill = 0): Tensor {
  return { ...source, shape, data: source.data.select(flatIndices(shape, offsetOf), fill) }
}

export function transpose(tensor: Tensor, order: readonly number[]): Tensor {
  const strides = stridesOf(tensor.shape)
  const shape = order.map((axis) => tensor.shape[axis])
  return rearrange(tensor, shape, (axis, position) => position * strides[order[axis]])
}

/** The common shape under NumPy's broadcasting rules. */
export function broadcastShapes(left: Shape, right: Shape): Shape {
  const rank = Math.max(left.length, right.length)
  return Array.from({ length: rank }, (_, axis) => {
    const [a, b] = [left.at(axis - rank) ?? 1, right.at(axis - rank) ?? 1]
    if (a !== b && a !== 1 && b !== 1) {
      throw invalid(`Shapes ${describeShape(left)} and ${describeShape(right)} don't match.`)
    }
    return a === 1 ? b : a
  })
}

/** Where each element of `to` comes from when a tensor of shape `from` is broadcast to it. */
export function broadcastIndices(from: Shape, to: Shape): Int32Array {
  if (!sameShape(broadcastShapes(from, to), to)) {
    throw invalid(`Shape ${describeShape(from)} doesn't fit ${describeShape(to)}.`)
  }
  const strides = stridesOf(from)
  return flatIndices(to, (axis, position) => {
    const own = axis - (to.length - from.length)
    return own < 0 || from[own] === 1 ? 0 : position * strides[own]
  })
}

export function broadcast(tensor: Tensor, shape: Shape): Affine {
  if (sameShape(tensor.shape, shape)) return tensor.data
  return tensor.data.select(broadcastIndices(tensor.shape, shape))
}
