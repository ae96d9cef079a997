import { compile, integer, type ProgramService, real } from 'cipherloom/program'
import { applyFormula } from './formula/apply.js'
import type { Input, Job } from './job.js'

export function compileJob({ formula, inputs, options }: Job): Promise<ProgramService> {
  const declared = Object.fromEntries(inputs.map((input) => [input.name, declare(input)]))
  return compile(declared, (expressions) => applyFormula(formula, expressions), options)
}

function declare({ type, min, max, length }: Input) {
  const shape = length === null ? {} : { length }
  return type === 'real' ? real(Number(min), Number(max), shape) : integer(min, max, shape)
}
