import { planOf as evaluationPlanOf } from '../evaluation/plan.js'
import type { Manifest } from './manifest.js'
import type { Plan, Scalar } from './types.js'

const CLIENT_SEES = "The outputs, the inputs' names and ranges, and the shape of the computation."

export function planOf(manifest: Manifest): Plan {
  const forJson = (bound: Scalar): number | string =>
    typeof bound === 'bigint' ? String(bound) : bound + 0
  return {
    protocol: 'program',
    inputs: manifest.inputs.map(({ name, type, min, max, length }) => ({
      name,
      type,
      range: [forJson(min), forJson(max)],
      length,
    })),
    outputs: manifest.outputs.map((output) => ({ ...output })),
    ...evaluationPlanOf(manifest, CLIENT_SEES),
  }
}
