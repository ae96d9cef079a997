// Linear steps stay symbolic until a product, a table or the output needs a node. That fuses them.
import { Affine } from '../affine.js'
import type { FormulaNode } from '../formula.js'
import type { SparseMatrix } from '../graph.js'
import { productSteps } from '../sparse-matrix.js'

/** bias + the sum of factor * node, element by element. It needs no plaintext vectors. */
interface Combination {
  readonly factors: ReadonlyMap<number, number>
  readonly bias: Float64Array
  /** Set when the vector is that node itself. */
  readonly node?: number
}

export type Form = Combination | Affine

/** Each selection is a ciphertext to upload, while a linear node gathers all into few. */
const MAX_SELECTIONS = 4
/** Fusing may make this many entries, or multiply-adds, before a node of its own is cheaper. */
const MAX_FUSED_ENTRIES = 2 ** 12
const MAX_FUSED_STEPS = 2 ** 24

/** Builds a formula's nodes. No choice here looks at the value of a constant. */
export class Forms {
  readonly nodes: FormulaNode[]
  readonly #input: Affine
  readonly #made = new WeakMap<Form, number>()

  constructor(inputSize: number) {
    this.nodes = [{ kind: 'input', name: 'the inputs', size: inputSize }]
    this.#input = Affine.ofNode(0, inputSize)
  }

  append(node: FormulaNode): Combination {
    return this.ofNode(this.nodes.push(node) - 1)
  }

  ofNode(node: number): Combination {
    return { factors: new Map([[node, 1]]), bias: new Float64Array(this.nodes[node].size), node }
  }

  nodeOf(form: Form, name: string): number {
    const node = form.node ?? this.#made.get(form) ?? this.nodes.push(this.toNode(form, name)) - 1
    this.#made.set(form, node)
    return node
  }

  toNode(form: Form, name: string): FormulaNode {
    const { bias } = form
    if (form instanceof Affine) {
      const terms = Array.from(form.terms, ([source, matrix]) => ({ source, matrix }))
      return { kind: 'linear', name, size: bias.length, bias, terms }
    }
    const terms = Array.from(form.factors, ([source, factor]) => ({ source, factor }))
    return { kind: 'combination', name, size: bias.length, bias, terms }
  }

  add(x: Form, y: Form): Form {
    if (x instanceof Affine || y instanceof Affine) return this.toAffine(x).add(this.toAffine(y))
    const factors = new Map(x.factors)
    for (const [node, factor] of y.factors) factors.set(node, (factors.get(node) ?? 0) + factor)
    const sum = { factors, bias: x.bias.map((value, i) => value + y.bias[i]) }
    const selections = [...factors.keys()].filter((node) => this.nodes[node].kind === 'selection')
    return selections.length > MAX_SELECTIONS ? this.toAffine(sum) : sum
  }

  /** `values` has one for all elements, or one for each; so for `scale`. */
  shift(x: Form, values: Float64Array): Form {
    const offsets = x.bias.map((_, i) => values[i % values.length])
    if (x instanceof Affine) return x.add(Affine.constant(offsets))
    return { factors: x.factors, bias: x.bias.map((value, i) => value + offsets[i]) }
  }

  scale(x: Form, values: Float64Array): Form {
    if (values.length > 1) return this.toAffine(x).scale(values)
    const [factor] = values
    if (x instanceof Affine) return x.scale(factor)
    return {
      factors: new Map(Array.from(x.factors, ([node, own]) => [node, own * factor])),
      bias: x.bias.map((value) => value * factor),
    }
  }

  /** `name` is that of x, in case it needs a node; so for `repeat`. */
  transform(x: Form, matrix: SparseMatrix, name: string): Form {
    const affine = this.toAffine(x)
    const steps = [...affine.terms.values()].reduce(
      (sum, term) => sum + productSteps(matrix, term),
      0,
    )
    const isDear = steps > Math.max(MAX_FUSED_STEPS, 2 * matrix.column.length)
    return (isDear ? this.toAffine(this.ofNode(this.nodeOf(x, name))) : affine).transform(matrix)
  }

  repeat(x: Form, index: number, size: number, name: string): Form {
    const own = x.node === undefined ? undefined : this.nodes[x.node]
    if (own?.kind === 'selection') {
      return this.append({ ...own, size, picks: new Int32Array(size).fill(own.picks[index]) })
    }
    const one = this.toAffine(x).select(Int32Array.of(index))
    const isDear = size > 1 && one.entries > 1 && one.entries * size > MAX_FUSED_ENTRIES
    const source = isDear ? this.toAffine(this.ofNode(this.nodeOf(one, name))) : one
    return source.select(new Int32Array(size))
  }

  toAffine(form: Form): Affine {
    if (form instanceof Affine) return form
    let sum = Affine.constant(form.bias)
    for (const [index, factor] of form.factors) {
      const node = this.nodes[index]
      const whole =
        node.kind === 'selection' ? this.#input.select(node.picks) : Affine.ofNode(index, node.size)
      sum = sum.add(whole.scale(factor))
    }
    return sum
  }
}
