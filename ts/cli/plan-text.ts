// Plans, for people.
import type { RunPlan } from '../protocols/evaluation/types.js'
import type { Plan as ModelPlan, Precision } from '../protocols/inference/types.js'
import type { InputPlan, OutputPlan, Plan as ProgramPlan } from '../protocols/program/types.js'
import { count, formatBytes, formatNumber, table } from './output.js'

type Row = [label: string, text: string]

const ACTIVATIONS: Record<ModelPlan['output']['activation'], string> = {
  none: '',
  softmax: ', through Softmax on the client',
  logSoftmax: ', through LogSoftmax on the client',
  softmaxZero: ', through SoftmaxZero on the client',
  logistic: ', through the logistic function on the client',
  probit: ', through the probit function on the client',
}

const MOST_ITEMS_SHOWN = 8

export function describeModel(plan: ModelPlan, precision: Precision): string[] {
  const { input, output, batch } = plan
  const { plainBits, variationError } = precision
  if (variationError === null) return describeForest(plan, precision)
  return table([
    ['Input', `${input.shape.join('×')}, each from ${input.range[0]} to ${input.range[1]}`],
    ['Output', `${output.shape.join('×')}${ACTIVATIONS[output.activation]}`],
    [
      'Precision',
      plainBits === null
        ? 'approximate, with room for the proved range of the outputs'
        : `quantized, with ${count(plainBits, 'bit')} for the proved range of the outputs`,
    ],
    [
      'Logit error',
      `typically ${percent(precision.relativeError)} of the largest logit; ` +
        `${percent(variationError)} of their variation; worst seen ${formatNumber(precision.maxError)}, ` +
        `on ${precision.measuredOn}`,
    ],
    ...parameterRows(plan),
    ['One input', describeRun(plan.single)],
    [
      'Batches',
      batch
        ? `${batch.minimum} to ${batch.size} inputs: ${describeRun(batch)}`
        : 'inputs run one by one',
    ],
    ...privacyRows(plan),
  ])
}

function describeForest(plan: ModelPlan, { maxError }: Precision): string[] {
  const { ranges = [], bits = [] } = plan.input
  const { labels, shape, activation } = plan.output
  const features = ranges.map(([low, high], at) =>
    bits[at] > 0 ? `${low} to ${high} in ${count(bits[at], 'bit')}` : 'unused',
  )
  const outputs = labels
    ? `one of ${abridge(labels.map((label) => JSON.stringify(label)))}, and a score for each`
    : count(shape[1], 'number')
  return table([
    ['Input', `${count(ranges.length, 'feature')}: ${abridge(features)}`],
    ['Output', `${outputs}${ACTIVATIONS[activation]}`],
    [
      'Precision',
      `exact comparisons; sums within ${formatNumber(maxError, 2)} before they are rounded to floats`,
    ],
    ...parameterRows(plan),
    ['One input', describeRun({ ...plan.single, plainModuli: [] })],
    ...privacyRows(plan),
  ])
}

function abridge(items: readonly string[]): string {
  const rest = items.length - MOST_ITEMS_SHOWN
  return items.slice(0, MOST_ITEMS_SHOWN).join(', ') + (rest > 0 ? ` and ${rest} more` : '')
}

export function describeProgram(plan: ProgramPlan): string[] {
  const port = ({ name, type, length }: InputPlan | OutputPlan): string =>
    `${JSON.stringify(name)}: ${count(length ?? 1, type)}`
  return table([
    ...plan.inputs.map(
      (input): Row => ['Input', `${port(input)} from ${input.range[0]} to ${input.range[1]}`],
    ),
    ...plan.outputs.map(
      (output): Row => [
        'Output',
        `${port(output)}, ${output.tolerance > 0 ? `within ${output.tolerance}` : 'exact'}`,
      ],
    ),
    ...parameterRows(plan),
    ['One run', describeRun(plan.single)],
    ...privacyRows(plan),
  ])
}

function parameterRows(plan: ModelPlan | ProgramPlan): Row[] {
  return [
    [
      'Parameters',
      `${plan.scheme.toUpperCase()}, degree ${plan.degree}, ${plan.modulusBits}-bit modulus`,
    ],
    ['Security', `${plan.securityBits} bits`],
    ['Failure bound', `a reply fails to decrypt with probability at most 2^-${plan.failureBits}`],
    ['Keys', `${formatBytes(plan.keyBytes)}, sent once (${count(plan.rotationKeys, 'rotation')})`],
  ]
}

function privacyRows(plan: ModelPlan | ProgramPlan): Row[] {
  return [
    ['Server learns', plan.serverLearns],
    ['Client learns', plan.clientLearns],
  ]
}

function describeRun(run: RunPlan): string {
  const { length } = run.plainModuli
  return (
    `${formatBytes(run.uploadBytes)} up, ${formatBytes(run.downloadBytes)} down ` +
    `(${length > 0 ? `${count(length, 'plaintext prime')}, ` : ''}` +
    `replies cut to ${run.replyBits.join(' + ')} bits a coefficient)`
  )
}

function percent(share: number): string {
  return `${formatNumber(100 * share, 2)}%`
}
