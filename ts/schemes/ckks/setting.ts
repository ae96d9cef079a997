import { CkksErrorModel, type Estimate, type Stage } from '../../analysis/ckks-error.js'
import { type ByteReader, ByteWriter, equalArrays } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { Envelope } from '../../runtime/wire.js'
import { Ring } from '../rlwe/ring.js'
import { checkSameRing, parameterMismatch, writeRing } from '../rlwe/ring-identity.js'
import type { Parameters } from './options.js'
import { Scheme } from './scheme.js'

/** What a context's keys, ciphertexts and evaluators share. */
export class Setting {
  readonly scheme: Scheme
  readonly model: CkksErrorModel
  /** By the depth of a ciphertext. */
  readonly stages: readonly Stage[]
  readonly maxValue: number
  readonly #scales: Float64Array

  constructor(core: Core, { ring, stages, maxValue, failureBits }: Parameters) {
    this.scheme = new Scheme(new Ring(core, ring))
    this.model = new CkksErrorModel(ring, failureBits)
    this.stages = stages
    this.maxValue = maxValue
    this.#scales = Float64Array.from(stages, ({ scale }) => scale)
  }

  holds({ magnitude, error }: Estimate, depth: number): boolean {
    return magnitude + error < this.model.capacity(this.stages[depth])
  }

  /** Returns the estimate if the modulus at that depth holds it. `step` begins the message. */
  afford(estimate: Estimate, depth: number, step: string): Estimate {
    if (this.holds(estimate, depth)) return estimate
    const [reach, room] = [
      estimate.magnitude + estimate.error,
      this.model.capacity(this.stages[depth]),
    ]
    throw new CipherloomError(
      'OVERFLOW',
      `${step} could reach ${reach.toPrecision(3)}, and there is room for ${room.toPrecision(3)}. Create the context with a larger maxResult, or encrypt with a smaller maxValue.`,
    )
  }

  /** The stage of a product of ciphertexts at this depth. */
  stageAfter(depth: number): Stage {
    if (depth + 1 < this.stages.length) return this.stages[depth + 1]
    throw new CipherloomError(
      'NOISE_BUDGET_EXCEEDED',
      `This product would be at depth ${depth + 1}, and the context has depth ${depth}. Create it with a greater depth.`,
    )
  }

  /** The identity of ciphertexts. */
  identity(): Uint8Array {
    return writeRing(new ByteWriter(), this.scheme.ring.parameters).f64Array(this.#scales).finish()
  }

  checkIdentity(envelope: Envelope): void {
    const reader: ByteReader = this.scheme.ring.checkIdentity(envelope)
    this.#checkScales(reader.f64Array())
    reader.end()
  }

  /** Ciphertexts of two contexts mix if their parameters are equal. */
  checkSame(other: Setting): void {
    checkSameRing('ciphertext', other.scheme.ring.parameters, this.scheme.ring.parameters)
    this.#checkScales(other.#scales)
  }

  #checkScales(scales: Float64Array): void {
    if (equalArrays(scales, this.#scales)) return
    const describe = (each: Float64Array): string => `${each[0]} for depth ${each.length - 1}`
    throw parameterMismatch('ciphertext', 'scale', describe(scales), describe(this.#scales))
  }
}
