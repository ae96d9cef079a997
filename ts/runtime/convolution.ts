/** One axis of a sliding window. Output i reads the inputs i * stride + k * dilation - before. */
export interface Axis {
  readonly inputs: number
  readonly outputs: number
  readonly kernel: number
  readonly stride: number
  readonly dilation: number
  /** Zeros ahead of the first input. What lies past the last one is zero too. */
  readonly before: number
}

/**
 * Tensors are [channel][row][column], and weights [output channel][input channel of its group]
 * [kernel row][kernel column]. A dense layer has one row and one column.
 */
export interface Convolution {
  readonly inputChannels: number
  readonly outputChannels: number
  readonly groups: number
  readonly rows: Axis
  readonly columns: Axis
}

export const pointwiseAxis = (length: number): Axis => ({
  inputs: length,
  outputs: length,
  kernel: 1,
  stride: 1,
  dilation: 1,
  before: 0,
})

export const inputSizeOf = ({ inputChannels, rows, columns }: Convolution): number =>
  inputChannels * rows.inputs * columns.inputs

export const outputSizeOf = ({ outputChannels, rows, columns }: Convolution): number =>
  outputChannels * rows.outputs * columns.outputs

/** The weights of one output channel. */
export const fanInOf = ({ inputChannels, groups, rows, columns }: Convolution): number =>
  (inputChannels / groups) * rows.kernel * columns.kernel

/** The inputs that this many neighbouring outputs span. */
export const spanOf = ({ kernel, stride, dilation }: Axis, outputs: number): number =>
  (outputs - 1) * stride + (kernel - 1) * dilation + 1

/** In doubles, which is exact for whole numbers whose partial sums stay within 2^53. */
export function convolve(
  shape: Convolution,
  weights: ArrayLike<number>,
  input: Float64Array,
): Float64Array {
  const { inputChannels, outputChannels, groups, rows, columns } = shape
  const output = new Float64Array(outputSizeOf(shape))
  const channels = inputChannels / groups
  let at = 0
  for (let out = 0; out < outputChannels; out++) {
    const firstChannel = Math.floor(out / (outputChannels / groups)) * channels
    for (let channel = firstChannel; channel < firstChannel + channels; channel++) {
      for (let ky = 0; ky < rows.kernel; ky++) {
        const [dy, firstY, endY] = reach(rows, ky)
        for (let kx = 0; kx < columns.kernel; kx++) {
          const [[dx, firstX, endX], weight] = [reach(columns, kx), weights[at++]]
          for (let y = firstY; y < endY; y++) {
            const from = (channel * rows.inputs + y * rows.stride + dy) * columns.inputs + dx
            const to = (out * rows.outputs + y) * columns.outputs
            for (let x = firstX; x < endX; x++)
              output[to + x] += weight * input[from + x * columns.stride]
          }
        }
      }
    }
  }
  return output
}

/** A tap's offset, and the outputs for which it falls on an input. */
function reach(
  { inputs, outputs, stride, dilation, before }: Axis,
  tap: number,
): [number, number, number] {
  const offset = tap * dilation - before
  return [
    offset,
    Math.max(0, Math.ceil(-offset / stride)),
    Math.min(outputs, Math.ceil((inputs - offset) / stride)),
  ]
}
