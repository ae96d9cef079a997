// From a trace to its parameters and manifest, for one client's key or a joint one.
import { lower } from '../../compiler/trace/lower.js'
import { evaluateOperations } from '../../compiler/trace/operations.js'
import { CipherloomError } from '../../runtime/errors.js'
import {
  explain,
  type Goals,
  isPlanned,
  type Planned,
  Planner,
  unlessTooLarge,
} from '../evaluation/planning.js'
import { describeOutput, outputBound, realGoal } from './accuracy.js'
import { flattenInputs } from './input-types.js'
import type { Manifest } from './manifest.js'
import { shapeOutput } from './outputs.js'
import type { Trace } from './trace.js'
import type { Inputs, Output, OutputPlan, ProgramService } from './types.js'

const MAX_LOOSENINGS = 2

interface PlannedTrace extends Pick<ProgramService, 'runInClear'> {
  readonly planned: Planned
  readonly manifest: Manifest
}

/** Where reals don't fit, it tries their outputs apart, and then looser default tolerances. */
export function planTrace(
  traced: Trace,
  tolerance: number | undefined,
  goals: Goals,
): PlannedTrace {
  const { operations, results, inputSize } = traced
  const firstReal = operations.find(({ isInteger }) => !isInteger)
  if (firstReal) refuseBesideReals(traced, firstReal.name, goals)
  let [keepsApart, loosenings] = [false, 0]
  for (;;) {
    const outputs = traced.outputs.map((output) => describeOutput(output, tolerance, loosenings))
    const outcome = unlessTooLarge(() => {
      const options = {
        inputSize,
        isExact: !firstReal,
        hidesConstants: goals.hidesModel,
        keepsApart,
      }
      const formula = lower(operations, results, options)
      const planner = new Planner(goals)
      return firstReal
        ? planner.real(formula, realGoal(traced, outputs))
        : planner.exact(formula, outputBound(traced, goals.hidesModel))
    })
    if (isPlanned(outcome)) return describe(traced, outcome, outputs)
    const isTooFine =
      firstReal && 'step' in outcome && ['precision', 'depth'].includes(outcome.cause)
    if (isTooFine && !keepsApart && results.length > 1) keepsApart = true
    else if (isTooFine && tolerance === undefined && loosenings < MAX_LOOSENINGS) loosenings++
    else throw explain(outcome, 'PROGRAM_TOO_LARGE')
  }
}

function describe(
  { inputs, form, operations, results }: Trace,
  planned: Planned,
  outputs: readonly OutputPlan[],
): PlannedTrace {
  const manifest = { ...planned.contract, inputs, outputs, form }
  const runInClear = <Form extends Output>(given: Inputs): Form =>
    shapeOutput(
      evaluateOperations(operations, results, flattenInputs(given, inputs)),
      manifest,
    ) as Form
  return { planned, manifest, runInClear }
}

function refuseBesideReals(
  { operations }: Trace,
  real: string,
  { hidesModel, parties }: Goals,
): void {
  const comparison = operations.find(({ action }) => action.kind === 'lookup')
  if (!comparison && !hidesModel && !parties) return
  const needy = comparison ? `"${comparison.name}"` : parties ? 'A joint key' : 'hideModel'
  throw new CipherloomError(
    'UNSUPPORTED_PROGRAM',
    `${needy} needs a program of integers alone, but "${real}" is real. Scale fractions up to whole numbers, and divide the output after decrypting it.`,
  )
}
