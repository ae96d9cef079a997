// From a function to a service. Clients never load this file.
import { NOISE_LIMIT } from '../../analysis/bfv-noise.js'
import { lower } from '../../compiler/trace/lower.js'
import { evaluateOperations } from '../../compiler/trace/operations.js'
import { checkOptions } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { loadCore } from '../../runtime/load-core.js'
import { localChannel } from '../../runtime/local-channel.js'
import { EvaluationHost } from '../evaluation/host.js'
import { measureSteps } from '../evaluation/inspect.js'
import {
  checkGoals,
  checkTolerance,
  explain,
  type Goals,
  isPlanned,
  type Planned,
  Planner,
  SECURITY_OPTIONS,
  unlessTooLarge,
} from '../evaluation/planning.js'
import { writeServiceFile } from '../evaluation/service-file.js'
import { describeOutput, outputBound, realGoal } from './accuracy.js'
import { clientOn } from './connect.js'
import { flattenInputs } from './input-types.js'
import { type Manifest, writeManifest } from './manifest.js'
import { shapeOutput } from './outputs.js'
import { planOf } from './plan.js'
import { type Trace, trace } from './trace.js'
import type { Client, CompileOptions, Inputs, Output, OutputPlan, ProgramService } from './types.js'

const MAX_LOOSENINGS = 2

export async function compileProgram(
  declared: unknown,
  formula: unknown,
  options: CompileOptions,
): Promise<ProgramService> {
  checkOptions(options, ['tolerance', ...SECURITY_OPTIONS], 'program.compile')
  const goals = checkGoals(options)
  const tolerance = checkTolerance(options.tolerance)
  const traced = trace(declared, formula, goals.hidesModel)
  const { inputs, form, operations } = traced
  const { planned, outputs } = planTrace(traced, tolerance, goals)

  const core = await loadCore()
  const manifest: Manifest = { ...planned.contract, inputs, outputs, form }
  const manifestBytes = writeManifest(core, manifest)
  const programs = { packed: planned.schedule.executable, batch: null }
  const results = traced.outputs.map(({ operation }) => operation)
  const plan = planOf(manifest)
  let localClient: Promise<Client> | undefined
  return {
    plan,
    toBytes: () => writeServiceFile(core, 'program service', manifest, manifestBytes, programs),
    runInClear: <Form extends Output>(given: Inputs) =>
      shapeOutput(
        evaluateOperations(operations, results, flattenInputs(given, inputs)),
        manifest,
      ) as Form,
    runLocally: async (given) => {
      localClient ??= clientOn(
        localChannel(new EvaluationHost(core, manifest, programs, manifestBytes, plan)),
      )
      return (await localClient).run(given)
    },
    inspect: async (given) => ({
      steps: measureSteps(core, planned, flattenInputs(given, inputs)),
      limit:
        plan.scheme === 'bfv'
          ? NOISE_LIMIT
          : Math.max(...outputs.map((each) => each.tolerance || 0.5)),
    }),
  }
}

/** Where reals don't fit, it tries their outputs apart, and then looser default tolerances. */
export function planTrace(
  traced: Trace,
  tolerance: number | undefined,
  goals: Goals,
): { planned: Planned; outputs: OutputPlan[] } {
  const { operations, inputSize } = traced
  const results = traced.outputs.map(({ operation }) => operation)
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
    if (isPlanned(outcome)) return { planned: outcome, outputs }
    const isTooFine =
      firstReal && 'step' in outcome && ['precision', 'depth'].includes(outcome.cause)
    if (isTooFine && !keepsApart && results.length > 1) keepsApart = true
    else if (isTooFine && tolerance === undefined && loosenings < MAX_LOOSENINGS) loosenings++
    else throw explain(outcome, 'PROGRAM_TOO_LARGE')
  }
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
