import { Affine } from '../../../compiler/affine.js'
import { sizeOf } from '../../../runtime/shape.js'
import { describeShape } from '../../wording.js'
import { invalid, unsupported } from '../failures.js'
import { MAX_EXPONENT } from '../limits.js'
import type { Operator, Step } from '../step.js'
import { broadcast, broadcastShapes, constantTensor, type Tensor } from '../tensor.js'

function elementwise(step: Step, combine: (left: Affine, right: Affine) => Affine): Tensor {
  const [left, right] = [step.input(0), step.input(1)]
  const shape = broadcastShapes(left.shape, right.shape)
  const data = combine(broadcast(left, shape), broadcast(right, shape))
  return { shape, data, integer: left.integer }
}

export const add: Operator = (step) => elementwise(step, (left, right) => left.add(right))

export const sum: Operator = (step) => {
  const parts = step.allInputs()
  const [first, ...rest] = parts
  const shape = parts.map((part) => part.shape).reduce(broadcastShapes)
  let data = broadcast(first, shape)
  for (const part of rest) data = step.afford(data.add(broadcast(part, shape)))
  return { ...first, shape, data }
}

export const sub: Operator = (step) => elementwise(step, (left, right) => left.subtract(right))

export const mul: Operator = (step) =>
  elementwise(step, (left, right) => step.builder.multiply(left, right, step.node.label))

export const neg: Operator = (step) => ({ ...step.input(0), data: step.input(0).data.scale(-1) })

/** Folds an operation on two constants, rounding as the first one's type does. */
function fold(step: Step, operation: (left: number, right: number) => number): Tensor {
  const round = step.input(0).integer ? Math.trunc : Number
  return elementwise(step, (left, right) =>
    Affine.constant(left.bias.map((value, i) => round(operation(value, right.bias[i])))),
  )
}

export const equal: Operator = (step) => ({
  ...fold(step, (left, right) => Number(left === right)),
  integer: true,
})

/** Of constants. PyTorch writes the -1 of `expand` with Equal and Where. */
export const where: Operator = (step) => {
  const parts = [0, 1, 2].map((index) => step.input(index))
  const shape = parts.map((part) => part.shape).reduce(broadcastShapes)
  const [condition, ifTrue, ifFalse] = parts.map((part) => broadcast(part, shape).bias)
  return constantTensor(
    shape,
    condition.map((holds, i) => (holds ? ifTrue[i] : ifFalse[i])),
    parts[1].integer,
  )
}

export function checkDivision(step: Step): void {
  if (step.constant(1).includes(0)) throw invalid('It divides by zero.')
  const dividend = step.input(0)
  if (dividend.integer && !dividend.data.isConstant) {
    throw unsupported("Integer division can't run on encrypted data. Cast to float before it.")
  }
}

export const div: Operator = (step) => {
  checkDivision(step)
  if (step.input(0).data.isConstant) return fold(step, (left, right) => left / right)
  return elementwise(step, (left, right) => left.scale(right.bias.map((value) => 1 / value)))
}

export const pow: Operator = (step) => {
  const exponents = step.constant(1)
  if (step.input(0).data.isConstant) return fold(step, Math.pow)
  const exponent = exponents[0]
  if (!Number.isInteger(exponent) || exponent < 0 || exponent > MAX_EXPONENT) {
    throw unsupported(`Its exponent is ${exponent}. Use a whole number from 0 to ${MAX_EXPONENT}.`)
  }
  if (exponents.some((other) => other !== exponent)) {
    throw unsupported('Its exponents differ. Use one exponent for the whole tensor.')
  }
  return elementwise(step, (base) =>
    exponent === 0
      ? Affine.constant(new Float64Array(base.size).fill(1))
      : step.builder.power(base, exponent, step.node.label),
  )
}

/** A batch normalization as input * factors + shifts, with broadcasting. */
export function normalizationOf(step: Step): { factors: Tensor; shifts: Tensor } {
  const { node } = step
  if (node.int('training_mode') || node.outputs.slice(1).some(Boolean)) {
    throw unsupported('It is in training mode. Export the model in evaluation mode.')
  }
  const input = step.input(0)
  // Opset 8 can keep statistics for each position (spatial = 0) instead of each channel.
  const perPosition = node.int('spatial') === 0
  const shape = input.shape.slice(1).map((length, axis) => (axis === 0 || perPosition ? length : 1))
  const [scale, bias, mean, variance] = [1, 2, 3, 4].map((index) => step.constant(index))
  if ([scale, bias, mean, variance].some((values) => values.length !== sizeOf(shape))) {
    throw invalid(`Its statistics don't fit an input of shape ${describeShape(input.shape)}.`)
  }
  const epsilon = node.float('epsilon') ?? 1e-5
  if (!variance.every((value) => value + epsilon > 0)) throw invalid('A variance is not positive.')
  const factors = scale.map((value, i) => value / Math.sqrt(variance[i] + epsilon))
  const shifts = bias.map((value, i) => value - mean[i] * factors[i])
  return {
    factors: constantTensor(shape, factors, false),
    shifts: constantTensor(shape, shifts, false),
  }
}

export const batchNormalization: Operator = (step) => {
  const input = step.input(0)
  const { factors, shifts } = normalizationOf(step)
  const scaled = input.data.scale(broadcast(factors, input.shape).bias)
  return { ...input, data: scaled.add(broadcast(shifts, input.shape)) }
}
