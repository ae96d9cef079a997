// Where ENSEI puts a convolution's inputs, weights and outputs.
import { type Axis, type Convolution, fanInOf, spanOf } from '../../../../runtime/convolution.js'
import type { Mixture } from '../../../../schemes/two-party/words.js'
import { sumsOf } from './slots.js'

/** A length's odd part divides the last of these, so that small primes still have its roots. */
const ODD_PARTS = [1, 3, 5, 9, 15, 45]
const LONGEST_TRANSFORM = 1024
const LENGTHS = ODD_PARTS.flatMap((odd) => Array.from({ length: 11 }, (_, power) => odd << power))
  .filter((length) => length <= LONGEST_TRANSFORM)
  .sort((x, y) => x - y)

/** An axis in overlapping patches, each of which holds all that its outputs read, padding included. */
export interface Cut {
  /** Of the transform. */
  readonly length: number
  /** Of one patch. */
  readonly outputs: number
  readonly patches: number
}

/** The shortest transform that gives the fewest frequencies in all, if a window fits any. */
export function cutOf(axis: Axis): Cut | undefined {
  const span = spanOf(axis, 1)
  let best: Cut | undefined
  for (const length of LENGTHS.filter((each) => each >= span)) {
    const outputs = Math.floor((length - span) / axis.stride) + 1
    const patches = Math.ceil(axis.outputs / outputs)
    if (!best || patches * length < best.patches * best.length) best = { length, outputs, patches }
  }
  return best
}

/** Both lengths divide this times a power of two. */
export const oddFactorOf = (...cuts: Cut[]): number =>
  ODD_PARTS.find((odd) =>
    cuts.every(({ length }) => (odd * LONGEST_TRANSFORM) % length === 0),
  ) as number

/** How many channels of each group a block has, on each side. */
export interface Block {
  readonly inputs: number
  readonly outputs: number
}

/**
 * The products of one input block and one output block take a run of slots in the order [output
 * channel][input channel][group][patch][frequency]. The run is cut into sheets of n slots.
 */
export class Spectra {
  /** Frequencies of one patch. */
  readonly area: number
  readonly sheets: number
  readonly inputBlocks: number
  readonly outputBlocks: number
  /** In one pair of blocks. */
  readonly kernels: number
  /** Frequencies of one channel in all groups and patches. */
  readonly depth: number
  readonly #patches: number

  constructor(
    readonly shape: Convolution,
    readonly down: Cut,
    readonly across: Cut,
    readonly block: Block,
    readonly degree: number,
  ) {
    const { inputChannels, outputChannels, groups } = shape
    this.area = down.length * across.length
    this.#patches = down.patches * across.patches
    this.depth = groups * this.#patches * this.area
    this.kernels = block.outputs * block.inputs * groups
    this.sheets = Math.ceil((block.outputs * block.inputs * this.depth) / degree)
    this.inputBlocks = Math.ceil(inputChannels / groups / block.inputs)
    this.outputBlocks = Math.ceil(outputChannels / groups / block.outputs)
  }

  /** The input at each [channel][group][patch][row][column] of a block, or -1 for a zero. */
  inputPlaces(inputBlock: number): Int32Array {
    const { down, across, area, depth } = this
    const { rows, columns, inputChannels, groups } = this.shape
    const groupSize = inputChannels / groups
    const places = new Int32Array(this.block.inputs * depth).fill(-1)
    for (let grid = 0; grid * area < places.length; grid++) {
      const member = inputBlock * this.block.inputs + Math.floor((grid * area) / depth)
      if (member >= groupSize) break
      const channel = (Math.floor(grid / this.#patches) % groups) * groupSize + member
      const patch = grid % this.#patches
      const top = Math.floor(patch / across.patches) * down.outputs * rows.stride - rows.before
      const left = (patch % across.patches) * across.outputs * columns.stride - columns.before
      for (let y = Math.max(0, -top); y < Math.min(down.length, rows.inputs - top); y++) {
        const start = (channel * rows.inputs + top + y) * columns.inputs + left
        for (let x = Math.max(0, -left); x < Math.min(across.length, columns.inputs - left); x++) {
          places[grid * area + y * across.length + x] = start + x
        }
      }
    }
    return places
  }

  /** One grid for each kernel. Taps run backwards, since a layer correlates and a product convolves. */
  writeKernels(
    out: Float64Array,
    weights: Int32Array,
    outputBlock: number,
    inputBlock: number,
  ): void {
    const { shape, block } = this
    const { rows, columns, groups } = shape
    const [inputs, outputs] = [shape.inputChannels / groups, shape.outputChannels / groups]
    out.fill(0)
    for (let kernel = 0; kernel < this.kernels; kernel++) {
      const pair = Math.floor(kernel / groups)
      const input = inputBlock * block.inputs + (pair % block.inputs)
      const output = outputBlock * block.outputs + Math.floor(pair / block.inputs)
      if (input >= inputs || output >= outputs) continue
      let from =
        ((kernel % groups) * outputs + output) * fanInOf(shape) +
        input * rows.kernel * columns.kernel
      for (let ky = rows.kernel - 1; ky >= 0; ky--) {
        const start = kernel * this.area + ky * rows.dilation * this.across.length
        for (let kx = columns.kernel - 1; kx >= 0; kx--)
          out[start + kx * columns.dilation] = weights[from++]
      }
    }
  }

  /** For each slot of all sheets, its frequency among the kernels'. All patches take the same. */
  kernelPlaces(): Int32Array {
    const { area, kernels } = this
    return new Int32Array(this.sheets * this.degree).map((_, slot) => {
      const kernel = Math.floor(slot / (this.#patches * area))
      return kernel < kernels ? kernel * area + (slot % area) : -1
    })
  }

  /** From an output block's slots to its [channel][group][patch][frequency]. */
  channelSums(): Mixture {
    const { depth, block } = this
    const placeOf = (at: number, input: number): number =>
      (Math.floor(at / depth) * block.inputs + input) * depth + (at % depth)
    return sumsOf(block.outputs * depth, block.inputs, placeOf)
  }

  /** For each output, its place in the grids of all output blocks. Places before it have wrapped. */
  outputPlaces(): Int32Array {
    const { down, across } = this
    const { rows, columns, outputChannels, groups } = this.shape
    const groupSize = outputChannels / groups
    return new Int32Array(outputChannels * rows.outputs * columns.outputs).map((_, at) => {
      const channel = Math.floor(at / (rows.outputs * columns.outputs))
      const [y, x] = [Math.floor(at / columns.outputs) % rows.outputs, at % columns.outputs]
      const patch = Math.floor(y / down.outputs) * across.patches + Math.floor(x / across.outputs)
      const grid =
        ((channel % groupSize) * groups + Math.floor(channel / groupSize)) * this.#patches + patch
      const row = spanOf(rows, (y % down.outputs) + 1) - 1
      return grid * this.area + row * across.length + spanOf(columns, (x % across.outputs) + 1) - 1
    })
  }
}
