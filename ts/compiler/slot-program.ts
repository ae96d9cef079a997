/** A plaintext vector: values[i] sits in slots[i], and other slots hold zero. */
export interface SlotVector {
  readonly slots: Int32Array
  readonly values: Float64Array
}

/**
 * One operation on vectors of slots. Its operands are indexes of earlier steps.
 *
 * Integers fill two rows of slots, and reals one. A rotation r cycles each row left by r modulo its
 * length, and swaps the rows if r is at least that length. Each distinct rotation costs one key.
 */
export type Step =
  | { readonly op: 'input'; readonly index: number }
  | { readonly op: 'rotate'; readonly source: number; readonly rotation: number }
  | { readonly op: 'add'; readonly left: number; readonly right: number }
  | { readonly op: 'multiply'; readonly left: number; readonly right: number }
  /** The sum of sources[i] times the plaintext vector vectors[i]; at least one term. */
  | { readonly op: 'dotVectors'; readonly sources: Int32Array; readonly vectors: Int32Array }
  /** The sum of sources[i] times factors[i]; at least one term. */
  | { readonly op: 'dotScalars'; readonly sources: Int32Array; readonly factors: Float64Array }
  | { readonly op: 'addVector'; readonly source: number; readonly vector: number }
  | { readonly op: 'addScalar'; readonly source: number; readonly value: number }
  /** Like the scalar steps, with the coefficients of the polynomial through the vector `table`. */
  | {
      readonly op: 'dotCoefficients'
      readonly sources: Int32Array
      readonly table: number
      readonly powers: Int32Array
    }
  | {
      readonly op: 'addCoefficient'
      readonly source: number
      readonly table: number
      readonly power: number
    }

/** A straight-line program over ciphertexts, independent of scheme and moduli. */
export interface SlotProgram {
  readonly slots: number
  readonly steps: readonly Step[]
  readonly vectors: readonly SlotVector[]
  /** The steps whose results go back to the client. */
  readonly outputs: readonly number[]
}

/** A program for one input, and where the client puts and finds the values. */
export interface PackedProgram extends SlotProgram {
  /** For each step, the name of the node that it belongs to. */
  readonly origins: readonly string[]
  /** For each input ciphertext and slot: the input element that goes there, or -1 for zero. */
  readonly inputMap: readonly Int32Array[]
  /**
   * For each output ciphertext and slot: the output element that it is a summand of, or -1 for a
   * spare slot. The server masks the slots so that only these sums can be read. A real has one slot.
   */
  readonly outputMap: readonly Int32Array[]
}
