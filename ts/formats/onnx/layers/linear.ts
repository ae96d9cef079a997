// Conv, MatMul and Gemm, each as one 2-D convolution between moves of values.
import { type Axis, outputSizeOf, pointwiseAxis } from '../../../runtime/convolution.js'
import { sizeOf } from '../../../runtime/shape.js'
import { unsupported } from '../failures.js'
import { conv as convOfConstant, filtersOf } from '../operators/conv.js'
import { factorsOf, multiply as multiplyAsMatrix, productOf } from '../operators/matrix.js'
import type { WindowAxis } from '../operators/windows.js'
import type { Step } from '../step.js'
import {
  broadcast,
  checkedSize,
  constantTensor,
  reshape,
  type Tensor,
  transpose,
} from '../tensor.js'
import type { LayerBuilder, LayerOperator } from './builder.js'
import { scaled } from './scaling.js'

function axisOf({ length, outputs, kernel, stride, dilation, padBefore }: WindowAxis): Axis {
  return { inputs: length, outputs, kernel, stride, dilation, before: padBefore }
}

/** Each item of a batch, and each output plane of a 3-D convolution, gets a copy of the filters. */
export const conv: LayerOperator = (step, builder) => {
  const input = step.input(0)
  if (input.data.isConstant) return convOfConstant(step)
  const filters = filtersOf(step)
  const axes = filters.windows.axes.map(axisOf)
  if (axes.length > 3) throw unsupported(`It has ${axes.length} spatial axes. Use at most 3.`)
  const [depth, rows, columns] = [pointwiseAxis(1), pointwiseAxis(1), ...axes].slice(-3)
  const [batch, channels] = input.shape
  const [copies, count] = [batch * depth.outputs, filters.biases.length]
  const inputChannels = copies * channels * depth.kernel
  const shape = {
    inputChannels,
    outputChannels: copies * count,
    groups: copies * filters.groups,
    rows,
    columns,
  }
  builder.reserve(shape)

  // The planes under the kernel become channels, in the order of the weights.
  const plane = rows.inputs * columns.inputs
  const picks = new Int32Array(checkedSize([inputChannels, plane])).map((_, at) => {
    const [channel, tap] = divide(Math.floor(at / plane), depth.kernel)
    const [item, output] = divide(Math.floor(channel / channels), depth.outputs)
    const z = output * depth.stride + tap * depth.dilation - depth.before
    if (z < 0 || z >= depth.inputs) return -1
    return ((item * channels + (channel % channels)) * depth.inputs + z) * plane + (at % plane)
  })
  const area = rows.outputs * columns.outputs
  const weights = new Float64Array(copies * filters.weights.length)
  for (let copy = 0; copy < copies; copy++)
    weights.set(filters.weights, copy * filters.weights.length)
  const biases = new Float64Array(outputSizeOf(shape)).map(
    (_, at) => filters.biases[Math.floor(at / area) % count],
  )
  const data = builder.linear(input.data.select(picks), shape, weights, biases, step.node.label)
  const planes = { ...input, shape: [batch, depth.outputs, count, area], data }
  return reshape(transpose(planes, [0, 2, 1, 3]), filters.shape)
}

const divide = (value: number, by: number): [number, number] => [Math.floor(value / by), value % by]

function swapLastAxes(tensor: Tensor): Tensor {
  const rank = tensor.shape.length
  return transpose(tensor, [...Array(rank - 2).keys(), rank - 1, rank - 2])
}

/** A convolution with a kernel of 1: the inner axis is its channels, and a batch of weights its groups. */
function multiply(step: Step, builder: LayerBuilder, left: Tensor, right: Tensor): Tensor {
  const { batch, rows, inner, columns, shape } = productOf(left, right)
  const weightsOnRight = right.data.isConstant
  // Two constants are folded there, and two encrypted matrices refused.
  if (weightsOnRight === left.data.isConstant) return multiplyAsMatrix(step, left, right)
  if (checkedSize(shape) === 0) return constantTensor(shape, new Float64Array(0), left.integer)
  const byRows = reshape(left, [...left.shape.slice(0, -2), rows, inner])
  const byColumns = swapLastAxes(reshape(right, [...right.shape.slice(0, -2), inner, columns]))
  const [vectors, matrices] = weightsOnRight ? [byRows, byColumns] : [byColumns, byRows]
  const [count, outputs] = weightsOnRight ? [rows, columns] : [columns, rows]
  const groups = matrices.data.size > outputs * inner ? sizeOf(batch) : 1
  const places = (sizeOf(batch) / groups) * count
  const convolution = {
    inputChannels: groups * inner,
    outputChannels: groups * outputs,
    groups,
    rows: pointwiseAxis(1),
    columns: pointwiseAxis(places),
  }
  builder.reserve(convolution)

  const spread = broadcast(vectors, [...batch, count, inner])
  const operand = swapLastAxes({ ...left, shape: [groups, places, inner], data: spread })
  const weights = groups > 1 ? broadcast(matrices, [...batch, outputs, inner]) : matrices.data
  const biases = new Float64Array(sizeOf(shape))
  const data = builder.linear(operand.data, convolution, weights.bias, biases, step.node.label)
  const result = swapLastAxes({ ...left, shape: [groups, outputs, places], data })
  return reshape(
    weightsOnRight ? result : swapLastAxes(reshape(result, [sizeOf(batch), count, outputs])),
    shape,
  )
}

export const matMul: LayerOperator = (step, builder) =>
  multiply(step, builder, step.input(0), step.input(1))

export const gemm: LayerOperator = (step, builder) => {
  const { node } = step
  const times = (attribute: string, value: Tensor): Tensor => {
    const factor = node.float(attribute) ?? 1
    if (factor === 1) return value
    return scaled(builder, node.label, value, constantTensor([], Float64Array.of(factor), false))
  }
  const [left, right] = factorsOf(step)
  const product = times('alpha', multiply(step, builder, left, right))
  if (!step.inputs[2]) return product
  const addend = broadcast(times('beta', step.input(2)), product.shape)
  const sum = product.data.add(addend)
  const hasConstant = addend.isConstant || product.data.isConstant
  return { ...product, data: hasConstant ? builder.hideBias(sum, node.label) : sum }
}
