import type { CallOptions } from '../../runtime/connect-options.js'
import type { Service } from '../../runtime/service.js'
import type { Cost, EvaluationPlan, KeyHolder, SecurityOptions } from '../evaluation/types.js'

/** An integer may be a bigint, and is one in an output only if its range passes 2^53. */
export type Scalar = number | bigint
/** A plain or a typed array. */
export type Vector = ArrayLike<number> | ArrayLike<bigint> | readonly Scalar[]

/** What `program.real` and `program.integer` return. */
export interface InputType {
  readonly type: 'real' | 'integer'
  readonly min: Scalar
  readonly max: Scalar
  /** Null for a single value. */
  readonly length: number | null
}

export interface InputOptions {
  /** Makes the input a vector. */
  readonly length?: number
}

/** A single value stands for every element of a vector. */
export type Operand = Expression | Scalar | Vector

/** An encrypted value or vector, while the function is traced. Each method returns a new one. */
export interface Expression {
  /** Null for a single value. */
  readonly length: number | null
  add(other: Operand): Expression
  subtract(other: Operand): Expression
  /** Element by element. */
  multiply(other: Operand): Expression
  negate(): Expression
  square(): Expression
  sum(): Expression
  dot(other: Expression | Vector): Expression
  /** The matrix times this vector: the dot product with each row. */
  transform(rows: readonly Vector[]): Expression
  /** c[0] + c[1] * x + c[2] * x^2 and so on, element by element. */
  polynomial(coefficients: Vector): Expression
  /** One element; a negative index counts from the end. */
  at(index: number): Expression
  /** 1 or 0. Comparisons, min and max take integers of up to 8 bits. */
  greaterThan(other: Operand): Expression
  greaterThanOrEqual(other: Operand): Expression
  lessThan(other: Operand): Expression
  lessThanOrEqual(other: Operand): Expression
  equals(other: Operand): Expression
  /** Element by element. */
  min(other: Operand): Expression
  max(other: Operand): Expression
}

/** What a traced function returns. `run` gives its output in the same form. */
export type Result = Expression | readonly Expression[] | { readonly [name: string]: Expression }

export type Inputs<Name extends string = string> = { readonly [Each in Name]: Scalar | Vector }
export type OutputValue = Scalar | Scalar[]
export type Output = OutputValue | OutputValue[] | { [name: string]: OutputValue }

export interface CompileOptions extends SecurityOptions {
  /** The largest absolute error of a real output. The plan states it, also where it is left out. */
  readonly tolerance?: number
}

export interface InputPlan {
  readonly name: string
  readonly type: InputType['type']
  /** A bound past 2^53 is given in decimal digits, since a plan is JSON. */
  readonly range: readonly [number | string, number | string]
  readonly length: number | null
}

export interface OutputPlan {
  /** Its key or index in the result; "output" where it is the whole result. */
  readonly name: string
  readonly type: 'real' | 'integer' | 'bigint'
  readonly length: number | null
  /** The largest error, for any inputs in range; 0 for integers. */
  readonly tolerance: number
}

export interface Plan extends EvaluationPlan {
  readonly protocol: 'program'
  readonly inputs: readonly InputPlan[]
  readonly outputs: readonly OutputPlan[]
}

export interface StepNoise {
  /** Linear steps that follow each other are computed as one, under the name of the last. */
  readonly name: string
  /** The length of the modulus that is left there. */
  readonly modulusBits: number
  /** In BFV, the noise as a share of the gap between plaintexts. In CKKS, the error of a slot. */
  readonly predicted: number
  readonly measured: number
}

export interface Inspection {
  readonly steps: readonly StepNoise[]
  /** What the last step's noise must stay within: BFV's limit, or CKKS's loosest tolerance. */
  readonly limit: number
}

export interface ProgramService<Name extends string = string> extends Service {
  readonly plan: Plan
  /** Without encryption: exact on integers, and in doubles on reals. */
  runInClear<Form extends Output = Output>(inputs: Inputs<Name>): Form
  /** Encrypts, computes and decrypts in this thread, with keys that it makes on first use. */
  runLocally<Form extends Output = Output>(
    inputs: Inputs<Name>,
  ): Promise<{ output: Form; cost: Cost }>
  /** Runs with throwaway keys, and measures the noise after each step. */
  inspect(inputs: Inputs<Name>): Promise<Inspection>
}

export interface Client extends KeyHolder {
  readonly plan: Plan
  /** `Form` says what the program returns, as in `run<number>(...)`. It isn't checked. */
  run<Form extends Output = Output>(
    inputs: Inputs,
    options?: CallOptions,
  ): Promise<{ output: Form; cost: Cost }>
}
