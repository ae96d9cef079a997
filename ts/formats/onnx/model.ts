import { quote } from '../wording.js'
import { damagedFile, invalid, tooLarge, unsupported } from './failures.js'
import { MAX_FILE_BYTES } from './limits.js'
import { isStandardDomain, OnnxNode } from './node.js'
import { Message } from './protobuf.js'
import { elementType, tensorName } from './tensor-data.js'

/** Field numbers in onnx.proto. */
export const MODEL = { graph: 7, opsetImport: 8 }
const OPSET = { domain: 1, version: 2 }
export const GRAPH = { node: 1, initializer: 5, input: 11, output: 12, sparseInitializer: 15 }
const VALUE_INFO = { name: 1, type: 2 }
const TYPE = { tensorType: 1 }
const TENSOR_TYPE = { elemType: 1, shape: 2 }
const SHAPE = { dim: 1 }
const DIMENSION = { value: 1 }

export interface ModelInput {
  readonly name: string
  readonly shape: number[]
  readonly integer: boolean
  /** A TensorProto.DataType. */
  readonly dataType: number
}

/** The part of an ONNX file that its first output needs. */
export interface OnnxModel {
  /** Version of the standard operators; a model of other domains alone may have none. */
  readonly opset: number | undefined
  /** In an order in which they can run. */
  readonly nodes: readonly OnnxNode[]
  readonly initializers: ReadonlyMap<string, Message>
  readonly input: ModelInput
  readonly output: string
}

export function decodeModel(bytes: Uint8Array): OnnxModel {
  if (bytes.length > MAX_FILE_BYTES) {
    throw tooLarge(`The model file passes the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB.`)
  }
  const model = new Message(bytes)
  const graph = model.message(MODEL.graph)
  const opsets = model.messages(MODEL.opsetImport)
  if (!graph || opsets.length === 0) throw damagedFile()
  if (graph.message(GRAPH.sparseInitializer)) {
    throw unsupported('The model has sparse initializers. Export it with dense weights.')
  }
  const output = graph.messages(GRAPH.output).at(0)?.string(VALUE_INFO.name)
  if (!output) throw invalid('The model has no output.')

  const initializers = new Map(
    graph.messages(GRAPH.initializer).map((tensor) => [tensorName(tensor), tensor]),
  )
  // Older exporters list every weight as an input too.
  const inputs = graph
    .messages(GRAPH.input)
    .filter((input) => !initializers.has(input.string(VALUE_INFO.name)))
  const input = decodeInput(onlyInput(inputs))
  const allNodes = graph.messages(GRAPH.node).map((node) => new OnnxNode(node))
  checkOrder(allNodes, [input.name, ...initializers.keys()], output)
  const standard = opsets.find((opset) => isStandardDomain(opset.string(OPSET.domain)))
  const nodes = nodesNeededFor(output, allNodes)
  return { opset: standard?.number(OPSET.version), nodes, initializers, input, output }
}

function onlyInput(inputs: readonly Message[]): Message {
  if (inputs.length === 1) return inputs[0]
  if (inputs.length === 0) throw invalid('The model has no input.')
  const names = inputs.slice(0, 5).map((input) => quote(input.string(VALUE_INFO.name)))
  throw unsupported(
    `The model has ${inputs.length} inputs (${names.join(', ')}), and only one is supported. ` +
      'Export it with its weights included and its inputs joined into one tensor.',
  )
}

function decodeInput(info: Message): ModelInput {
  const name = info.string(VALUE_INFO.name)
  const owner = `Input ${quote(name)}`
  const type = info.message(VALUE_INFO.type)?.message(TYPE.tensorType)
  const dimensions = type?.message(TENSOR_TYPE.shape)?.messages(SHAPE.dim)
  if (!type || !dimensions) {
    throw unsupported(`${owner} is not a tensor of known shape. Export it with a fixed shape.`)
  }
  const shape = dimensions.map((dimension, axis) => {
    const length = dimension.number(DIMENSION.value) ?? 0
    if (length > 0) return length
    if (axis === 0) return 1
    throw unsupported(
      `${owner} has no fixed size on axis ${axis}. Export the model with a fixed shape; ` +
        'only the batch size may be symbolic.',
    )
  })
  const dataType = type.number(TENSOR_TYPE.elemType) ?? 0
  return { name, shape, integer: elementType(dataType, owner).kind !== 'float', dataType }
}

/** ONNX requires each value to be defined once, before its uses; that also rules out cycles. */
function checkOrder(nodes: readonly OnnxNode[], given: readonly string[], output: string): void {
  const defined = new Set(['', ...given])
  for (const node of nodes) {
    const unknown = node.inputs.find((name) => !defined.has(name))
    if (unknown !== undefined) {
      throw invalid(`${node.label} reads ${quote(unknown)}, which no earlier node computes.`)
    }
    for (const name of node.outputs) {
      if (name && defined.has(name)) throw invalid(`The model defines ${quote(name)} twice.`)
      defined.add(name)
    }
  }
  if (!defined.has(output)) throw invalid(`No node computes the output ${quote(output)}.`)
}

function nodesNeededFor(output: string, nodes: readonly OnnxNode[]): OnnxNode[] {
  const needed = new Set([output])
  const kept: OnnxNode[] = []
  for (const node of nodes.toReversed()) {
    if (!node.outputs.some((name) => name && needed.has(name))) continue
    kept.push(node)
    for (const name of node.inputs) needed.add(name)
  }
  return kept.reverse()
}
