// A formula once it is read: nothing but constants, names and calls of the expression methods.
import type { Expression } from 'cipherloom/program'

/** A bigint only past 2^53. */
export type Scalar = number | bigint
export type Constant = Scalar | readonly Constant[]
export type Method = Exclude<keyof Expression, 'length'>

/** Offsets into the formula's text. */
export interface Place {
  readonly start: number
  readonly end: number
}

/** Known before anything is encrypted. */
export interface Known {
  readonly kind: 'known'
  readonly value: Constant
  readonly name?: string
}

/** An input, or a named value that depends on one. */
export interface Reference {
  readonly kind: 'reference'
  readonly name: string
}

export interface Call {
  readonly kind: 'call'
  readonly receiver: Encrypted
  readonly method: Method
  readonly operands: readonly Term[]
  readonly place: Place
}

export type Encrypted = Reference | Call
export type Term = Known | Encrypted

export type Outputs =
  | { readonly form: 'single'; readonly term: Encrypted }
  | { readonly form: 'list'; readonly terms: readonly Encrypted[] }
  | { readonly form: 'named'; readonly entries: readonly (readonly [string, Encrypted])[] }

export interface Formula {
  readonly definitions: readonly (readonly [string, Term])[]
  readonly outputs: Outputs
}
