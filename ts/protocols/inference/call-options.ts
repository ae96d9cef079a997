// Checks of what `run` and `runBatch` take, for every kind of model.
import {
  checkChoice,
  checkOptionalFunction,
  describeType,
  invalidArgument,
} from '../../runtime/arguments.js'
import { checkCallOptions } from '../../runtime/connect-options.js'
import type { BatchOptions, RunOptions } from './types.js'

export function checkRunOptions(options: RunOptions): void {
  checkCallOptions(options, 'run', ['onLayer'])
  checkOptionalFunction(options.onLayer, 'onLayer')
}

/** Gives every input as `check` does, so that none is sent unless all are valid. */
export function checkBatch(
  inputs: unknown,
  options: BatchOptions,
  check: (input: unknown, name: string) => Float64Array,
): Float64Array[] {
  checkCallOptions(options, 'runBatch', ['layout', 'onProgress'])
  checkOptionalFunction(options.onProgress, 'onProgress')
  if (options.layout !== undefined) checkChoice(options.layout, 'layout', ['packed', 'slots'])
  if (Array.isArray(inputs)) return Array.from(inputs, (input, at) => check(input, `input ${at}`))
  throw invalidArgument(`runBatch takes an array of inputs, not ${describeType(inputs)}.`)
}
