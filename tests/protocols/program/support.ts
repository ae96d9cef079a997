import * as program from 'cipherloom/program'

/** The encrypted result of a formula. */
export async function run<Name extends string>(
  inputs: Record<Name, program.InputType>,
  formula: (inputs: Record<Name, program.Expression>) => program.Result,
  values: program.Inputs<Name>,
  options?: program.CompileOptions,
): Promise<program.Output> {
  const service = await program.compile(inputs, formula, options)
  return (await service.runLocally(values)).output
}
