// Where Gazelle's hybrid product puts a matrix's inputs, weights and outputs.
import type { Mixture } from '../../../../schemes/two-party/words.js'
import { sumsOf } from './slots.js'

export interface Matrix {
  readonly inputs: number
  readonly outputs: number
}

/**
 * A request repeats `width` inputs over its slots. Turned left by 0 to `count` - 1, it shows each
 * slot that many neighbouring inputs, so slots that are `count` apart in one copy cover one output.
 * Both are powers of two, with count <= width <= n and count <= n / 2.
 */
export class Diagonals {
  readonly requests: number
  readonly replies: number
  readonly #outputsPerReply: number

  constructor(
    readonly matrix: Matrix,
    readonly width: number,
    readonly count: number,
    readonly degree: number,
  ) {
    this.#outputsPerReply = (degree / width) * count
    this.requests = Math.ceil(matrix.inputs / width)
    this.replies = Math.ceil(matrix.outputs / this.#outputsPerReply)
  }

  /** For each slot, the input that it holds, or -1 for a zero. */
  inputPlaces(request: number): Int32Array {
    return new Int32Array(this.degree).map((_, slot) => {
      const input = request * this.width + (slot % this.width)
      return input < this.matrix.inputs ? input : -1
    })
  }

  /** Into slots that are zero. Each half of the slots turns by itself. */
  writeWeights(
    out: Int32Array,
    weights: Int32Array,
    reply: number,
    request: number,
    turn: number,
  ): void {
    const { width, count, degree } = this
    const { inputs, outputs } = this.matrix
    const period = Math.min(width, degree / 2)
    for (let copy = 0; copy < degree / width; copy++) {
      const firstOutput = reply * this.#outputsPerReply + copy * count
      for (let at = 0; at < width; at++) {
        const output = firstOutput + (at & (count - 1))
        const input = request * width + (at & -period) + ((at + turn) & (period - 1))
        if (output < outputs && input < inputs)
          out[copy * width + at] = weights[output * inputs + input]
      }
    }
  }

  /** From the slots of all replies to the outputs. */
  outputSums(): Mixture {
    const { width, count } = this
    const placeOf = (output: number, part: number): number =>
      Math.floor(output / count) * width + part * count + (output % count)
    return sumsOf(this.matrix.outputs, width / count, placeOf)
  }
}
