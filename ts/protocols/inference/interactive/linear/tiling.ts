// Where coefficient packing puts a convolution's inputs, weights and outputs. It follows Huang, Lu,
// Hong and Ding, "Cheetah: Lean and Fast Secure Two-Party Deep Neural Network Inference".
import { type Convolution, fanInOf, spanOf } from '../../../../runtime/convolution.js'

/** What one product covers: outputs in these rows and columns, and these channels on each side. */
export interface Tile {
  readonly rows: number
  readonly columns: number
  readonly inputChannels: number
  readonly outputChannels: number
}

/** A place of -1 stands for a zero, or for a coefficient that nobody needs. */
export class Tiling {
  /** The image is cut into patches, and the channels into blocks. */
  readonly patches: number
  readonly inputBlocks: number
  readonly outputBlocks: number
  readonly #across: number
  readonly #width: number
  readonly #area: number
  /** The offset of a window's last tap from its first. */
  readonly #lastTap: number

  constructor(
    readonly shape: Convolution,
    readonly tile: Tile,
    readonly degree: number,
  ) {
    const { rows, columns } = shape
    this.#across = Math.ceil(columns.outputs / tile.columns)
    this.patches = Math.ceil(rows.outputs / tile.rows) * this.#across
    this.inputBlocks = Math.ceil(shape.inputChannels / tile.inputChannels)
    this.outputBlocks = Math.ceil(shape.outputChannels / tile.outputChannels)
    this.#width = spanOf(columns, tile.columns)
    this.#area = spanOf(rows, tile.rows) * this.#width
    this.#lastTap = (spanOf(rows, 1) - 1) * this.#width + spanOf(columns, 1) - 1
  }

  /** The input blocks, from the first up to the second, that meet an output block's groups. */
  blocksFor(outputBlock: number): [number, number] {
    const [first, end] = this.#outputChannels(outputBlock)
    const size = this.tile.inputChannels
    return [
      Math.floor(this.#groupStart(first) / size),
      Math.ceil((this.#groupStart(end - 1) + this.#groupSize) / size),
    ]
  }

  /** For each coefficient, the input that it holds. */
  inputPlaces(patch: number, block: number): Int32Array {
    const { rows, columns, inputChannels } = this.shape
    const [top, left] = this.#cornerOf(patch)
    return new Int32Array(this.degree).map((_, at) => {
      const within = Math.floor(at / this.#area)
      const channel = block * this.tile.inputChannels + within
      const y = top * rows.stride - rows.before + Math.floor((at % this.#area) / this.#width)
      const x = left * columns.stride - columns.before + (at % this.#width)
      const isInside = y >= 0 && y < rows.inputs && x >= 0 && x < columns.inputs
      return isInside && within < this.tile.inputChannels && channel < inputChannels
        ? (channel * rows.inputs + y) * columns.inputs + x
        : -1
    })
  }

  /** Channels and taps run backwards, so that a window's products all land on one coefficient. */
  writeWeights(out: Int32Array, weights: Int32Array, outputBlock: number, block: number): void {
    const { rows, columns } = this.shape
    const size = this.tile.inputChannels
    const [first, end] = this.#outputChannels(outputBlock)
    out.fill(0)
    for (let output = first; output < end; output++) {
      const group = this.#groupStart(output)
      const stop = Math.min(group + this.#groupSize, (block + 1) * size)
      for (let channel = Math.max(group, block * size); channel < stop; channel++) {
        let from = output * fanInOf(this.shape) + (channel - group) * rows.kernel * columns.kernel
        const origin = this.#originOf(output - first) - (channel - block * size) * this.#area
        for (let ky = 0; ky < rows.kernel; ky++) {
          const start = origin - ky * rows.dilation * this.#width
          for (let kx = 0; kx < columns.kernel; kx++)
            out[start - kx * columns.dilation] = weights[from++]
        }
      }
    }
  }

  /** For each output, its coefficient among all replies, which go by output block and then by patch. */
  outputPlaces(): Int32Array {
    const { rows, columns, outputChannels } = this.shape
    const { tile } = this
    return new Int32Array(outputChannels * rows.outputs * columns.outputs).map((_, at) => {
      const channel = Math.floor(at / (rows.outputs * columns.outputs))
      const [y, x] = [Math.floor(at / columns.outputs) % rows.outputs, at % columns.outputs]
      const patch = Math.floor(y / tile.rows) * this.#across + Math.floor(x / tile.columns)
      const reply = Math.floor(channel / tile.outputChannels) * this.patches + patch
      const offset =
        (y % tile.rows) * rows.stride * this.#width + (x % tile.columns) * columns.stride
      return reply * this.degree + this.#originOf(channel % tile.outputChannels) + offset
    })
  }

  /** The coefficient of a block's output channel at the patch's corner. */
  #originOf(channel: number): number {
    return ((channel + 1) * this.tile.inputChannels - 1) * this.#area + this.#lastTap
  }

  #cornerOf(patch: number): [number, number] {
    return [
      Math.floor(patch / this.#across) * this.tile.rows,
      (patch % this.#across) * this.tile.columns,
    ]
  }

  #outputChannels(block: number): [number, number] {
    const size = this.tile.outputChannels
    return [block * size, Math.min((block + 1) * size, this.shape.outputChannels)]
  }

  get #groupSize(): number {
    return this.shape.inputChannels / this.shape.groups
  }

  #groupStart(output: number): number {
    return Math.floor(output / (this.shape.outputChannels / this.shape.groups)) * this.#groupSize
  }
}

/** Those that fit a polynomial and leave no room for another output channel. */
export function* tilesOf(shape: Convolution, degree: number): Generator<Tile> {
  for (const rows of evenParts(shape.rows.outputs)) {
    for (const columns of evenParts(shape.columns.outputs)) {
      const room = Math.floor(degree / (spanOf(shape.rows, rows) * spanOf(shape.columns, columns)))
      for (const inputChannels of evenParts(shape.inputChannels)) {
        const outputChannels = Math.min(shape.outputChannels, Math.floor(room / inputChannels))
        if (outputChannels > 0) yield { rows, columns, inputChannels, outputChannels }
      }
    }
  }
}

/** The lengths that cutting into 1, 2, 3, ... parts gives, ever more sparsely. */
export function evenParts(length: number): Set<number> {
  const lengths = new Set([1])
  for (let parts = 1; parts < length; parts += Math.ceil(parts / 4))
    lengths.add(Math.ceil(length / parts))
  return lengths
}
