import { equalArrays } from '../../runtime/bytes.js'
import type { SlotVector, Step } from '../slot-program.js'
import type { Layout } from './layout.js'

/** Collects the steps, plaintext vectors and input ciphertexts of a packed program. */
export class ProgramBuilder {
  readonly steps: Step[] = []
  readonly origins: string[] = []
  readonly vectors: SlotVector[] = []
  readonly inputMap: Int32Array[] = []
  /** The name that further steps get. */
  origin = ''
  private readonly inputSteps: number[] = []

  constructor(
    readonly slots: number,
    readonly rowLength: number,
  ) {}

  step(step: Step): number {
    this.origins.push(step.op === 'input' ? 'encryption' : this.origin)
    return this.steps.push(step) - 1
  }

  multiply(left: number, right: number): number {
    return this.step({ op: 'multiply', left, right })
  }

  rotate(source: number, rotation: number): number {
    return this.step({ op: 'rotate', source, rotation })
  }

  add(left: number, right: number): number {
    return this.step({ op: 'add', left, right })
  }

  /** The product with a vector that doesn't repeat. */
  times(source: number, vector: SlotVector): number {
    const vectors = Int32Array.of(this.vector(vector, this.slots))
    return this.step({ op: 'dotVectors', sources: Int32Array.of(source), vectors })
  }

  /** Registers a vector that is given for its first period and repeats from there. */
  vector(first: SlotVector, period: number): number {
    if (period === this.slots) return this.vectors.push(first) - 1
    const count = first.slots.length
    const slots = new Int32Array(count * (this.slots / period))
    const values = new Float64Array(slots.length)
    for (let start = 0, at = 0; start < this.slots; start += period) {
      for (let index = 0; index < count; index++, at++) {
        slots[at] = start + first.slots[index]
        values[at] = first.values[index]
      }
    }
    return this.vectors.push({ slots, values }) - 1
  }

  /** The input in a layout whose element i is input element `gathered[i]`, or i by default. */
  input(layout: Layout, gathered?: Int32Array): number[] {
    const { period, ciphertexts, position } = layout
    const elementAt = new Int32Array(ciphertexts * period).fill(-1)
    position.forEach((at, element) => {
      elementAt[at] = gathered?.[element] ?? element
    })
    return Array.from({ length: ciphertexts }, (_, ciphertext) => {
      const start = ciphertext * period
      const map = new Int32Array(this.slots).map((_, slot) => elementAt[start + (slot % period)])
      return this.upload(map)
    })
  }

  /** An encryption of zeros, for rows without entries. */
  zero(): number {
    const source = this.inputSteps[0] ?? this.upload(new Int32Array(this.slots).fill(-1))
    return this.times(source, { slots: new Int32Array(), values: new Float64Array() })
  }

  /** Uses that want the same arrangement of the input share one ciphertext. */
  private upload(map: Int32Array): number {
    const known = this.inputMap.findIndex((other) => equalArrays(other, map))
    if (known >= 0) return this.inputSteps[known]
    const step = this.step({ op: 'input', index: this.inputMap.push(map) - 1 })
    this.inputSteps.push(step)
    return step
  }
}
