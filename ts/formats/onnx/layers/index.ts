import type { LayerGraph } from '../../../compiler/layer-graph.js'
import { Budget } from '../budget.js'
import { decodeModel } from '../model.js'
import { add, sub, sum } from '../operators/arithmetic.js'
import { OPERATORS } from '../operators/index.js'
import { concat } from '../operators/indexing.js'
import { checkSupport } from '../support.js'
import { checkedSize } from '../tensor.js'
import { endsOf, type ModelEnds, trace } from '../trace.js'
import { assemble } from './assemble.js'
import { LayerBuilder, type LayerOperator } from './builder.js'
import * as comparisons from './comparisons.js'
import { fold } from './fold.js'
import * as linear from './linear.js'
import * as scaling from './scaling.js'

export interface ImportedLayers extends ModelEnds {
  /** Computes the model's first output, before `activation`. */
  graph: LayerGraph
}

/**
 * The comparisons, and every operator that can combine the model's numbers with an encrypted value.
 * The others run as in the one-round reader, and what they do ends up in mixes, which clients see.
 */
const LAYER_OPERATORS: ReadonlyMap<string, LayerOperator> = new Map(
  Object.entries({
    Add: scaling.hidingConstants(add),
    BatchNormalization: scaling.batchNormalization,
    Clip: comparisons.clip,
    Concat: scaling.hidingConstants(concat),
    Conv: linear.conv,
    Div: scaling.div,
    Gemm: linear.gemm,
    GlobalMaxPool: comparisons.globalMaxPool,
    MatMul: linear.matMul,
    Max: comparisons.extreme(1),
    MaxPool: comparisons.maxPool,
    Min: comparisons.extreme(-1),
    Mul: scaling.mul,
    Pad: scaling.pad,
    ReduceMax: comparisons.reduceMax,
    Relu: comparisons.relu,
    Sub: scaling.hidingConstants(sub),
    Sum: scaling.hidingConstants(sum),
  }),
)

/** Reads an ONNX network for the interactive protocol. docs/models.md lists what is supported. */
export function readLayers(bytes: Uint8Array): ImportedLayers {
  const model = decodeModel(bytes)
  const opset = checkSupport(model, 'interactive')
  const builder = new LayerBuilder(checkedSize(model.input.shape))
  const budget = new Budget()
  const output = trace(model, opset, builder, budget, (name) => {
    const run = LAYER_OPERATORS.get(name)
    return run ? (step) => run(step, builder) : OPERATORS.get(name)?.run
  })
  return { graph: assemble(fold(builder.finish(output.data), budget)), ...endsOf(model, output) }
}
