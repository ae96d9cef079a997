import { abridge } from '../wording.js'
import { unsupported } from './failures.js'
import { NEWEST_OPSET, OLDEST_OPSET } from './limits.js'
import type { OnnxModel } from './model.js'
import type { OnnxNode } from './node.js'
import { COMPARISONS, OPERATORS } from './operators/index.js'

type Protocol = 'one round' | 'interactive'

const USE_INTERACTIVE = 'pass interactive: true'

const MAX_NAMES_SHOWN = 3
const MAX_KINDS_SHOWN = 20

const ACTIVATIONS = new Set(
  `Relu LeakyRelu PRelu ThresholdedRelu Elu Selu Celu Gelu Mish Clip Sigmoid HardSigmoid HardSwish
  Tanh Softplus Softsign Erf Abs Sign`.split(/\s+/),
)
const MAX_POOLS = new Set(['MaxPool', 'GlobalMaxPool', 'LpPool', 'GlobalLpPool', 'ReduceMax'])
const SOFTMAXES = new Set(['Softmax', 'LogSoftmax'])

/** These keep their input's values and order, so a softmax before them is still the last step. */
const VIEWS = new Set(['Identity', 'Reshape', 'Flatten', 'Squeeze', 'Unsqueeze', 'Dropout', 'Cast'])

/** The softmax that ends the model, if there is one. */
export function finalSoftmax(model: OnnxModel): OnnxNode | undefined {
  let value = model.output
  for (const node of model.nodes.toReversed()) {
    if (node.outputs[0] !== value) continue
    if (!VIEWS.has(node.operator)) return SOFTMAXES.has(node.operator) ? node : undefined
    value = node.inputs[0]
  }
  return undefined
}

/** Throws one error that lists every node that can't be evaluated, or returns the opset. */
export function checkSupport(model: OnnxModel, protocol: Protocol): number {
  const softmax = finalSoftmax(model)
  const used = new Set([model.output, ...model.nodes.flatMap((node) => node.inputs)])
  const encrypted = new Set([model.input.name])
  const refused = new Map<string, { operator: string; advice: string; names: string[] }>()
  for (const node of model.nodes) {
    const encryptedInputs = node.inputs.map((name) => name !== '' && encrypted.has(name))
    if (node.operator !== 'Shape' && encryptedInputs.includes(true)) {
      for (const name of node.outputs) encrypted.add(name)
    }
    const advice = node === softmax ? undefined : adviceFor(node, encryptedInputs, used, protocol)
    if (!advice) continue
    const key = `${node.operator} ${advice}`
    const group = refused.get(key) ?? { operator: node.operator, advice, names: [] }
    group.names.push(node.name)
    refused.set(key, group)
  }
  if (refused.size > 0) {
    const groups = Array.from(
      refused.values(),
      ({ operator, names, advice }) =>
        `${operator} (${abridge(names, MAX_NAMES_SHOWN)}): ${advice}.`,
    )
    throw unsupported(
      `The model has nodes that can't run on encrypted data. ${abridge(groups, MAX_KINDS_SHOWN, ' ')}`,
    )
  }
  const { opset } = model
  if (opset === undefined || opset < OLDEST_OPSET || opset > NEWEST_OPSET) {
    throw unsupported(
      `The model uses ${opset === undefined ? 'no standard opset' : `opset ${opset}`}. Export it ` +
        `with an opset from ${OLDEST_OPSET} to ${NEWEST_OPSET}, or use onnx.version_converter.`,
    )
  }
  return opset
}

function adviceFor(
  node: OnnxNode,
  encryptedInputs: readonly boolean[],
  used: ReadonlySet<string>,
  protocol: Protocol,
): string | undefined {
  if (SOFTMAXES.has(node.operator)) {
    return 'it can only be the last step, where the client computes it; remove it or move it there'
  }
  const comparison = COMPARISONS.get(node.operator)
  const rule = OPERATORS.get(node.operator) ?? comparison
  if (!rule) return adviceForUnknown(node.operator, protocol)
  if (node.outputs.slice(1).some((name) => name && used.has(name))) {
    const change = comparison ? 'without return_indices' : 'in evaluation mode'
    return `only its first output is available; export the model ${change}`
  }
  const refusal = rule.refusal?.(encryptedInputs, node)
  if (refusal || !comparison || protocol === 'interactive') return refusal
  return MAX_POOLS.has(node.operator)
    ? `only average pooling can be evaluated in one round; ${USE_INTERACTIVE}, or retrain with AveragePool`
    : `only polynomial activations can be evaluated in one round; ${USE_INTERACTIVE}, or retrain with one such as the square, x * x`
}

function adviceForUnknown(operator: string, protocol: Protocol): string {
  const isInteractive = protocol === 'interactive'
  if (ACTIVATIONS.has(operator)) {
    const advice = isInteractive
      ? 'only Relu, Clip and polynomial activations can be evaluated; retrain with one of them'
      : 'only polynomial activations can be evaluated; retrain with one such as the square, x * x'
    return `${advice}, or if it is the last step, remove it and apply it after decrypting`
  }
  if (MAX_POOLS.has(operator)) {
    return isInteractive
      ? 'only average and max pooling can be evaluated; retrain with AveragePool or MaxPool'
      : 'only average pooling can be evaluated; retrain with AveragePool'
  }
  if (operator === 'ArgMax' || operator === 'TopK') {
    return 'export the model with the scores as its first output, and rank them on the client'
  }
  if (/Quantize|QLinear|Integer$/.test(operator)) {
    return 'export the float model, which Cipherloom quantizes itself'
  }
  return 'not supported; express it with sums and products, or move it out of the model'
}
