import { laneCount, slotCount } from '../evaluation/mode.js'
import { planOf as evaluationPlanOf, runPlanOf } from '../evaluation/plan.js'
import type { Manifest } from './manifest.js'
import type { Plan } from './types.js'

const CLIENT_SEES = 'The outputs before any final Softmax, and the input and output layouts.'

export function planOf(manifest: Manifest): Plan {
  const { ring, input, output, precision, batch } = manifest
  return {
    protocol: 'inference',
    input: { shape: [...input.shape], range: [...input.range] },
    output: { shape: [...output.shape], activation: output.activation },
    precision: precision && { ...precision },
    ...evaluationPlanOf(manifest, CLIENT_SEES),
    batch: batch && {
      ...runPlanOf(ring, batch, laneCount(batch)),
      size: slotCount(ring, batch),
      minimum: batch.minimum,
    },
  }
}
