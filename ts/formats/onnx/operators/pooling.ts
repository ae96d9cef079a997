import { buildMatrix } from '../../../compiler/sparse-matrix.js'
import { sizeOf } from '../../../runtime/shape.js'
import { type Shape, stridesOf } from '../../shape.js'
import { describeShape } from '../../wording.js'
import { invalid, unsupported } from '../failures.js'
import { missing } from '../node.js'
import type { Operator, Step } from '../step.js'
import {
  checkedSize,
  constantTensor,
  flatIndices,
  reshape,
  resolveAxes,
  type Tensor,
} from '../tensor.js'
import { SlidingWindows } from './windows.js'

interface Pool {
  readonly kernel: Shape
  readonly windows: SlidingWindows
  /** This and `size` are those of the result. */
  readonly shape: Shape
  readonly size: number
  /** The values in one channel of the input. */
  readonly channelSize: number
}

/** A pool's attributes, checked against its input. */
export function poolOf(step: Step): Pool {
  const input = step.input(0).shape
  const kernel = step.node.ints('kernel_shape') ?? missing('kernel shape')
  const windows = new SlidingWindows(step.node, input, kernel)
  const shape = [...input.slice(0, 2), ...windows.outputShape]
  return { kernel, windows, shape, size: checkedSize(shape), channelSize: sizeOf(input.slice(2)) }
}

export const averagePool: Operator = (step) => {
  const input = step.input(0)
  const { windows, shape, size, channelSize } = poolOf(step)
  const countsPadding = Boolean(step.node.int('count_include_pad'))
  const matrix = buildMatrix(size, input.data.size, size * windows.mostTaps, (output, put) => {
    const start = Math.floor(output / windows.count) * channelSize
    const { positions, paddedCount } = windows.at(output % windows.count)
    const weight = 1 / (countsPadding ? paddedCount : positions.length)
    for (const position of positions) put(start + position, weight)
  })
  return { ...input, shape, data: step.transform(input.data, matrix) }
}

/** Reduces a node's first input, and leaves each of `axes` with length 1. */
export type Reduction = (step: Step, axes: readonly number[]) => Tensor

/** Result i of a reduction comes from the places starts[i] + each offset. */
export function blocksOf(
  input: Shape,
  axes: readonly number[],
): { shape: Shape; starts: Int32Array; offsets: Int32Array } {
  const strides = stridesOf(input)
  const offsetOf = (axis: number, position: number): number => position * strides[axis]
  const shape = input.map((length, axis) => (axes.includes(axis) ? 1 : length))
  const block = input.map((length, axis) => (axes.includes(axis) ? length : 1))
  return { shape, starts: flatIndices(shape, offsetOf), offsets: flatIndices(block, offsetOf) }
}

function total(step: Step, axes: readonly number[], averages = false): Tensor {
  const input = step.input(0)
  if (averages && input.integer) {
    throw unsupported('The mean of integers is rounded. Cast to float before it.')
  }
  const { shape, starts, offsets } = blocksOf(input.shape, axes)
  const weight = averages ? 1 / offsets.length : 1
  const matrix = buildMatrix(starts.length, input.data.size, input.data.size, (output, put) => {
    for (const offset of offsets) put(starts[output] + offset, weight)
  })
  return { ...input, shape, data: step.transform(input.data, matrix) }
}

const mean: Reduction = (step, axes) => total(step, axes, true)

const product: Reduction = (step, axes) => {
  const [input, values] = [step.input(0), step.constant(0)]
  const { shape, starts, offsets } = blocksOf(input.shape, axes)
  const products = Float64Array.from(starts, (start) =>
    offsets.reduce((result, offset) => result * values[start + offset], 1),
  )
  return constantTensor(shape, products, input.integer)
}

export function overSpatialAxes(reduce: Reduction): Operator {
  return (step) => {
    const input = step.input(0)
    if (input.shape.length < 3) {
      throw invalid(`Its input of shape ${describeShape(input.shape)} has no spatial axes.`)
    }
    return reduce(step, [...input.shape.keys()].slice(2))
  }
}

export function overListedAxes(reduce: Reduction): Operator {
  return (step) => {
    const input = step.input(0)
    const listed = resolveAxes(step.attributeOrList('axes', 1) ?? [], input.shape.length)
    if (listed.length === 0 && step.node.int('noop_with_empty_axes')) return input
    const axes = listed.length > 0 ? listed : [...input.shape.keys()]
    const result = reduce(step, axes)
    if (step.node.int('keepdims') !== 0) return result
    const shape = result.shape.filter((_, axis) => !axes.includes(axis))
    return reshape(result, shape)
  }
}

export const globalAveragePool = overSpatialAxes(mean)

export const reduceMean = overListedAxes(mean)

export const reduceSum = overListedAxes(total)

export const reduceProd = overListedAxes(product)
