import { Affine } from '../../../compiler/affine.js'
import { buildMatrix } from '../../../compiler/sparse-matrix.js'
import { sizeOf } from '../../../runtime/shape.js'
import { type Shape, sameShape } from '../../shape.js'
import { describeShape } from '../../wording.js'
import { invalid } from '../failures.js'
import type { Operator, Step } from '../step.js'
import { checkedSize } from '../tensor.js'
import { SlidingWindows } from './windows.js'

interface Filters {
  readonly weights: Float64Array
  /** One for each filter. */
  readonly biases: Float64Array
  readonly groups: number
  readonly kernel: Shape
  readonly windows: SlidingWindows
  /** That of the result. */
  readonly shape: Shape
}

/** A Conv node's constants and attributes, checked against its input. */
export function filtersOf(step: Step): Filters {
  const { node } = step
  const input = step.input(0)
  const weights = step.constant(1)
  const weightShape = step.input(1).shape
  const [batch, channels] = input.shape
  const [filters, groupChannels, ...kernel] = weightShape
  const groups = node.int('group') ?? 1
  const fits =
    weights.length > 0 &&
    groups >= 1 &&
    channels === groupChannels * groups &&
    filters % groups === 0 &&
    sameShape(node.ints('kernel_shape') ?? kernel, kernel)
  if (!fits) {
    throw invalid(
      `Its weights of shape ${describeShape(weightShape)} don't fit its attributes or an input ` +
        `of shape ${describeShape(input.shape)}.`,
    )
  }
  const biases = step.inputs[2] ? step.constant(2) : new Float64Array(filters)
  if (biases.length !== filters)
    throw invalid(`It has ${filters} filters but ${biases.length} biases.`)

  const windows = new SlidingWindows(node, input.shape, kernel)
  const shape = [batch, filters, ...windows.outputShape]
  checkedSize(shape)
  return { weights, biases, groups, kernel, windows, shape }
}

export const conv: Operator = (step) => {
  const input = step.input(0)
  const { weights, biases, groups, kernel, windows, shape } = filtersOf(step)
  const [, channels, ...spatial] = input.shape
  const [size, filters, groupChannels] = [sizeOf(shape), biases.length, channels / groups]
  const [channelSize, kernelSize] = [sizeOf(spatial), sizeOf(kernel)]
  const filterOf = (output: number): number => Math.floor(output / windows.count) % filters
  const entries = size * groupChannels * windows.mostTaps
  const matrix = buildMatrix(size, input.data.size, entries, (output, put) => {
    const filter = filterOf(output)
    const item = Math.floor(output / (windows.count * filters))
    const firstChannel = item * channels + Math.floor(filter / (filters / groups)) * groupChannels
    const { taps, positions } = windows.at(output % windows.count)
    for (let channel = 0; channel < groupChannels; channel++) {
      const inputStart = (firstChannel + channel) * channelSize
      const weightStart = (filter * groupChannels + channel) * kernelSize
      for (let i = 0; i < taps.length; i++) {
        put(inputStart + positions[i], weights[weightStart + taps[i]])
      }
    }
  })
  const bias = new Float64Array(size).map((_, output) => biases[filterOf(output)])
  return { ...input, shape, data: step.transform(input.data, matrix).add(Affine.constant(bias)) }
}
