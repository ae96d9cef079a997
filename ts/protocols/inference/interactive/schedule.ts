// All that both parties derive from the public network, so a server has no say in the parameters.
import type { RingParameters } from '../../../analysis/ring-parameters.js'
import type { Core } from '../../../runtime/core.js'
import { hashOf } from '../../../runtime/hash.js'
import { BASE_PLAN } from '../../../schemes/two-party/base-transfers.js'
import { downloadBytesOf, uploadBytesOf } from './linear/cost.js'
import { planLinear } from './linear/index.js'
import type { LinearPlan } from './linear/method.js'
import { type Format, formatsOf, type Network, tooLarge } from './network.js'

export interface RingUse {
  readonly parameters: RingParameters
  readonly keyElements: readonly number[]
}

export interface Schedule extends Network {
  readonly formats: readonly Format[]
  /** For each linear step, its plan and the place of its ring. */
  readonly linear: ReadonlyMap<number, { readonly plan: LinearPlan; readonly ring: number }>
  /** The first is that of the base transfers. */
  readonly rings: readonly RingUse[]
}

/** Of the ciphertexts of one run. */
const MOST_LINEAR_BYTES = 2 ** 31
const MOST_LINEAR_STEPS = 500

export function scheduleOf(network: Network): Schedule {
  const formats = formatsOf(network)
  const rings: RingUse[] = [{ parameters: BASE_PLAN.ring, keyElements: [] }]
  const linear = new Map<number, { plan: LinearPlan; ring: number }>()
  let bytes = 0
  for (const [at, step] of network.steps.entries()) {
    if (step.kind !== 'linear') continue
    const plan = planLinear(step.method, { ...step, bits: formats[at + 1].bits })
    if (!plan) throw tooLarge(`${step.name} has no parameters`)
    bytes += uploadBytesOf(plan) + downloadBytesOf(plan)
    if (bytes > MOST_LINEAR_BYTES || linear.size === MOST_LINEAR_STEPS) {
      throw tooLarge(
        `It has more than ${MOST_LINEAR_STEPS} linear steps, or they need more than 2 GiB of ciphertexts`,
      )
    }
    const parameters = plan.flooded.ring
    const known = rings.findIndex((use) => use.parameters === parameters)
    const ring = known < 0 ? rings.length : known
    const keyElements = [...new Set([...(rings[ring]?.keyElements ?? []), ...plan.keyElements])]
    rings[ring] = { parameters, keyElements }
    linear.set(at, { plan, ring })
  }
  return { input: network.input, steps: network.steps, formats, linear, rings }
}

/** Two versions that plan a layer differently would compute wrong results together. */
export function fingerprintOf(core: Core, { linear }: Schedule): Uint8Array {
  const plans = [...linear.values()].map(({ plan }) => [
    plan.flooded,
    plan.keyElements,
    plan.requests,
    plan.replies,
    plan.work,
  ])
  return hashOf(core, JSON.stringify(plans))
}
