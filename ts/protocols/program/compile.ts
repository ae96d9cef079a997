// From a function to a service. Clients never load this file.
import { NOISE_LIMIT } from '../../analysis/bfv-noise.js'
import { checkOptions } from '../../runtime/arguments.js'
import { loadCore } from '../../runtime/load-core.js'
import { localChannel } from '../../runtime/local-channel.js'
import { EvaluationHost } from '../evaluation/host.js'
import { measureSteps } from '../evaluation/inspect.js'
import { checkGoals, checkTolerance, SECURITY_OPTIONS } from '../evaluation/planning.js'
import { writeServiceFile } from '../evaluation/service-file.js'
import { clientOn } from './connect.js'
import { flattenInputs } from './input-types.js'
import { writeManifest } from './manifest.js'
import { planOf } from './plan.js'
import { planTrace } from './planning.js'
import { trace } from './trace.js'
import type { Client, CompileOptions, ProgramService } from './types.js'

export async function compileProgram(
  declared: unknown,
  formula: unknown,
  options: CompileOptions,
): Promise<ProgramService> {
  checkOptions(options, ['tolerance', ...SECURITY_OPTIONS], 'program.compile')
  const goals = checkGoals(options)
  const tolerance = checkTolerance(options.tolerance)
  const traced = trace(declared, formula, goals.hidesModel)
  const { planned, manifest, runInClear } = planTrace(traced, tolerance, goals)

  const core = await loadCore()
  const manifestBytes = writeManifest(core, manifest)
  const programs = { packed: planned.schedule.executable, batch: null }
  const plan = planOf(manifest)
  let localClient: Promise<Client> | undefined
  return {
    plan,
    toBytes: () => writeServiceFile(core, 'program service', manifest, manifestBytes, programs),
    runInClear,
    runLocally: async (given) => {
      localClient ??= clientOn(
        localChannel(new EvaluationHost(core, manifest, programs, manifestBytes, plan)),
      )
      return (await localClient).run(given)
    },
    inspect: async (given) => ({
      steps: measureSteps(core, planned, flattenInputs(given, manifest.inputs)),
      limit:
        plan.scheme === 'bfv'
          ? NOISE_LIMIT
          : Math.max(...manifest.outputs.map((each) => each.tolerance || 0.5)),
    }),
  }
}
