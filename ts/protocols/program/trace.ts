// Calls the user's function once, on stand-ins for its inputs, and records what it does.
import { Algebra } from '../../compiler/trace/algebra.js'
import { liveOperations, type Operation } from '../../compiler/trace/operations.js'
import { Tape } from '../../compiler/trace/tape.js'
import { describeType, invalidArgument } from '../../runtime/arguments.js'
import { Traced, type Tracing } from './expression.js'
import { declare, MAX_INPUT_VALUES, type NamedInput } from './input-types.js'
import { MAX_NAME_LENGTH, MAX_PORTS, type Signature } from './manifest.js'
import type { InputType } from './types.js'

export interface TracedOutput {
  readonly name: string
  readonly length: number | null
  readonly operation: Operation
}

export interface Trace extends Omit<Signature, 'outputs'> {
  readonly inputSize: number
  readonly outputs: readonly TracedOutput[]
  /** The operation of each output. */
  readonly results: readonly Operation[]
  /** Those that the outputs need. */
  readonly operations: readonly Operation[]
}

export function trace(declared: unknown, formula: unknown, hidesConstants: boolean): Trace {
  const inputs = checkInputs(declared)
  if (typeof formula !== 'function') {
    throw invalidArgument(
      `program.compile takes a function of the inputs second, not ${describeType(formula)}.`,
    )
  }
  const tape = new Tape()
  const tracing: Tracing = { algebra: new Algebra(tape, hidesConstants), steps: 0, isOver: false }
  let inputSize = 0
  const standIns = inputs.map(({ name, type, min, max, length }) => {
    tape.step = name
    const operation = tape.input(inputSize, length ?? 1, type === 'integer', min, max)
    inputSize += operation.size
    return [name, new Traced(tracing, operation, length !== null, name)]
  })
  let result: unknown
  try {
    result = formula(Object.fromEntries(standIns))
  } finally {
    tracing.isOver = true
  }
  const form = result instanceof Traced ? 'single' : Array.isArray(result) ? 'array' : 'object'
  const outputs = checkOutputs(form === 'single' ? { output: result } : result, tracing)
  const results = outputs.map(({ operation }) => operation)
  const operations = liveOperations(tape.operations, results)
  return { inputs, inputSize, outputs, form, results, operations }
}

function checkInputs(declared: unknown): NamedInput[] {
  const example = '{ x: program.real(-1, 1) }'
  const isRecord = typeof declared === 'object' && declared !== null && !Array.isArray(declared)
  const entries = isRecord ? Object.entries(declared) : []
  checkNames(entries, `program.compile takes its inputs by name first, as in ${example}`)
  const inputs = entries.map(([name, given]: [string, Partial<InputType> | undefined]) => {
    if (given?.type !== 'real' && given?.type !== 'integer') {
      throw invalidArgument(
        `The input "${name}" must come from program.real or program.integer, as in ${example}.`,
      )
    }
    return {
      name,
      ...declare(given.type, given.min, given.max, { length: given.length ?? undefined }),
    }
  })
  if (inputs.reduce((sum, { length }) => sum + (length ?? 1), 0) > MAX_INPUT_VALUES) {
    throw invalidArgument(`The inputs may hold ${MAX_INPUT_VALUES} values in all.`)
  }
  return inputs
}

function checkOutputs(result: unknown, tracing: Tracing): TracedOutput[] {
  const wanted = 'The function must return an expression, or an array or object of them'
  const entries = Array.isArray(result)
    ? Array.from(result, (value, i): [string, unknown] => [String(i), value])
    : Object.entries(typeof result === 'object' && result !== null ? result : {})
  checkNames(
    entries,
    result instanceof Promise
      ? `${wanted}, and can't be async`
      : `${wanted}, not ${describeType(result)}`,
  )
  return entries.map(([name, value]) => {
    const operation = Traced.operationOf(value, tracing)
    if (operation) return { name, length: (value as Traced).length, operation }
    throw invalidArgument(
      `The output "${name}" must be an expression of this program's inputs, not ${describeType(value)}.`,
    )
  })
}

function checkNames(entries: readonly [string, unknown][], ifEmpty: string): void {
  if (entries.length === 0) throw invalidArgument(`${ifEmpty}.`)
  if (entries.length > MAX_PORTS || entries.some(([name]) => name.length > MAX_NAME_LENGTH)) {
    throw invalidArgument(
      `A program may have ${MAX_PORTS} inputs and as many outputs, with names of up to ${MAX_NAME_LENGTH} characters. Use vectors for more values.`,
    )
  }
}
