// The operators that compare values: they become clips and maxima.
import { Affine } from '../../../compiler/affine.js'
import { sizeOf } from '../../../runtime/shape.js'
import { invalid } from '../failures.js'
import {
  blocksOf,
  overListedAxes,
  overSpatialAxes,
  poolOf,
  type Reduction,
} from '../operators/pooling.js'
import type { Step } from '../step.js'
import { broadcast, broadcastShapes, checkedSize, type Tensor } from '../tensor.js'
import type { LayerBuilder, LayerOperator } from './builder.js'

/** Exporters write the largest float32, 3.4028e38, for a side without a bound. */
const NO_BOUND = 3.4e38

function clipped(
  step: Step,
  builder: LayerBuilder,
  input: Tensor,
  lower: number,
  upper: number,
): Tensor {
  const most = upper >= NO_BOUND ? Infinity : upper
  // Where the bounds cross, ONNX gives the upper one.
  const least = lower <= -NO_BOUND ? -Infinity : Math.min(lower, most)
  if (!(least < Infinity && most > -Infinity))
    throw invalid(`It can't clip to [${lower}, ${upper}].`)
  return { ...input, data: builder.clip(input.data, least, most, step.node.label) }
}

export const relu: LayerOperator = (step, builder) =>
  clipped(step, builder, step.input(0), 0, Infinity)

export const clip: LayerOperator = (step, builder) => {
  const bound = (name: string, index: number): number | undefined => {
    if (!step.inputs[index]) return step.node.float(name)
    const values = step.constant(index)
    if (values.length !== 1) throw invalid(`Its ${name} must be one number.`)
    return values[0]
  }
  return clipped(
    step,
    builder,
    step.input(0),
    bound('min', 1) ?? -Infinity,
    bound('max', 2) ?? Infinity,
  )
}

/** Max for a sign of 1. Min for -1, as min(x, y) = -max(-x, -y). */
export function extreme(sign: 1 | -1): LayerOperator {
  return (step, builder) => {
    const parts = step.allInputs()
    const shape = parts.map((part) => part.shape).reduce(broadcastShapes)
    const bound = parts.findIndex(({ data }) => data.isConstant && data.size === 1)
    if (parts.length === 2 && bound >= 0) {
      const [input, [value]] = [{ ...parts[1 - bound], shape }, parts[bound].data.bias]
      return sign > 0
        ? clipped(step, builder, input, value, Infinity)
        : clipped(step, builder, input, -Infinity, value)
    }
    const [size, count, name] = [checkedSize(shape), parts.length, step.node.label]
    const windows = new Int32Array(checkedSize([size, count])).map(
      (_, at) => (at % count) * size + Math.floor(at / count),
    )
    let joined = Affine.concatenate(parts.map((part) => broadcast(part, shape))).scale(sign)
    if (parts.some(({ data }) => data.isConstant)) joined = builder.hideBias(joined, name)
    return { ...parts[0], shape, data: builder.maximum(joined, windows, count, name).scale(sign) }
  }
}

export const maxPool: LayerOperator = (step, builder) => {
  const input = step.input(0)
  const { kernel, windows: sliding, shape, size, channelSize } = poolOf(step)
  checkedSize([Math.max(size, sliding.count), sizeOf(kernel)])
  const length = sliding.mostTaps
  const windows = new Int32Array(size * length)
  for (let output = 0; output < sliding.count; output++) {
    const { positions } = sliding.at(output)
    if (positions.length === 0)
      throw invalid('One of its windows holds only padding. Use smaller pads.')
    for (let channel = 0; channel * sliding.count < size; channel++) {
      const start = (channel * sliding.count + output) * length
      for (let i = 0; i < length; i++)
        windows[start + i] = channel * channelSize + (positions[i] ?? positions[0])
    }
  }
  return { ...input, shape, data: builder.maximum(input.data, windows, length, step.node.label) }
}

function greatest(builder: LayerBuilder): Reduction {
  return (step, axes) => {
    const input = step.input(0)
    const { shape, starts, offsets } = blocksOf(input.shape, axes)
    const { length } = offsets
    if (length === 0) throw invalid('It takes the maximum of no values.')
    const windows = new Int32Array(input.data.size).map(
      (_, at) => starts[Math.floor(at / length)] + offsets[at % length],
    )
    return { ...input, shape, data: builder.maximum(input.data, windows, length, step.node.label) }
  }
}

export const globalMaxPool: LayerOperator = (step, builder) =>
  overSpatialAxes(greatest(builder))(step)

export const reduceMax: LayerOperator = (step, builder) => overListedAxes(greatest(builder))(step)
