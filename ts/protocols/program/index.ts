// cipherloom/program: write a formula, and get a service that computes it on encrypted values.
import type { CompileOptions, Expression, InputType, ProgramService, Result } from './types.js'

export type { ConnectOptions, Cost, RunPlan, SetupCost } from '../evaluation/types.js'
export { connect } from './connect.js'
export { integer, real } from './input-types.js'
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
