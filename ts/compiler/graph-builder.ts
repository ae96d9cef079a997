import { invalidArgument } from '../runtime/arguments.js'
import { CipherloomError } from '../runtime/errors.js'
import { Affine } from './affine.js'
import { withoutDeadNodes } from './formula.js'
import type { Graph, GraphNode, LinearNode } from './graph.js'
import { powersOf } from './powers.js'
import { checkFiniteWeights } from './refusal.js'

/** Matrix entries and vector elements over all the nodes of a graph. */
const MAX_GRAPH_ENTRIES = 2 ** 25

/**
 * Traces a polynomial computation into a Graph. Linear steps stay symbolic, as Affine values, and
 * become a node only where a product or the output needs one. That is what fuses them.
 */
export class GraphBuilder {
  readonly input: Affine
  private readonly nodes: GraphNode[] = []
  private readonly linearNodes = new WeakMap<Affine, number>()
  private readonly products = new Map<string, Affine>()
  private readonly names = new WeakMap<Affine, string>()
  private entries = 0

  constructor(inputSize: number) {
    this.input = Affine.ofNode(0, inputSize)
    this.append({ kind: 'input', name: 'input', size: inputSize }, 0)
  }

  /** Names the linear node that `value` may become. The first name given is kept. */
  label(value: Affine, name: string): void {
    if (!this.names.has(value)) this.names.set(value, name)
  }

  /** The elementwise product. Passing the same value twice makes a square. */
  multiply(left: Affine, right: Affine, name: string): Affine {
    left.requireSize(right.size)
    if (right.isConstant) return left.scale(right.bias)
    if (left.isConstant) return right.scale(left.bias)
    const [first, second] = [this.nodeOf(left, name), this.nodeOf(right, name)]
    const key = `${Math.min(first, second)}*${Math.max(first, second)}`
    let product = this.products.get(key)
    if (!product) {
      const { size } = left
      const node = this.append({ kind: 'product', name, size, left: first, right: second }, 0)
      product = Affine.ofNode(node, size)
      this.products.set(key, product)
    }
    return product
  }

  /** A whole power from 1 up, at the least depth: ceil(log2(exponent)) products in a row. */
  power(base: Affine, exponent: number, name: string): Affine {
    if (!Number.isInteger(exponent) || exponent < 1) {
      throw invalidArgument(`The exponent must be a whole number from 1 up, not ${exponent}.`)
    }
    return powersOf(base, (left, right) => this.multiply(left, right, name))(exponent)
  }

  /** The graph that computes `output`, which isn't constant, without the nodes that it doesn't need. */
  finish(output: Affine): Graph {
    const nodes = withoutDeadNodes([...this.nodes, this.linearNode(output, 'output')])
    for (const node of nodes) {
      if (node.kind !== 'linear') continue
      checkFiniteWeights(node.name, [node.bias, ...node.terms.map(({ matrix }) => matrix.value)])
    }
    return { nodes }
  }

  private nodeOf(value: Affine, productName: string): number {
    let node = value.node ?? this.linearNodes.get(value)
    if (node === undefined) {
      node = this.append(this.linearNode(value, `operand of ${productName}`), value.entries)
      this.linearNodes.set(value, node)
    }
    return node
  }

  private linearNode(value: Affine, fallbackName: string): LinearNode {
    const terms = Array.from(value.terms, ([source, matrix]) => ({ source, matrix }))
    terms.sort((a, b) => a.source - b.source)
    const name = (value.node === undefined && this.names.get(value)) || fallbackName
    return { kind: 'linear', name, size: value.size, terms, bias: value.bias }
  }

  private append(node: GraphNode, matrixEntries: number): number {
    this.entries += node.size + matrixEntries
    if (this.entries > MAX_GRAPH_ENTRIES) {
      throw new CipherloomError(
        'MODEL_TOO_LARGE',
        `The computation needs more than ${MAX_GRAPH_ENTRIES} matrix entries and values in all. ` +
          'Use fewer or smaller layers.',
      )
    }
    return this.nodes.push(node) - 1
  }
}
