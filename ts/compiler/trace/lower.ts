// From traced operations to a formula that the layouts take.
import { Affine } from '../affine.js'
import { EXACT_BITS } from '../evaluate.js'
import { type Formula, withoutDeadNodes } from '../formula.js'
import { doesNotFit } from '../refusal.js'
import { buildMatrix } from '../sparse-matrix.js'
import { largestMagnitude } from '../vectors.js'
import { type Form, Forms } from './forms.js'
import type { Operation } from './operations.js'
import { largestOf, rowNormOf, type Scalar } from './scalars.js'

export interface LowerOptions {
  readonly inputSize: number
  /** Constants must be kept whole, at any size. */
  readonly isExact: boolean
  /** The formula's structure may not follow from any constant. */
  readonly hidesConstants: boolean
  /** Gives each output its own ciphertexts, and so its own precision. */
  readonly keepsApart: boolean
}

interface Lowered {
  readonly form: Form
  readonly name: string
  /** Bounds the sum of the magnitudes of an element's weights and bias. */
  readonly reach: number
}

export function lower(
  operations: readonly Operation[],
  outputs: readonly Operation[],
  options: LowerOptions,
): Formula {
  const lowering = new Lowering(options)
  for (const operation of operations) lowering.visit(operation)
  return lowering.finish(outputs)
}

class Lowering {
  readonly #options: LowerOptions
  readonly #forms: Forms
  readonly #lowered = new Map<Operation, Lowered>()

  constructor(options: LowerOptions) {
    this.#options = options
    this.#forms = new Forms(options.inputSize)
  }

  visit(operation: Operation): void {
    this.#lowered.set(operation, this.#lower(operation))
  }

  finish(outputs: readonly Operation[]): Formula {
    const forms = this.#forms
    const { nodes } = forms
    const parts = outputs.map((output) => this.#of(output))
    if (parts.length === 1)
      return { nodes: withoutDeadNodes(nodes.slice(0, this.#computed(parts[0]) + 1)) }
    const name = 'the outputs'
    if (!this.#options.keepsApart) {
      const joined = Affine.concatenate(parts.map((part) => forms.toAffine(part.form)))
      return { nodes: withoutDeadNodes([...nodes, forms.toNode(joined, name)]) }
    }
    const terms = parts.map((part) => ({ source: this.#computed(part) }))
    const size = outputs.reduce((sum, output) => sum + output.size, 0)
    return { nodes: withoutDeadNodes([...nodes, { kind: 'bundle', name, size, terms }]) }
  }

  /** A node with the value. A selection won't do, as it has no layout of its own. */
  #computed({ form, name }: Lowered): number {
    const { nodes } = this.#forms
    if (form.node !== undefined && nodes[form.node].kind !== 'selection') return form.node
    return nodes.push(this.#forms.toNode(form, name)) - 1
  }

  #of(operation: Operation): Lowered {
    return this.#lowered.get(operation) as Lowered
  }

  #lower({ action, name, size }: Operation): Lowered {
    const forms = this.#forms
    const fresh = (form: Form): Lowered => ({ form, name, reach: 1 })
    if (action.kind === 'input') {
      const picks = Int32Array.from({ length: size }, (_, i) => action.first + i)
      return fresh(forms.append({ kind: 'selection', name, size, picks }))
    }
    const x = this.#of(action.source)
    switch (action.kind) {
      case 'multiply': {
        const [left, right] = [x, this.#of(action.other)].map((each) =>
          forms.nodeOf(each.form, each.name),
        )
        return fresh(forms.append({ kind: 'product', name, size, left, right }))
      }
      case 'lookup': {
        const [source, table] = [forms.nodeOf(x.form, x.name), Float64Array.from(action.table)]
        return fresh(forms.append({ kind: 'lookup', name, size, source, table }))
      }
      case 'repeat':
        return { form: forms.repeat(x.form, action.index, size, x.name), name, reach: x.reach }
      case 'add':
        return this.#add(x, this.#of(action.other), name)
      case 'shift':
        return this.#parts(action.values).reduce((sum, values) => {
          const largest = largestMagnitude(values)
          const { form, reach } = this.#keepExact(sum, sum.reach + largest, name)
          return { form: forms.shift(form, values), name, reach: reach + largest }
        }, x)
      case 'scale':
        return this.#weigh(x, action.values, largestOf(action.values), name, (form, values) =>
          forms.scale(form, values),
        )
      case 'transform': {
        const columns = action.source.size
        return this.#weigh(x, action.rows.flat(), rowNormOf(action.rows), name, (form, values) => {
          const matrix = buildMatrix(size, columns, values.length, (row, put) => {
            for (let i = 0; i < columns; i++) put(i, values[row * columns + i])
          })
          return forms.transform(form, matrix, x.name)
        })
      }
    }
  }

  #add(x: Lowered, y: Lowered, name: string): Lowered {
    const [left, right] = [x, y].map((each) => this.#keepExact(each, x.reach + y.reach, name))
    return { form: this.#forms.add(left.form, right.form), name, reach: left.reach + right.reach }
  }

  #weigh(
    x: Lowered,
    weights: readonly Scalar[],
    growth: number,
    name: string,
    apply: (form: Form, weights: Float64Array) => Form,
  ): Lowered {
    const { form, reach } = this.#keepExact(x, x.reach * growth, name)
    return this.#parts(weights)
      .map((part): Lowered => ({ form: apply(form, part), name, reach: reach * growth }))
      .reduce((sum, part) => this.#add(sum, part, name))
  }

  /** Gives x a node if fusing would round a weight. A step on a bare node only copies constants. */
  #keepExact(x: Lowered, reach: number, step: string): Lowered {
    if (!this.#options.isExact || reach <= 2 ** EXACT_BITS) return x
    if (this.#options.hidesConstants) {
      throw doesNotFit(
        'PROGRAM_TOO_LARGE',
        step,
        'with hideModel, its constants and those that they are multiplied with must stay below 2^52. Use smaller ones.',
      )
    }
    const forms = this.#forms
    return { form: forms.ofNode(forms.nodeOf(x.form, x.name)), name: x.name, reach: 1 }
  }

  /** Vectors of doubles that add up to the values. There are several only for wide integers. */
  #parts(values: readonly Scalar[]): Float64Array[] {
    const leading = Float64Array.from(values, Number)
    if (!this.#options.isExact) return [leading]
    const rest = values.map((value, i) =>
      typeof value === 'bigint' ? value - BigInt(leading[i]) : 0,
    )
    return rest.some(Boolean) ? [leading, ...this.#parts(rest)] : [leading]
  }
}
