// Public steps as they are added, with each tensor's unit and what the secret scales must respect.
import type { LinearLayer, TensorId } from '../../../../compiler/layer-graph.js'
import { type Convolution, fanInOf, pointwiseAxis } from '../../../../runtime/convolution.js'
import { chooseMethod } from '../linear/index.js'
import { type Format, formatAfter, MOST_BITS, MOST_STEPS, type Step, tooLarge } from '../network.js'
import { ScaleClass } from './scale-class.js'
import { linearBitsOf, narrowBitsOf, shiftFor, type Widths } from './widths.js'

/** A real value x is held as about x * unit * the scale of the class. */
export interface Tensor extends Format {
  readonly id: number
  /** The tensor of the float network that it stands for. */
  readonly real: TensorId
  readonly scaleClass: ScaleClass
  readonly unit: number
  /** In a free class, the magnitude that the scale should keep values within. Otherwise a bound. */
  readonly top: number
}

/** What the server's numbers must respect or fill in. Weights without a layer only rescale. */
export type Duty =
  | { kind: 'fit'; tensor: Tensor; most: number; rectifies: boolean }
  | { kind: 'weights'; source: Tensor; result: Tensor; layer?: LinearLayer }
  | { kind: 'bound'; result: Tensor; bound: number }

type StepFields<Each = Step> = Each extends Step ? Omit<Each, 'name' | 'sources'> : never

export const isFree = ({ scaleClass }: Tensor): boolean => scaleClass.origin === 'free'

export class StepList {
  readonly steps: Step[] = []
  readonly duties: Duty[] = []
  /** Of the layer that the next steps belong to. */
  name = 'Input'
  readonly #narrowed = new Map<Tensor, Tensor>()

  constructor(private readonly widths: Widths) {}

  /** The result is like the first source, apart from its format and the changes. */
  add(fields: StepFields, sources: readonly Tensor[], changes: Partial<Tensor> = {}): Tensor {
    if (this.steps.length === MOST_STEPS) throw tooLarge(`It has more than ${MOST_STEPS} steps`)
    const format = this.formatAfter(fields, sources)
    const id = this.steps.push(this.#complete(fields, sources))
    return { ...sources[0], ...format, ...changes, id }
  }

  formatAfter(fields: StepFields, sources: readonly Tensor[]): Format {
    return formatAfter(this.#complete(fields, sources), sources)
  }

  linear(given: Tensor, shape: Convolution, layer?: LinearLayer): Tensor {
    const wanted = linearBitsOf(this.widths, fanInOf(shape), given.scaleClass.origin)
    const source = given.bits + wanted.gainBits > MOST_BITS ? this.narrowed(given) : given
    // Nothing would overflow, but a source far above its top would leave the weights few bits.
    this.#fit(source, source.top)
    const gainBits = Math.min(wanted.gainBits, MOST_BITS - source.bits)
    const method = chooseMethod({ shape, bits: source.bits + gainBits, gainBits }, this.name)
    const unit = 2 ** (shiftFor(source.top, 1) + gainBits - wanted.guardBits)
    const changes = { scaleClass: new ScaleClass('free', source.scaleClass), unit, top: unit }
    const result = this.add({ kind: 'linear', shape, gainBits, method }, [source], changes)
    this.duties.push({ kind: 'weights', source, result, layer })
    return result
  }

  /** The same values in a class of their own, by one secret weight. */
  rescale(x: Tensor): Tensor {
    const [rows, columns] = [pointwiseAxis(1), pointwiseAxis(x.size)]
    return this.linear(x, { inputChannels: 1, outputChannels: 1, groups: 1, rows, columns })
  }

  /** `x` is in a free class, whose scale makes room for the results, those of the tensor `real`. */
  limit(x: Tensor, wanted: 'greater' | 'lesser', bound: number, real: TensorId): Tensor {
    const result = this.add({ kind: 'limit', wanted }, [x], { real })
    this.#fit(result, 2 ** (x.bits - 1))
    this.duties.push({ kind: 'bound', result, bound })
    return result
  }

  narrow(x: Tensor, rectifies: boolean): Tensor {
    const bits = narrowBitsOf(this.widths, x.scaleClass.origin)
    let shift = shiftFor(x.top, bits)
    // With no scale to choose, the bound itself must fit after rounding.
    if (!isFree(x) && Math.ceil(x.top / 2 ** shift) >= 2 ** (bits - 1)) shift++
    shift = Math.min(shift, x.bits - 1)
    const [unit, top] = [x.unit / 2 ** shift, x.top / 2 ** shift]
    const changes = { unit, top: isFree(x) ? top : Math.ceil(top) }
    const result = this.add({ kind: 'narrow', shift, bits, rectifies }, [x], changes)
    this.#fit(result, 2 ** (bits - 1), rectifies)
    return result
  }

  /** It takes a step only if the tensor is wide, and only once. */
  narrowed(x: Tensor): Tensor {
    if (x.bits <= narrowBitsOf(this.widths, x.scaleClass.origin)) return x
    const narrow = this.#narrowed.get(x) ?? this.narrow(x, false)
    this.#narrowed.set(x, narrow)
    return narrow
  }

  /** The narrow form if that is already paid for. */
  narrowest(x: Tensor): Tensor {
    return this.#narrowed.get(x) ?? x
  }

  #fit(tensor: Tensor, most: number, rectifies = false): void {
    if (isFree(tensor)) this.duties.push({ kind: 'fit', tensor, most, rectifies })
  }

  #complete(fields: StepFields, sources: readonly Tensor[]): Step {
    return { ...fields, name: this.name, sources: sources.map(({ id }) => id) }
  }
}
