import type { Graph } from '../../compiler/graph.js'
import { GraphBuilder } from '../../compiler/graph-builder.js'
import { Budget } from './budget.js'
import { decodeModel } from './model.js'
import { OPERATORS } from './operators/index.js'
import { checkSupport } from './support.js'
import { checkedSize } from './tensor.js'
import { endsOf, type ModelEnds, trace } from './trace.js'

export interface ImportedModel extends ModelEnds {
  /** Computes the model's first output, before `activation`. */
  graph: Graph
}

/** Reads an ONNX network with polynomial activations. docs/models.md lists what is supported. */
export function readModel(bytes: Uint8Array): ImportedModel {
  const model = decodeModel(bytes)
  const opset = checkSupport(model, 'one round')
  const builder = new GraphBuilder(checkedSize(model.input.shape))
  const output = trace(model, opset, builder, new Budget(), (name) => OPERATORS.get(name)?.run)
  return { graph: builder.finish(output.data), ...endsOf(model, output) }
}
