// Reads a model that is one tree ensemble, with a few steps before and after. See docs/trees.md.
import { located } from '../../failures.js'
import { describeShape } from '../../wording.js'
import { invalid, tooLarge, unsupported } from '../failures.js'
import { decodeModel, type OnnxModel } from '../model.js'
import type { OnnxNode } from '../node.js'
import { requireFinite } from '../tensor-data.js'
import type { Classes, FloatBits, ImportedForest } from './forest.js'
import { readClassifier, readRegressor } from './scoring.js'

const CLASSIFIER = 'ai.onnx.ml.TreeEnsembleClassifier'
const REGRESSOR = 'ai.onnx.ml.TreeEnsembleRegressor'
const SCALER = 'ai.onnx.ml.Scaler'
const BEFORE = new Set([SCALER, 'Cast', 'Identity'])
const AFTER = new Set(['ai.onnx.ml.ZipMap', 'Cast', 'Identity'])
const MAX_STEPS_BEFORE = 8
const MAX_KINDS_SHOWN = 20
const MAX_FEATURES = 10_000

/** Values of TensorProto.DataType. */
const [FLOAT, INT32, INT64, STRING, BOOL, DOUBLE] = [1, 6, 7, 8, 9, 11]

type Preparation = Pick<ImportedForest, 'inputBits' | 'sumBits' | 'prepare'>

/** Undefined if the model's first output doesn't come from trees. */
export function readForest(bytes: Uint8Array): ImportedForest | undefined {
  const model = decodeModel(bytes)
  const at = model.nodes.findIndex(({ operator }) => operator.startsWith('ai.onnx.ml.TreeEnsemble'))
  if (at < 0) return undefined
  checkChain(model, at)
  const features = featuresOf(model.input.shape)
  const [ensemble, ...after] = model.nodes.slice(at)
  const preparation = readPreparation(model, model.nodes.slice(0, at), features)
  const givesLabel =
    ensemble.operator === CLASSIFIER &&
    (after[0]?.inputs[0] ?? model.output) === ensemble.outputs[0]
  const { trees, scoring } = naming(ensemble, () =>
    ensemble.operator === CLASSIFIER
      ? readClassifier(ensemble, features, givesLabel)
      : readRegressor(ensemble, features),
  )
  for (const node of after) {
    if (node.operator !== 'Cast' || keepsOutput(node.int('to'), scoring.classes)) continue
    throw unsupported(`${node.label} changes the trees' output. Convert it after decrypting.`)
  }
  return { features, ...preparation, trees, scoring }
}

/** Each node must read the one before it, and nothing else. */
function checkChain({ nodes, input }: OnnxModel, at: number): void {
  const { operator, label } = nodes[at]
  if (operator !== CLASSIFIER && operator !== REGRESSOR) {
    throw unsupported(`${label} is not supported. Export the model with ai.onnx.ml opset 3.`)
  }
  const refused = nodes.filter(
    (node, place) => place !== at && !(place < at ? BEFORE : AFTER).has(node.operator),
  )
  if (refused.length > 0) {
    const kinds = [...new Set(refused.map((node) => node.operator))].slice(0, MAX_KINDS_SHOWN)
    throw unsupported(
      `The model has nodes that can't run beside encrypted trees: ${kinds.join(', ')}. Only Scaler, ` +
        'Cast and Identity may come before its one ensemble, and Cast, Identity and ZipMap after it. ' +
        'Export the trees alone, and do the other steps on the client.',
    )
  }
  for (const [place, node] of nodes.entries()) {
    const sources = place === 0 ? [input.name] : nodes[place - 1].outputs
    if (node.inputs.length === 1 && sources.includes(node.inputs[0])) continue
    throw invalid(`${node.label} must have one input, which comes from the model's.`)
  }
  if (at > MAX_STEPS_BEFORE) {
    throw tooLarge(
      `The model has more than ${MAX_STEPS_BEFORE} nodes before its trees. Merge them.`,
    )
  }
}

function featuresOf(shape: readonly number[]): number {
  if (shape.length !== 1 && shape.length !== 2) {
    throw invalid(`Trees take rows of features, not the shape ${describeShape(shape)}.`)
  }
  const features = shape[shape.length - 1]
  if (features <= MAX_FEATURES) return features
  throw tooLarge(`The model has ${features} features, and the limit is ${MAX_FEATURES}.`)
}

/** Repeats onnxruntime's roundings, so that each threshold can be traced back to the input. */
function readPreparation(
  { input }: OnnxModel,
  nodes: readonly OnnxNode[],
  features: number,
): Preparation {
  if (!input.integer && input.dataType !== FLOAT && input.dataType !== DOUBLE) {
    throw unsupported('The trees have 16-bit inputs. Export the model in float32.')
  }
  const steps: Preparation['prepare'][] = []
  let type = input.dataType
  let inputBits: FloatBits | undefined
  for (const node of nodes.filter(({ operator }) => operator !== 'Identity')) {
    const isScaler = node.operator === SCALER
    const next = isScaler ? FLOAT : node.int('to')
    if (next !== FLOAT && next !== DOUBLE) {
      throw unsupported(`${node.label} must be to float or double. Round features on the client.`)
    }
    if (isScaler) steps.push(naming(node, () => readScaler(node, features, type === DOUBLE)))
    else if (next === FLOAT) steps.push((_, x) => Math.fround(x))
    // The first rounding to float32 can be the client's, unless something in double precedes it.
    if (next === FLOAT) inputBits ??= isScaler && type === DOUBLE ? 64 : 32
    type = next
  }
  const sumBits = type === DOUBLE ? 64 : 32
  return {
    inputBits: input.dataType === FLOAT ? 32 : (inputBits ?? sumBits),
    sumBits,
    prepare: (feature, x) => steps.reduce((value, step) => step(feature, value), x),
  }
}

function readScaler(node: OnnxNode, features: number, inDouble: boolean): Preparation['prepare'] {
  const [offset, scale] = ['offset', 'scale'].map((name) => {
    const values = requireFinite(Float64Array.from(node.floats(name) ?? []), `Its ${name}`)
    if (values.length === 1) return new Float64Array(features).fill(values[0])
    if (values.length === features) return values
    throw invalid(`Its ${name} has length ${values.length}, where 1 or ${features} is needed.`)
  })
  const round = inDouble ? Number : Math.fround
  return (feature, x) => Math.fround(round(round(x) - offset[feature]) * scale[feature])
}

function keepsOutput(type: number | undefined, classes: Classes | null): boolean {
  if (!classes?.labelFirst) return type === FLOAT || type === DOUBLE
  return classes.labels.every((label) => {
    if (typeof label === 'string') return type === STRING
    if (type === BOOL) return label === 0 || label === 1
    if (type === INT32) return label === (label | 0)
    return type === FLOAT ? label === Math.fround(label) : type === INT64 || type === DOUBLE
  })
}

function naming<Result>(node: OnnxNode, read: () => Result): Result {
  try {
    return read()
  } catch (error) {
    throw located(node.label, error)
  }
}
