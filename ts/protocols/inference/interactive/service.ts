// From a network on whole numbers to a service's file and plan.
import type { Core } from '../../../runtime/core.js'
import { localLinks } from '../../../runtime/link.js'
import { loadCore } from '../../../runtime/load-core.js'
import { randomBytes } from '../../../runtime/random.js'
import { seal } from '../../../runtime/wire.js'
import { Line } from '../../../schemes/two-party/line.js'
import { ID_BYTES } from '../../evaluation/messages.js'
import type { InferenceService } from '../types.js'
import { runInClear } from './clear.js'
import { decodeResult, encodeValues } from './coding.js'
import { LayerMeter } from './layer-meter.js'
import { readManifest, type Terms, writeManifest } from './manifest.js'
import { checkParameters, type Parameters } from './network.js'
import { planOf } from './plan.js'
import { type Schedule, scheduleOf } from './schedule.js'
import { ClientSession, serve } from './sessions.js'

/** `parameters` has an entry for each step. */
export async function buildService(
  model: Pick<Terms, 'network' | 'input' | 'output'>,
  parameters: readonly Parameters[],
): Promise<Omit<InferenceService, 'precision'>> {
  const [core, schedule, serviceId] = [
    await loadCore(),
    scheduleOf(model.network),
    randomBytes(ID_BYTES),
  ]
  for (const [at, step] of schedule.steps.entries())
    checkParameters(step, schedule.formats[step.sources[0]], parameters[at])
  const sizes = await rehearse(core, schedule, parameters, serviceId)
  const bytes = writeManifest(core, { ...model, serviceId, ...sizes })
  const manifest = readManifest(core, bytes)
  return {
    plan: planOf(manifest),
    toBytes: () =>
      seal(core, 'interactive service', serviceId, (body) => {
        body.block(bytes)
        for (const { weights, biases } of parameters) body.i32Array(weights).f64Array(biases)
      }),
    runInClear: (input) =>
      decodeResult(
        runInClear(schedule, parameters, encodeValues(input, manifest, 'input')),
        manifest,
      ),
  }
}

/** No message's size depends on a value, so one run on zeros gives the traffic of all. */
async function rehearse(
  core: Core,
  schedule: Schedule,
  parameters: readonly Parameters[],
  serviceId: Uint8Array,
): Promise<Pick<Terms, 'keyBytes' | 'traffic'>> {
  const links = localLinks()
  const [near, far] = links.map((link) => new Line(core, link, serviceId))
  const serving = serve(core, schedule, parameters, far).catch((error) => links[1].close(error))
  try {
    const session = await ClientSession.open(core, schedule, near)
    const keyBytes = near.meter.sentBytes
    const meter = new LayerMeter(near, schedule.steps)
    await session
      .run(new Float64Array(schedule.input.size), meter.afterStep)
      .finally(() => session.wipe())
    meter.finish()
    return { keyBytes, traffic: meter.layers.map(({ ms: _, ...layer }) => layer) }
  } finally {
    links[0].close()
    await serving
  }
}
