// Picks the method and the parameters for each layer, as DArL does.
import { type MethodName, tooLarge } from '../network.js'
import { coefficientMethod } from './coefficients.js'
import { cheapest, conversionCostOf, downloadBytesOf, uploadBytesOf } from './cost.js'
import { enseiMethod } from './ensei.js'
import { gazelleMethod } from './gazelle.js'
import type { LinearMethod, LinearPlan, LinearTask } from './method.js'

export const METHODS: Record<MethodName, LinearMethod> = {
  coefficients: coefficientMethod,
  ensei: enseiMethod,
  gazelle: gazelleMethod,
}

/** Of a request and its reply together, which both parties hold whole. */
const MOST_LAYER_BYTES = 2 ** 27

export function planLinear(method: MethodName, task: LinearTask): LinearPlan | undefined {
  const plan = METHODS[method](task)
  return plan && uploadBytesOf(plan) + downloadBytesOf(plan) <= MOST_LAYER_BYTES ? plan : undefined
}

/** `name` is the layer's, for the error. */
export function chooseMethod(task: LinearTask, name: string): MethodName {
  const plans = (Object.keys(METHODS) as MethodName[]).map((method) => {
    const plan = planLinear(method, task)
    return plan && { ...plan, method, work: plan.work + conversionCostOf(task, plan.flooded) }
  })
  const best = cheapest(plans)
  if (best) return best.method
  throw tooLarge(
    `${name} has a window that is too wide, or needs more than ${MOST_LAYER_BYTES / 2 ** 20} MiB of ciphertexts`,
  )
}
