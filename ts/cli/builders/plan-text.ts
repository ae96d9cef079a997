// Plans, for people.
import { counted } from '../../formats/wording.js'
import type { RunPlan } from '../../protocols/evaluation/types.js'
import type {
  Agreement,
  LayerPlan,
  Plan as ModelPlan,
  Precision,
} from '../../protocols/inference/types.js'
import type { Plan as TablePlan } from '../../protocols/lookup/index.js'
import type { InputPlan, OutputPlan, Plan as ProgramPlan } from '../../protocols/program/types.js'
import type { Plan as FilterPlan } from '../../protocols/spam/index.js'
import { formatBytes, formatNumber, type Row, table } from '../output.js'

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
  const { batch, layers } = plan
  const { plainBits, variationError } = precision
  if (variationError === null) return describeForest(plan, precision)
  if (layers) return describeInteractive(plan, layers, precision)
  return table([
    ...shapeRows(plan),
    [
      'Precision',
      plainBits === null
        ? 'approximate, with room for the proved range of the outputs'
        : `quantized, with ${counted(plainBits, 'bit')} for the proved range of the outputs`,
    ],
    errorRow(precision),
    ...parameterRows(plan),
    ['One input', describeRun(plan)],
    [
      'Batches',
      batch
        ? `${batch.minimum} to ${batch.size} inputs: ${describeRun(batch)}`
        : 'inputs run one by one',
    ],
    ...privacyRows(plan),
  ])
}

function describeInteractive(
  plan: ModelPlan,
  layers: readonly LayerPlan[],
  precision: Precision,
): string[] {
  const rounds = layers.reduce((sum, layer) => sum + layer.rounds, 0)
  const layerRows = layers
    .filter((layer) => layer.rounds > 0)
    .map(
      (layer): Row => [
        layer.name,
        describeTraffic(layer) + (layer.method ? ` (${layer.method}, degree ${layer.degree})` : ''),
      ],
    )
  return [
    ...table([
      ...shapeRows(plan),
      ...(precision.agreement ? agreementRows(precision.agreement, precision.measuredOn) : []),
      errorRow(precision),
      ...parameterRows(plan),
      ['One input', `${describeTraffic({ ...plan, rounds })} over a WebSocket`],
      ...privacyRows(plan),
    ]),
    '',
    'Layers',
    ...table(layerRows),
  ]
}

function describeTraffic(traffic: Omit<LayerPlan, 'name'>): string {
  return `${describeBytes(traffic)}, ${counted(traffic.rounds, 'round')}`
}

function agreementRows({ inputs, sameClass, overflows }: Agreement, kind: string): Row[] {
  const overflowRow: Row = ['Overflows', `${overflows} of ${inputs} ${kind}`]
  if (sameClass === null) return [overflowRow]
  return [
    ['Agreement', `the float model's class on ${sameClass} of ${inputs} ${kind}`],
    overflowRow,
  ]
}

function shapeRows({ input, output }: ModelPlan): Row[] {
  return [
    [
      'Input',
      `${input.shape.join('×')}, each ${input.ranges ? 'in its own range' : `from ${input.range[0]} to ${input.range[1]}`}`,
    ],
    ['Output', `${output.shape.join('×')}${ACTIVATIONS[output.activation]}`],
  ]
}

function errorRow({ relativeError, variationError, maxError, measuredOn }: Precision): Row {
  return [
    'Logit error',
    `typically ${percent(relativeError)} of the largest logit; ` +
      `${percent(variationError ?? 0)} of their variation; worst seen ${formatNumber(maxError)}, ` +
      `on ${measuredOn}`,
  ]
}

function describeForest(plan: ModelPlan, { maxError }: Precision): string[] {
  const { ranges = [], bits = [] } = plan.input
  const { labels, shape, activation } = plan.output
  const features = ranges.map(([low, high], at) =>
    bits[at] > 0 ? `${low} to ${high} in ${counted(bits[at], 'bit')}` : 'unused',
  )
  const outputs = labels
    ? `one of ${abridge(labels.map((label) => JSON.stringify(label)))}, and a score for each`
    : counted(shape[1], 'number')
  return table([
    ['Input', `${counted(ranges.length, 'feature')}: ${abridge(features)}`],
    ['Output', `${outputs}${ACTIVATIONS[activation]}`],
    [
      'Precision',
      `exact comparisons; sums within ${formatNumber(maxError, 2)} before they are rounded to floats`,
    ],
    ...parameterRows(plan),
    ['One input', describeRun({ ...plan, plainModuli: [] })],
    ...privacyRows(plan),
  ])
}

function abridge(items: readonly string[]): string {
  const rest = items.length - MOST_ITEMS_SHOWN
  return items.slice(0, MOST_ITEMS_SHOWN).join(', ') + (rest > 0 ? ` and ${rest} more` : '')
}

export function describeProgram(plan: ProgramPlan): string[] {
  const port = ({ name, type, length }: InputPlan | OutputPlan): string =>
    `${JSON.stringify(name)}: ${counted(length ?? 1, type)}`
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
    ['One run', describeRun(plan)],
    ...privacyRows(plan),
  ])
}

export function describeTable(plan: TablePlan): string[] {
  return table([
    ['Key', plan.key],
    ['Columns', plan.columns.join(', ')],
    ['Buckets', `${plan.buckets} of ${formatBytes(plan.bucketBytes)}`],
    ...securityRows(plan),
    ['Keys', `${formatBytes(plan.keyBytes)}, sent once`],
    ['One query', describeBytes(plan)],
    ...privacyRows(plan),
  ])
}

export function filterRows(plan: FilterPlan): Row[] {
  const { mailWords, falseMatchRate } = plan
  const hashing: Row[] =
    mailWords === undefined || falseMatchRate === undefined
      ? []
      : [
          ['Longest mail', counted(mailWords, 'distinct word')],
          ['False matches', `${falseMatchRate.toExponential(1)} for each word outside the filter`],
        ]
  return [
    ['Method', `${plan.method}, ${plan.securityBits}-bit security`],
    ['Shortest mail', `${describeBytes(plan)}, besides its text`],
    ...hashing,
    ['Sender learns', plan.senderLearns],
    ['Server learns', plan.serverLearns],
    ['Recipient learns', plan.recipientLearns],
  ]
}

function securityRows({ securityBits, failureBits }: ModelPlan | ProgramPlan | TablePlan): Row[] {
  return [
    ['Security', `${securityBits} bits`],
    ['Failure bound', `a reply fails to decrypt with probability at most 2^-${failureBits}`],
  ]
}

function describeBytes({
  uploadBytes,
  downloadBytes,
}: Pick<RunPlan, 'uploadBytes' | 'downloadBytes'>): string {
  return `${formatBytes(uploadBytes)} up, ${formatBytes(downloadBytes)} down`
}

function parameterRows(plan: ModelPlan | ProgramPlan): Row[] {
  return [
    [
      'Parameters',
      `${plan.scheme.toUpperCase()}, degree ${plan.degree}, ${plan.modulusBits}-bit modulus`,
    ],
    ...securityRows(plan),
    [
      'Keys',
      `${formatBytes(plan.keyBytes)}, sent once (${counted(plan.rotationKeys, 'rotation')})`,
    ],
  ]
}

function privacyRows(plan: ModelPlan | ProgramPlan | TablePlan): Row[] {
  return [
    ['Server learns', plan.serverLearns],
    ['Client learns', plan.clientLearns],
  ]
}

function describeRun(run: RunPlan): string {
  const { length } = run.plainModuli
  return (
    `${describeBytes(run)} ` +
    `(${length > 0 ? `${counted(length, 'plaintext prime')}, ` : ''}` +
    `replies cut to ${run.replyBits.join(' + ')} bits a coefficient)`
  )
}

function percent(share: number): string {
  return `${formatNumber(100 * share, 2)}%`
}
