import { Affine } from '../../../compiler/affine.js'
import {
  type Convolution,
  fanInOf,
  outputSizeOf,
  pointwiseAxis,
} from '../../../runtime/convolution.js'
import { tooLarge, unsupported } from '../failures.js'
import { MAX_LAYER_EXPONENT, MAX_LAYER_PRODUCTS, MAX_LAYER_VALUES } from '../limits.js'
import type { Builder, Step } from '../step.js'
import { checkedSize, type Tensor } from '../tensor.js'
import type { Draft, Drafts } from './draft.js'

/**
 * Collects the layers of a model. Between them, values are Affine maps of tensors, so the
 * structural operators work as in the one-round reader, and fuse. Clients see those maps: an
 * operator that brings in a number of the model must put it in a layer, through this class.
 */
export class LayerBuilder implements Builder {
  readonly input: Affine
  private readonly drafts: Draft[] = []
  private readonly names = new WeakMap<Affine, string>()
  private values = 0
  private products = 0

  constructor(inputSize: number) {
    this.input = Affine.ofNode(0, inputSize)
  }

  /** Names the mix that `value` may become. The first name given is kept. */
  label(value: Affine, name: string): void {
    if (value.node === undefined && !this.names.has(value)) this.names.set(value, name)
  }

  /** Call before allocating a layer's weights and biases. */
  reserve(shape: Convolution): void {
    const fanIn = fanInOf(shape)
    this.count(checkedSize([shape.outputChannels, fanIn]))
    this.products += checkedSize([outputSizeOf(shape)]) * fanIn
    if (this.products > MAX_LAYER_PRODUCTS) {
      throw tooLarge(
        `The layers take more than ${MAX_LAYER_PRODUCTS} multiplications in all. Use a smaller model.`,
      )
    }
  }

  /** The shape must be reserved. */
  linear(
    operand: Affine,
    shape: Convolution,
    weights: Float64Array,
    biases: Float64Array,
    name: string,
  ): Affine {
    return this.append(
      { operand, operation: { kind: 'linear', name, shape, weights, biases } },
      biases.length,
    )
  }

  /** The operand has one block of values for each factor. There is a shift for each value. */
  scale(operand: Affine, weights: Float64Array, biases: Float64Array, name: string): Affine {
    const channels = weights.length
    const [rows, columns] = [pointwiseAxis(1), pointwiseAxis(operand.size / channels)]
    const shape = {
      inputChannels: channels,
      outputChannels: channels,
      groups: channels,
      rows,
      columns,
    }
    const operation = { kind: 'linear', name, shape, weights, biases } as const
    return this.append({ operand, operation, isScaling: true }, operand.size)
  }

  /** The same value, with its bias moved into a layer. */
  hideBias(value: Affine, name: string): Affine {
    if (value.isConstant) return value
    const operand = value.subtract(Affine.constant(value.bias))
    return this.scale(operand, Float64Array.of(1), value.bias, name)
  }

  clip(operand: Affine, least: number, most: number, name: string): Affine {
    if (least === -Infinity && most === Infinity) return operand
    if (operand.isConstant) {
      return Affine.constant(operand.bias.map((value) => Math.min(Math.max(value, least), most)))
    }
    return this.append({ operand, operation: { kind: 'clip', name, least, most } }, operand.size)
  }

  maximum(operand: Affine, windows: Int32Array, length: number, name: string): Affine {
    if (length === 1 || windows.length === 0) return operand.select(windows)
    const size = windows.length / length
    if (operand.isConstant) {
      const maxima = new Float64Array(size).fill(-Infinity)
      windows.forEach((place, i) => {
        const window = Math.floor(i / length)
        maxima[window] = Math.max(maxima[window], operand.bias[place])
      })
      return Affine.constant(maxima)
    }
    this.count(windows.length)
    return this.append({ operand, operation: { kind: 'maximum', name, windows, length } }, size)
  }

  /** Of two encrypted values or two constants. xy = ((x + y)^2 - (x - y)^2) / 4, in one layer. */
  multiply(left: Affine, right: Affine, name: string): Affine {
    if (left.isConstant && right.isConstant) return left.scale(right.bias)
    if (left === right)
      return this.append({ operand: left, operation: { kind: 'square', name } }, left.size)
    const both = Affine.concatenate([left.add(right), left.subtract(right)])
    const squares = this.multiply(both, both, name)
    const half = (start: number): Affine =>
      squares.select(new Int32Array(left.size).map((_, i) => start + i))
    return half(0)
      .subtract(half(left.size))
      .scale(1 / 4)
  }

  /** From 1 up. It prefers squares, as any other product takes two. */
  power(base: Affine, exponent: number, name: string): Affine {
    if (exponent > MAX_LAYER_EXPONENT) {
      throw unsupported(
        `Its exponent is ${exponent}, and the interactive protocol takes 0 to ${MAX_LAYER_EXPONENT}. Use a lower power.`,
      )
    }
    if (exponent === 1) return base
    const root = this.power(base, exponent >> 1, name)
    const square = this.multiply(root, root, name)
    return exponent % 2 === 0 ? square : this.multiply(square, base, name)
  }

  finish(output: Affine): Drafts {
    return { inputSize: this.input.size, drafts: this.drafts, output, names: this.names }
  }

  private append(draft: Draft, size: number): Affine {
    this.count(size + (draft.operand.node === undefined ? draft.operand.entries : 0))
    return Affine.ofNode(this.drafts.push(draft), size)
  }

  private count(values: number): void {
    this.values += values
    if (this.values > MAX_LAYER_VALUES) {
      throw tooLarge(
        `The layers have more than ${MAX_LAYER_VALUES} weights and values in all. Use fewer or smaller layers.`,
      )
    }
  }
}

/** Computes a node's first output, and adds the layers that it takes. */
export type LayerOperator = (step: Step, builder: LayerBuilder) => Tensor
