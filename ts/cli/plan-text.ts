import type { Plan, RunPlan } from '../protocols/inference/types.js'
import { formatBytes, formatNumber, table } from './output.js'

const ACTIVATIONS: Record<Plan['output']['activation'], string> = {
  none: '',
  softmax: ', through Softmax on the client',
  logSoftmax: ', through LogSoftmax on the client',
}

/** A model's plan, for people. */
export function describePlan(plan: Plan): string[] {
  const { input, output, precision, batch } = plan
  const scheme = plan.scheme.toUpperCase()
  return table([
    ['Input', `${input.shape.join('×')}, each from ${input.range[0]} to ${input.range[1]}`],
    ['Output', `${output.shape.join('×')}${ACTIVATIONS[output.activation]}`],
    ['Parameters', `${scheme}, degree ${plan.degree}, ${Math.ceil(plan.modulusBits)}-bit modulus`],
    ['Security', `${Math.floor(plan.securityBits)} bits`],
    ['Failure bound', `a reply fails to decrypt with probability at most 2^-${plan.failureBits}`],
    ['Precision', `${count(precision.plainBits, 'bit')} for the proved range of the outputs`],
    [
      'Logit error',
      `typically ${percent(precision.relativeError)} of the largest logit; ` +
        `${percent(precision.variationError)} of their variation; worst seen ${formatNumber(precision.maxError)}, ` +
        `on ${precision.measuredOn}`,
    ],
    ['Keys', `${formatBytes(plan.keyBytes)}, sent once (${count(plan.rotationKeys, 'rotation')})`],
    ['One input', describeRun(plan.single)],
    [
      'Batches',
      batch
        ? `${batch.minimum} to ${batch.size} inputs: ${describeRun(batch)}`
        : 'inputs run one by one',
    ],
    ['Server learns', plan.serverLearns],
    ['Client learns', plan.clientLearns],
  ])
}

function describeRun(run: RunPlan): string {
  return (
    `${formatBytes(run.uploadBytes)} up, ${formatBytes(run.downloadBytes)} down ` +
    `(${count(run.plainModuli.length, 'plaintext prime')}, ` +
    `replies cut to ${run.replyBits.join(' + ')} bits a coefficient)`
  )
}

function percent(share: number): string {
  return `${formatNumber(100 * share, 2)}%`
}

function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`
}
