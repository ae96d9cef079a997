// cipherloom/program: write a formula, and get a service that computes it on encrypted values.
import type { JointOptions, JointProgram } from './joint/types.js'
import type { CompileOptions, Expression, InputType, ProgramService, Result } from './types.js'

export type { ConnectOptions, Cost, RunPlan, SetupCost } from '../evaluation/types.js'
export { connect } from './connect.js'
export { integer, real } from './input-types.js'
export type {
  JointOptions,
  JointPlan,
  JointProgram,
  JointProgramKeys,
  JointResult,
} from './joint/types.js'
export type {
  Client,
  CompileOptions,
  Expression,
  Inputs,
  InputType,
  Inspection,
  Operand,
  Output,
  Plan,
  ProgramService,
  Result,
} from './types.js'

/** Calls `formula` once to record its steps, chooses all parameters and returns a service. */
export async function compile<Name extends string>(
  inputs: { readonly [Each in Name]: InputType },
  formula: (inputs: { readonly [Each in Name]: Expression }) => Result,
  options: CompileOptions = {},
): Promise<ProgramService<Name>> {
  // The compiler loads on demand, so a page that only connects never downloads it.
  const { compileProgram } = await import('./compile.js')
  return compileProgram(inputs, formula, options)
}

/** The same for inputs from several parties, under a key that they hold together. Each compiles it. */
export async function compileJoint<Name extends string>(
  inputs: { readonly [Each in Name]: InputType },
  formula: (inputs: { readonly [Each in Name]: Expression }) => Result,
  options: JointOptions,
): Promise<JointProgram<Name>> {
  const { compileJointProgram } = await import('./joint/compile.js')
  return compileJointProgram(inputs, formula, options)
}
