import type { Affine } from '../../compiler/affine.js'
import type { SparseMatrix } from '../../compiler/graph.js'
import type { GraphBuilder } from '../../compiler/graph-builder.js'
import type { Budget } from './budget.js'
import { tooLarge, unsupported } from './failures.js'
import { MAX_LIST_LENGTH } from './limits.js'
import { missing, type OnnxNode } from './node.js'
import type { Tensor } from './tensor.js'

/** Records what is not linear, for either protocol. */
export type Builder = Pick<GraphBuilder, 'input' | 'label' | 'multiply' | 'power'>

/** Computes a node's first output. */
export type Operator = (step: Step) => Tensor

/** A node with the values of its inputs. */
export class Step {
  constructor(
    readonly node: OnnxNode,
    readonly inputs: readonly (Tensor | undefined)[],
    readonly opset: number,
    readonly builder: Builder,
    private readonly budget: Budget,
  ) {}

  /** matrix * value, if the model can still afford it. */
  transform(value: Affine, matrix: SparseMatrix): Affine {
    this.budget.chargeTransform(value, matrix)
    return value.transform(matrix)
  }

  /** Counts an intermediate value, in an operator that makes any number of them. */
  afford(value: Affine): Affine {
    this.budget.chargeValue(value)
    return value
  }

  input(index: number): Tensor {
    return this.inputs[index] ?? missing(`input ${index + 1}`)
  }

  /** For an operator that takes one input or more. */
  allInputs(): Tensor[] {
    return Array.from({ length: Math.max(1, this.inputs.length) }, (_, index) => this.input(index))
  }

  /** The values of an input that must be known in the clear. */
  constant(index: number): Float64Array {
    const { data } = this.input(index)
    if (data.isConstant) return data.bias
    throw unsupported(`Its input ${index + 1} must be a constant.`)
  }

  /** An optional constant input that lists axes, lengths or the like. */
  list(index: number): number[] | undefined {
    if (!this.inputs[index]) return undefined
    const values = this.constant(index)
    if (values.length > MAX_LIST_LENGTH) throw tooLarge(`Its input ${index + 1} is too long.`)
    return Array.from(values, Math.trunc)
  }

  /** A list that older opsets give as an attribute and newer ones as an input. */
  attributeOrList(name: string, index: number): number[] | undefined {
    return this.node.ints(name) ?? this.list(index)
  }
}
