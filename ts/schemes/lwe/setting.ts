import { type Approximation, encodingOf } from '../../analysis/lwe/approximation.js'
import { chernoffMagnitude } from '../../analysis/lwe/chernoff.js'
import { latticeFields, sampledNoise } from '../../analysis/lwe/core-fields.js'
import { errorModel } from '../../analysis/lwe/error-model.js'
import { modulusBits, type Scheme } from '../../analysis/lwe/scheme.js'
import { ByteReader, ByteWriter } from '../../runtime/bytes.js'
import type { Core, Frame } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { Parameters } from './options.js'

/** What a stored object must share with the context that loads it, by the options' names. */
function identityOf({ scheme, n, q, sigma, columns, maxValue }: Parameters): [string, number][] {
  const isGsw = Number(scheme === 'gsw')
  return Object.entries({ scheme: isGsw, n, q, sigma, messageBits: columns, maxValue })
}

/** One context's parameters and core, which its keys and ciphertexts all refer to. */
export class Setting {
  readonly core: Core
  readonly parameters: Parameters
  readonly identity: Uint8Array
  readonly #scheme: Scheme
  readonly #fields: Float64Array
  readonly #bounds = new Map<string, number>()

  constructor(core: Core, parameters: Parameters) {
    const { n, q, sigma } = parameters
    const noise = { kind: 'discrete-gaussian', sigma } as const
    this.core = core
    this.parameters = parameters
    this.#scheme = { kind: 'lp', n, q, noise: sampledNoise(noise) }
    this.#fields = latticeFields({ n, q, noise })
    const writer = new ByteWriter()
    for (const [, value] of identityOf(parameters)) writer.f64(value)
    this.identity = writer.finish()
  }

  checkIdentity(identity: Uint8Array, subject: string): void {
    const reader = new ByteReader(identity, subject)
    for (const [name, expected] of identityOf(this.parameters)) {
      const found = reader.f64()
      if (found === expected) continue
      const values = name === 'scheme' ? '' : ` (${found}, not ${expected})`
      throw new CipherloomError(
        'PARAMETER_MISMATCH',
        `The ${subject} was made with another ${name}${values}. Create the context with the options that made it.`,
      )
    }
    reader.end()
  }

  lattice(frame: Frame): Pointer {
    return frame.copyIn(this.#fields)
  }

  /** The length of this many residues, packed in full. */
  packedBytes(residues: number): number {
    return Math.ceil((residues * modulusBits(this.parameters.q)) / 8)
  }

  /** Runs a function of the core that writes one sample and returns its length. */
  computeSample(write: (frame: Frame, out: Pointer, lattice: Pointer) => number): Uint8Array {
    const { n, columns } = this.parameters
    return this.core.call((frame) => {
      const out = frame.allocate(8 * (n + columns))
      const length = write(frame, out, this.lattice(frame))
      return frame.bytes(out, length).slice()
    })
  }

  /** Bounds an LP ciphertext's errors after an approximation, but for 2^-failureBits. */
  lpErrorBound(approximation: Required<Approximation>, failureBits: number): number {
    const name = `${approximation.method} ${approximation.droppedBits} ${failureBits}`
    const { q, columns } = this.parameters
    const bound =
      this.#bounds.get(name) ??
      chernoffMagnitude(
        errorModel(this.#scheme, encodingOf(approximation, q)),
        failureBits + Math.log2(columns),
      )
    this.#bounds.set(name, bound)
    return bound
  }
}
