/** A plaintext vector of whole numbers: values[i] sits in slots[i], and other slots hold zero. */
export interface SlotVector {
  readonly slots: Int32Array
  readonly values: Float64Array
}

/**
 * One operation on vectors of slots. Its operands are indexes of earlier steps.
 *
 * The slots form two rows of `half` each. A rotation r in (0, 2 * half) cycles both rows left by
 * r % half, and swaps them if r >= half. Each distinct rotation costs the client one key.
 */
export type Step =
  | { readonly op: 'input'; readonly index: number }
  | { readonly op: 'rotate'; readonly source: number; readonly rotation: number }
  | { readonly op: 'add'; readonly left: number; readonly right: number }
  | { readonly op: 'multiply'; readonly left: number; readonly right: number }
  /** The sum of sources[i] times the plaintext vector vectors[i]; at least one term. */
  | { readonly op: 'dotVectors'; readonly sources: Int32Array; readonly vectors: Int32Array }
  /** The sum of sources[i] times the whole number factors[i]; at least one term. */
  | { readonly op: 'dotScalars'; readonly sources: Int32Array; readonly factors: Float64Array }
  | { readonly op: 'addVector'; readonly source: number; readonly vector: number }
  | { readonly op: 'addScalar'; readonly source: number; readonly value: number }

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
  /** For each input ciphertext and slot: the input element that goes there, or -1 for zero. */
  readonly inputMap: readonly Int32Array[]
  /**
   * For each output ciphertext and slot: the output element that it is a summand of, or -1 for a
   * spare slot. The server masks the slots so that only these sums can be read.
   */
  readonly outputMap: readonly Int32Array[]
}
