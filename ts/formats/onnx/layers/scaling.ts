// Sums and products with the model's constants, which become depthwise linear layers.
import { Affine } from '../../../compiler/affine.js'
import { sizeOf } from '../../../runtime/shape.js'
import * as arithmetic from '../operators/arithmetic.js'
import { pad as padWithBias } from '../operators/pad.js'
import type { Operator } from '../step.js'
import { broadcast, broadcastShapes, type Tensor, transpose } from '../tensor.js'
import type { LayerBuilder, LayerOperator } from './builder.js'

/** value * factors + shifts, with broadcasting. The shifts, if any, are shaped like the factors. */
export function scaled(
  builder: LayerBuilder,
  name: string,
  value: Tensor,
  factors: Tensor,
  shifts?: Tensor,
): Tensor {
  const shape = broadcastShapes(value.shape, factors.shape)
  const input = { ...value, shape, data: broadcast(value, shape) }
  const bias = shifts ? broadcast(shifts, shape) : Affine.constant(new Float64Array(sizeOf(shape)))
  if (input.data.isConstant)
    return { ...input, data: input.data.scale(broadcast(factors, shape).bias).add(bias) }

  // The axes along which the factors vary go first, so that each factor has a channel.
  const varies = (axis: number): boolean => (factors.shape.at(axis - shape.length) ?? 1) > 1
  const axes = [...shape.keys()]
  const order = [...axes.filter(varies), ...axes.filter((axis) => !varies(axis))]
  const operand = transpose(input, order)
  const biases = transpose({ ...input, data: bias }, order).data.bias
  const data = builder.scale(operand.data, factors.data.bias, biases, name)
  return transpose(
    { ...operand, data },
    axes.map((axis) => order.indexOf(axis)),
  )
}

/** For an operator that leaves its constant inputs in the bias of its result. */
export function hidingConstants(run: Operator): LayerOperator {
  return (step, builder) => {
    const result = run(step)
    if (!step.inputs.some((input) => input?.data.isConstant)) return result
    return { ...result, data: builder.hideBias(result.data, step.node.label) }
  }
}

export const pad: LayerOperator = (step, builder) => {
  const result = padWithBias(step)
  if (result.data.bias.every((value) => value === 0)) return result
  return { ...result, data: builder.hideBias(result.data, step.node.label) }
}

export const mul: LayerOperator = (step, builder) => {
  const [left, right] = [step.input(0), step.input(1)]
  if (right.data.isConstant) return scaled(builder, step.node.label, left, right)
  if (left.data.isConstant) return scaled(builder, step.node.label, right, left)
  return arithmetic.mul(step)
}

export const div: LayerOperator = (step, builder) => {
  if (step.input(0).data.isConstant) return arithmetic.div(step)
  arithmetic.checkDivision(step)
  const data = Affine.constant(step.constant(1).map((value) => 1 / value))
  return scaled(builder, step.node.label, step.input(0), { ...step.input(1), data })
}

export const batchNormalization: LayerOperator = (step, builder) => {
  const { factors, shifts } = arithmetic.normalizationOf(step)
  return scaled(builder, step.node.label, step.input(0), factors, shifts)
}
