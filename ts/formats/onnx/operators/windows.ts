import { sizeOf } from '../../../runtime/shape.js'
import type { Shape } from '../../shape.js'
import { describeShape, quote } from '../../wording.js'
import { invalid } from '../failures.js'
import type { OnnxNode } from '../node.js'
import { checkedSize } from '../tensor.js'

export interface WindowAxis {
  readonly length: number
  readonly kernel: number
  readonly stride: number
  readonly dilation: number
  readonly padBefore: number
  readonly padAfter: number
  readonly outputs: number
}

/** The part of one window that lies on the input. */
export interface Window {
  /** Flat positions in the kernel. */
  readonly taps: number[]
  /** The flat position in the input under each tap, in rising order. */
  readonly positions: number[]
  /** The number of taps on the input or its padding. */
  readonly paddedCount: number
}

/** How the kernel of a convolution or a pool slides over the spatial axes of one channel. */
export class SlidingWindows {
  readonly outputShape: Shape
  readonly count: number
  /** Bounds the taps of a window, and the work of finding them. A padded kernel may be far larger. */
  readonly mostTaps: number
  readonly axes: readonly WindowAxis[]

  /** `inputShape` starts with the batch and channel axes. */
  constructor(node: OnnxNode, inputShape: Shape, kernel: Shape) {
    const rank = inputShape.length - 2
    if (rank < 1 || kernel.length !== rank || checkedSize(kernel) === 0) {
      throw invalid(
        `A kernel of shape ${describeShape(kernel)} doesn't fit an input of shape ` +
          `${describeShape(inputShape)}.`,
      )
    }
    const strides = listAttribute(node, 'strides', rank, 1)
    const dilations = listAttribute(node, 'dilations', rank, 1)
    const pads = listAttribute(node, 'pads', 2 * rank, 0)
    this.axes = inputShape.slice(2).map((length, axis) => {
      const [stride, dilation] = [strides[axis], dilations[axis]]
      const span = (kernel[axis] - 1) * dilation + 1
      const automatic = automaticPads(node, length, span, stride)
      const [padBefore, padAfter] = automatic ?? [pads[axis], pads[axis + rank]]
      const moves = (padBefore + length + padAfter - span) / stride
      let outputs = Math.floor(moves) + 1
      if (node.int('ceil_mode')) {
        outputs = Math.ceil(moves) + 1
        // A window may not start in the padding at the end.
        if ((outputs - 1) * stride >= padBefore + length) outputs--
      }
      if (outputs < 1) {
        throw invalid(`Its kernel is larger than its input of shape ${describeShape(inputShape)}.`)
      }
      return { length, kernel: kernel[axis], stride, dilation, padBefore, padAfter, outputs }
    })
    this.outputShape = this.axes.map((axis) => axis.outputs)
    this.count = checkedSize(this.outputShape)
    this.mostTaps = sizeOf(
      this.axes.map((axis) => Math.min(axis.kernel, Math.ceil(axis.length / axis.dilation) || 1)),
    )
  }

  /** The window that makes the output at this flat position. */
  at(output: number): Window {
    let window: Window = { taps: [0], positions: [0], paddedCount: 1 }
    this.axes.forEach((axis, index) => {
      const step = Math.floor(output / sizeOf(this.outputShape.slice(index + 1))) % axis.outputs
      window = extend(window, axis, step * axis.stride - axis.padBefore)
    })
    return window
  }
}

/** Adds an axis to a window. */
function extend(window: Window, axis: WindowAxis, start: number): Window {
  const taps: number[] = []
  const positions: number[] = []
  const tapsBefore = (position: number): number =>
    Math.min(axis.kernel, Math.max(0, Math.ceil((position - start) / axis.dilation)))
  const [first, end] = [tapsBefore(0), tapsBefore(axis.length)]
  window.taps.forEach((outerTap, i) => {
    for (let tap = first; tap < end; tap++) {
      taps.push(outerTap * axis.kernel + tap)
      positions.push(window.positions[i] * axis.length + start + tap * axis.dilation)
    }
  })
  const paddedCount = window.paddedCount * tapsBefore(axis.length + axis.padAfter)
  return { taps, positions, paddedCount }
}

/** A list whose default value is also the least that is allowed. */
function listAttribute(node: OnnxNode, name: string, length: number, least: number): number[] {
  const given = node.ints(name)
  const values = given?.length ? given : new Array<number>(length).fill(least)
  if (values.length === length && values.every((value) => value >= least && value < 2 ** 31)) {
    return values
  }
  throw invalid(`Its ${name} must be ${length} whole numbers from ${least} up.`)
}

function automaticPads(
  node: OnnxNode,
  length: number,
  span: number,
  stride: number,
): [number, number] | undefined {
  const mode = node.string('auto_pad') || 'NOTSET'
  if (mode === 'NOTSET') return undefined
  if (mode === 'VALID') return [0, 0]
  const total = Math.max(0, (Math.ceil(length / stride) - 1) * stride + span - length)
  const half = Math.floor(total / 2)
  if (mode === 'SAME_UPPER') return [half, total - half]
  if (mode === 'SAME_LOWER') return [total - half, half]
  throw invalid(`Its auto_pad ${quote(mode)} is unknown.`)
}
