// Prints a job as the Node or browser module that does the same with cipherloom/program.
import { isList } from './formula/constants.js'
import type { Constant, Formula, Outputs, Term } from './formula/types.js'
import type { Input, Job, Values } from './job.js'

/** Without values, the module only prints its plan. */
export function printCode({ formula, inputs, options }: Job, values?: Values): string {
  const settings = Object.entries(options).map(([name, value]) => `${name}: ${value}`)
  const given = Object.entries(values ?? {}).map(
    ([name, value]) => `  ${name}: ${printConstant(value)},`,
  )
  return [
    "import * as program from 'cipherloom/program'",
    '',
    'const service = await program.compile(',
    '  {',
    ...inputs.map((input) => `    ${printInput(input)},`),
    '  },',
    `  ({ ${inputs.map(({ name }) => name).join(', ')} }) => {`,
    ...printBody(formula).map((line) => `    ${line}`),
    '  },',
    ...(settings.length > 0 ? [`  { ${settings.join(', ')} },`] : []),
    ')',
    ...(values
      ? ['const { output } = await service.runLocally({', ...given, '})', 'console.log(output)']
      : ['console.log(service.plan)']),
    '',
  ].join('\n')
}

function printInput({ name, type, min, max, length }: Input): string {
  const range = [min, max].map((end) => printConstant(type === 'real' ? Number(end) : end))
  const shape = length === null ? '' : `, { length: ${length} }`
  return `${name}: program.${type}(${range.join(', ')}${shape})`
}

function printBody({ definitions, outputs }: Formula): string[] {
  const lines = definitions.map(([name, term]) => `const ${name} = ${printTerm(term)}`)
  return [...lines, `return ${printOutputs(outputs)}`]
}

function printOutputs(outputs: Outputs): string {
  if (outputs.form === 'single') return printTerm(outputs.term)
  if (outputs.form === 'list') return `[${outputs.terms.map(printTerm).join(', ')}]`
  const entries = outputs.entries.map(([name, term]) =>
    printTerm(term) === name ? name : `${name}: ${printTerm(term)}`,
  )
  return `{ ${entries.join(', ')} }`
}

function printTerm(term: Term): string {
  if (term.kind === 'known') return term.name ?? printConstant(term.value)
  if (term.kind === 'reference') return term.name
  return `${printTerm(term.receiver)}.${term.method}(${term.operands.map(printTerm).join(', ')})`
}

function printConstant(value: Constant): string {
  if (isList(value)) return `[${value.map(printConstant).join(', ')}]`
  return typeof value === 'bigint' ? `${value}n` : String(value)
}
